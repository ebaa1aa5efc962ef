"""The mail folders as a tree, with archives in the order of their dates."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

_MONTHS = "january february march april may june july august september october november december".split()  # noqa: SIM905
_PIECE = re.compile(r"\d+|[^\W\d_]+")


@dataclass(frozen=True, slots=True)
class FolderNode:
    """A folder, and those inside it."""

    name: str
    path: str
    children: tuple["FolderNode", ...]


def folder_tree(paths: Iterable[str], above: str = "") -> tuple[FolderNode, ...]:
    below: dict[str, list[str]] = defaultdict(list)
    for path in paths:
        name, _, rest = path.partition("/")
        below[name] += [rest] if rest else []
    return tuple(
        FolderNode(name, above + name, folder_tree(below[name], f"{above}{name}/"))
        for name in sorted(below, key=_order)
    )


def _order(name: str) -> tuple[object, ...]:
    """Numbers count by their value, and a month beside a year as its number: "2020-April" is "2020-4"."""
    pieces = _PIECE.findall(name.casefold())
    years = [piece for piece in pieces if piece.isdecimal() and len(piece) == 4]
    months = [(p, n) for p in pieces for n, month in enumerate(_MONTHS, 1) if p in (month, month[:3])]
    if years and months:
        (year, *_), ((month, number), *_) = years, months
        at = min(pieces.index(year), pieces.index(month))
        pieces = [*pieces[:at], year, str(number), *(p for p in pieces[at:] if p not in (year, month))]
    return [(1, int(piece), "") if piece.isdecimal() else (0, 0, piece) for piece in pieces], name
