"""The part of the library that keeps the results of analysis."""

from collections.abc import Collection, Iterable, Mapping

from fqgview.graph.model import Graph
from fqgview.library.connection import IndexConnection, repairing
from fqgview.library.index import findings
from fqgview.library.index.findings import NewResults
from fqgview.library.index.storage import transaction
from fqgview.library.model import Findings, RequestRow


class FindingsStore(IndexConnection):
    """Results last as long as their conversation has the same messages, whichever paths are open."""

    def remember(self, graph: Graph, revision: str, found: Findings | None = None) -> None:
        self.keep([NewResults(revision, {}, graph, found)])

    @repairing
    def keep(self, results: Collection[NewResults]) -> None:
        if results:
            with transaction(connection := self._db):
                for new in results:
                    findings.remember(connection, new)

    @repairing
    def analyses(self, revision: str) -> Mapping[str, bytes]:
        return findings.analyses(self._db, revision)

    @repairing
    def requests(
        self, revisions: Iterable[str], me: Collection[str], is_own: bool, done: Collection[str] = ()
    ) -> dict[str, RequestRow]:
        return findings.requests(self._db, revisions, me, done, is_own)

    @repairing
    def unlearned(self, limit: int) -> tuple[list[str], int]:
        """The newest conversations whose recovered messages are not known, and how many there are in all."""
        connection, view = self._view()
        rest = "FROM conversations WHERE view = ? AND revision NOT IN (SELECT revision FROM findings)"
        newest = connection.execute(f"SELECT id {rest} ORDER BY date DESC LIMIT ?", [view, limit])
        return [id for (id,) in newest], connection.execute(f"SELECT count(*) {rest}", [view]).fetchone()[0]

    @repairing
    def drop_stale_results(self) -> None:
        findings.drop_stale(self._db)

    @repairing
    def drop_outdated_results(self) -> None:
        with transaction(connection := self._db):
            findings.drop_outdated(connection)
