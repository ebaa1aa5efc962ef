"""How long a summary is: a share of the sentences, or a number of them."""

import math
import re
from dataclasses import dataclass

from fqgview.errors import FqgviewError


@dataclass(frozen=True, slots=True)
class Length:
    amount: float = 15
    is_percent: bool = True

    @classmethod
    def parse(cls, text: str) -> "Length":
        typed = "".join(text.split())
        if (
            re.fullmatch(r"\d+([.,]\d+)?%", typed)
            and 0 < (share := float(typed[:-1].replace(",", "."))) <= 100
        ):
            return cls(share)
        if typed.isdecimal() and int(typed) > 0:
            return cls(int(typed), is_percent=False)
        raise FqgviewError(
            f"'{text}' is not a length: give a share such as 15% or a sentence count such as 8"
        )

    def of(self, sentences: int) -> int:
        """How many of so many sentences the summary holds: at least one, if there is any."""
        wanted = math.floor(sentences * self.amount / 100 + 0.5) if self.is_percent else int(self.amount)
        return min(sentences, max(1, wanted))
