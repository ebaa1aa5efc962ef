"""What is known of a patch series. Cheap to import, and picklable."""

from dataclasses import dataclass
from datetime import datetime

from fqgview.mail.message import Person


@dataclass(frozen=True, slots=True)
class Remark:
    """A sentence about a patch. It can be shown without its graph, which may be another conversation's."""

    sentence: int
    writer: str
    text: str


@dataclass(frozen=True, slots=True)
class Trailer:
    """A line such as "Reviewed-by: Ben <ben@example.org>"."""

    kind: str  # "Reviewed-by"
    giver: Person
    post: int  # A reply, or the patch itself if its author has carried the line over.


@dataclass(frozen=True, slots=True)
class Patch:
    """One patch of one version, and what became of it."""

    post: int
    number: int  # From 1.
    title: str  # Its subject, without the bracketed tags.
    applied: Remark | None = None
    trailers: tuple[Trailer, ...] = ()
    is_answered: bool = False  # By somebody other than its author.


@dataclass(frozen=True, slots=True)
class Version:
    """One sending of a series, or of a single patch."""

    number: int
    post: int  # The cover letter, or else the first patch.
    total: int  # How many patches it has. The conversation may lack some.
    patches: tuple[Patch, ...]
    replies: int = 0  # By others than its author.
    applied_unseen: tuple[tuple[int, Remark], ...] = ()  # By number, for patches that it lacks.

    @property
    def has_cover(self) -> bool:
        return all(patch.post != self.post for patch in self.patches)

    @property
    def applied(self) -> dict[int, Remark]:
        """By patch number."""
        present = {patch.number: patch.applied for patch in self.patches if patch.applied}
        return dict(self.applied_unseen) | present


@dataclass(frozen=True, slots=True)
class VersionPlace:
    """Where a version is to be found."""

    name: str  # "v2", or "RFC".
    date: datetime | None
    title: str
    conversation: str
    key: str  # Of its first message.
    post: int | None = None  # That message, if it is in the conversation at hand.


@dataclass(frozen=True, slots=True)
class Comment:
    """What a reviewer said of the previous version."""

    remark: Remark
    anchor: str
    quoted: tuple[str, ...]  # The lines of the patch that it stands under, if any.
    has_changed: bool | None  # Whether they read otherwise now. None where that cannot be told.


@dataclass(frozen=True, slots=True)
class History:
    """All versions of a series, seen from the last one in one conversation."""

    places: tuple[VersionPlace, ...]  # Oldest first.
    own: int  # Which of them that one is.
    latest: Version
    changelog: str = ""
    comments: tuple[Comment, ...] = ()


@dataclass(frozen=True, slots=True)
class Series:
    """The versions of one series that a conversation holds, oldest first."""

    versions: tuple[Version, ...]
    is_stray: bool  # It was sent in the course of a discussion, and is not what that is about.
    history: History | None = None  # It takes the rest of the mail to know, so the services fill it in.

    @property
    def latest(self) -> Version:
        return self.versions[-1]

    @property
    def ending(self) -> int | None:
        """The sentence with which the last of the latest version's patches was applied, if all were.

        Without the cover letter, the conversation is only about the patches that it has.
        """
        version, applied = self.latest, self.latest.applied
        wanted = range(1, version.total + 1) if version.has_cover else [p.number for p in version.patches]
        is_all = all(number in applied for number in wanted)
        return max((remark.sentence for remark in applied.values()), default=None) if is_all else None
