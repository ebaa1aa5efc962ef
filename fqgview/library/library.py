"""The mail at some paths, as conversations."""

import os
from collections.abc import Callable, Collection, Iterable, Sequence
from pathlib import Path
from time import monotonic
from typing import TYPE_CHECKING

from fqgview.errors import FqgviewError
from fqgview.library.connection import NO_ROOTSET, repairing
from fqgview.library.findings import FindingsStore
from fqgview.library.index.folders import folder_labels
from fqgview.library.index.scanning import holds
from fqgview.library.index.storage import unless_full
from fqgview.library.marked import MarkedMail
from fqgview.library.model import (
    Correspondent,
    Progress,
    Sort,
)
from fqgview.library.piped import is_piped
from fqgview.library.reading import StoredMail
from fqgview.library.search.correspondents import correspondents, own_addresses
from fqgview.library.search.execute import Search
from fqgview.library.search.overlay import NO_MARKS, Overlay
from fqgview.library.search.query import AllOf, AnyOf, Query, Term, parse
from fqgview.text.words import words

if TYPE_CHECKING:
    from fqgview.analysis.patches.model import VersionPlace


class Library(StoredMail, FindingsStore, MarkedMail):
    """A rootset of the index. Use an instance from one thread; any number may have the same paths open."""

    @repairing
    def refresh(
        self,
        progress: Callable[[Progress], None] | None = None,
        *,
        workers: int = 1,
        list_early: bool = False,
        places: Sequence[Path] | None = None,
    ) -> bool:
        """Bring the index up to date, and say whether anything changed. `progress` may raise to cancel.

        `places` names the only files and folders that can have changed. Without it all are looked at, and the
        index is checked for damage.
        """
        self._is_refreshed = False
        with unless_full():
            self.drop_stale_results()
        before = self.version()
        for root in self.roots:
            if not os.path.lexists(root) and not (before or holds(self._db, root)):
                raise FqgviewError(f"{root}: no such file or folder")
        self._refresh(places, progress or (lambda _: None), workers, list_early)
        if not self.search(limit=1):
            names = ", ".join(root.name if is_piped(root) else str(root) for root in self.roots)
            raise FqgviewError("; ".join([f"no mail found in {names}", *map(str, self.problems()[:5])]))
        return self.version() != before

    @repairing
    def regroup(self, regroupings: Iterable[tuple[bool, tuple[str, ...]]]) -> None:
        """Obey these joins and splits, oldest first: each says whether it joins, and names its messages."""
        from fqgview.library.threading.regrouping import Regrouping, stored_regroupings

        if (wanted := list(map(Regrouping._make, regroupings))) != stored_regroupings(self._db):
            from fqgview.library.threading.rethread import regroup  # Slow to import, and seldom needed.

            regroup(self._db, wanted)

    @repairing
    def version(self) -> int:
        """Changes when the conversations, folders or problems may have, whichever process indexed them."""
        connection, rootset = self._rootset()
        row = connection.execute("SELECT changed FROM rootsets WHERE id = ?", [rootset]).fetchone()
        return row[0] if row else 0

    @repairing
    def search(
        self,
        query: str | Query = "",
        *,
        folder: str | None = None,
        sort: Sort = Sort.DATE,
        descending: bool = True,
        limit: int | None = None,
        overlay: Overlay = NO_MARKS,
    ) -> list[str]:
        """The ids of the conversations that match. Recovered messages count once they are remembered."""
        connection, rootset = self._rootset()
        if rootset == NO_ROOTSET:
            return []
        folders = None
        if folder is not None:
            labels = folder_labels(connection, rootset)
            folders = [id for id, label in labels.items() if f"{label}/".startswith(f"{folder}/")]
        parsed = parse(query) if isinstance(query, str) else query
        return Search(connection, rootset, parsed, overlay).ids(folders, sort, descending, limit)

    @repairing
    def undecided(self, query: str, overlay: Overlay = NO_MARKS) -> list[str]:
        """The conversations, newest first, of which more must be found out to decide whether they match."""
        connection, rootset = self._rootset()
        return [] if rootset == NO_ROOTSET else Search(connection, rootset, parse(query), overlay).undecided()

    @repairing
    def own_addresses(self) -> list[str]:
        """Those that the mail suggests are its owner's."""
        return own_addresses(*self._rootset())

    @repairing
    def correspondents(self, senders: Collection[str] | None = None) -> list[Correspondent]:
        """Everybody, or only those in the newest mail from these addresses or names, in any word order."""
        connection, rootset = self._rootset()
        if senders is None or rootset == NO_ROOTSET:
            return correspondents(connection, rootset)
        each = (AllOf(tuple(Term((word,), "from") for word in words(sender))) for sender in senders)
        return correspondents(
            connection, rootset, Search(connection, rootset, Query(AnyOf(tuple(each))), NO_MARKS).mails()
        )

    @repairing
    def versions_of(self, id: str, key: str) -> list["VersionPlace"]:
        from fqgview.library.index.versions import versions_of  # Slow to import, and seldom needed.

        return versions_of(*self._rootset(), id, key)

    @repairing
    def read_files(self, seconds: float) -> bool:
        """Make the text of attachments searchable for about so long, and say whether there is more to do."""
        if not self.unread_files()[0]:
            return False
        from fqgview.library.index.attached import read_files  # It loads the decoder.

        deadline = monotonic() + seconds
        with unless_full():
            return any(monotonic() > deadline for _ in read_files(*self._rootset()))
        return False
