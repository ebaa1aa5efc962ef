"""Failures that are explained to the user rather than reported as bugs."""

from dataclasses import dataclass


class FqgviewError(Exception):
    """Its text names the cause, in words fit to show."""


class UnreadableError(FqgviewError):
    """One file, message or conversation cannot be read. The rest can."""


@dataclass(frozen=True, slots=True)
class Problem:
    """Something that was left out, and why."""

    where: str
    reason: str

    def __str__(self) -> str:
        return f"{self.where}: {self.reason}"
