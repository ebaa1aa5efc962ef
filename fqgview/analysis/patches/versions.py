"""Groups patch mails into what was sent together, and finds which sending is a version of which."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from fqgview.analysis.patches.mails import PatchMail


@dataclass(eq=False)
class Sending:
    """The cover letter and the patches of one version, as far as they are there."""

    mails: dict[int, PatchMail]  # By the caller's numbers for them, the cover letter or first patch first.

    @property
    def first(self) -> int:
        return next(iter(self.mails))

    @property
    def lead(self) -> PatchMail:
        return self.mails[self.first]


def sendings(mails: Mapping[int, PatchMail]) -> list[Sending]:
    """Those of one conversation, oldest first."""
    groups: dict[object, dict[int, PatchMail]] = {}
    for key, mail in sorted(mails.items(), key=lambda item: item[1].number):
        groups.setdefault((mail.address, mail.version, mail.total), {})[key] = mail
    return sorted(map(Sending, groups.values()), key=lambda sending: sending.lead.seconds)


def previous_versions(found: Sequence[Sending]) -> dict[Sending, Sending]:
    """For each sending that is a new version, the one before it."""
    last: dict[tuple[str, str], Sending] = {}
    previous = {}
    for sending in sorted(found, key=lambda sending: sending.lead.seconds):
        name = sending.lead.address, sending.lead.title
        if name in last:
            previous[sending] = last[name]
        last[name] = sending
    return previous
