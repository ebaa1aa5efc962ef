"""The part of the library that keeps the results of analysis."""

from collections.abc import Collection, Iterable, Mapping

from fqgview.library.connection import IndexConnection, repairing
from fqgview.library.index import findings
from fqgview.library.index.storage import transaction
from fqgview.library.model import RequestRow
from fqgview.library.results import NewResults


class FindingsStore(IndexConnection):
    """Results last as long as their conversation has the same messages, whichever paths are open."""

    @repairing
    def remember(self, results: Iterable[NewResults]) -> None:
        if results := [new for new in results if new.analyses or new.findings]:
            with transaction(connection := self._db):
                findings.drop_stale(connection)
                for new in results:
                    findings.remember(connection, new)

    @repairing
    def analyses(self, revision: str) -> Mapping[str, bytes]:
        return findings.analyses(self._db, revision)

    @repairing
    def requests(
        self, revisions: Iterable[str], me: Collection[str], done: Collection[str], is_own: bool
    ) -> dict[str, RequestRow]:
        return findings.requests(self._db, revisions, me, done, is_own)

    @repairing
    def without_findings(self) -> list[str]:
        """The conversations, newest first, whose recovered messages are not known."""
        connection, rootset = self._rootset()
        rows = connection.execute(
            """SELECT id FROM conversations
            WHERE rootset = ? AND revision NOT IN (SELECT revision FROM findings)
            ORDER BY date DESC""",
            [rootset],
        )
        return [id for (id,) in rows]

    @repairing
    def drop_close_readings(self) -> None:
        """All of them, with what was worked out from them."""
        with transaction(connection := self._db):
            findings.drop_close_readings(connection)

    @repairing
    def drop_stale_results(self) -> None:
        if findings.is_stale(connection := self._db) or findings.has_many_outdated(connection):
            with transaction(connection):
                findings.drop_stale(connection)
                findings.drop_outdated(connection)
