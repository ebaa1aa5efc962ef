"""Turns a query into SQL, and runs it on one rootset of the index."""

import sqlite3
from collections.abc import Collection, Sequence
from enum import Enum, auto
from functools import cache
from heapq import nlargest

from fqgview.analysis.model import Status
from fqgview.library.index import findings, fulltext
from fqgview.library.index.folders import folder_names
from fqgview.library.index.schema import LASTING_NAME
from fqgview.library.index.storage import listed
from fqgview.library.model import Flag, Sort
from fqgview.library.search.expressions import Expressions
from fqgview.library.search.overlay import Overlay
from fqgview.library.search.query import (
    ME_IN_HEADER,
    AllOf,
    AnyOf,
    Condition,
    DateBound,
    FolderName,
    Leaf,
    MessageId,
    Negation,
    Property,
    Query,
    Term,
)
from fqgview.library.threading.fingerprints import id_hash

_ORDERS = {Sort.SIZE: ["size", "date"], Sort.PEOPLE: ["people", "date"]}
_OF_MESSAGES: dict[Leaf, str] = {
    Property.UNREAD: "NOT is_read(m.key, m.read)",
    Property.STARRED: "is_starred(m.key, m.starred)",
    Property.BULK: "m.bulk",
    Property.ATTACHMENT: "m.has_attachment",
    Property.INCLUSIVE: """EXISTS (
        SELECT 1 FROM conversations AS own CROSS JOIN inclusive USING (revision)
        WHERE own.rootset = :rootset AND own.number = m.conversation AND inclusive.key = m.key
    )""",
}
_REQUESTS = f"SELECT revision FROM {findings.PENDING_REQUESTS}"
_OF_CONVERSATIONS: dict[Leaf, str] = {
    Property.UNANSWERED: "is_unanswered",
    Property.RECOVERED: "revision IN (SELECT revision FROM findings WHERE recovered)",
    Property.SETTLED: f"revision IN (SELECT revision FROM findings WHERE status = '{Status.SETTLED}')",
    Property.SUPERSEDED: """number IN (
        SELECT conversation FROM versions WHERE rootset = :rootset AND is_superseded
    )""",
    Property.ASKED: f"revision IN ({_REQUESTS} AND NOT is_own)",
    Property.WAITING: f"revision IN ({_REQUESTS} AND is_own)",
}
_MOST_MAILS_OF_PEOPLE = 5_000
# Conversations. Past that many, it is quicker to start from the hits.
_TESTED_FOR_EACH_ROW, _MOST_TESTED = 3, 1_000
_MOST_LOOKED_UP = 300


class _Target(Enum):
    """What a condition is tested on."""

    PRESENT = auto()  # A member `m`.
    RECOVERED = auto()  # A recovered message `r` of a conversation `c`.
    CANDIDATE = auto()  # A conversation `c`: could one of its recovered messages meet it?


class Search:
    """One query. A conversation matches when one of its messages meets the whole condition."""

    def __init__(self, connection: sqlite3.Connection, rootset: int, query: Query, overlay: Overlay) -> None:
        self._connection, self._rootset, self._query, self._overlay = connection, rootset, query, overlay
        self._values: dict[str, object] = {
            "rootset": rootset,
            "me": listed(overlay.me),
            "done": listed(overlay.done),
        }
        self._expressions = Expressions(fulltext.languages(connection), overlay.me)
        self._expression = cache(self._expressions.of)
        self._tested_mails: list[int] = []  # If not all are.
        for flag in Flag:
            connection.create_function(f"is_{flag}", 2, overlay.flags.get(flag, lambda _, own: own))

    def ids(
        self, folders: Sequence[int] | None, sort: Sort, descending: bool, limit: int | None
    ) -> list[str]:
        direction = "DESC" if descending else "ASC NULLS LAST"
        order = ", ".join(f"{column} {direction}" for column in [*_ORDERS.get(sort, ["date"]), "id"])
        if sort is Sort.RELEVANCE and (terms := self._query.terms("", "subject", "filename")):
            return self._best(terms, folders, order, descending, limit)
        if not self._query.condition and folders is None:
            return [id for _, id in self._listed(None, order, limit)]
        page = self._page_among_first(folders, order, limit) if limit else None
        return page or [id for _, id in self._listed(self._hits(folders), order, limit)]

    def undecided(self) -> list[str]:
        """The conversations, newest first, of which more must be found out to decide whether they match."""
        query, condition = self._query, self._query.condition
        if not condition or not (query.asks_for_headers or query.needs_graph):
            return []
        wanted = self._sql(condition, _Target.CANDIDATE)
        if not query.needs_graph:
            wanted += f" AND NOT {self._has_member(self._sql(condition, _Target.PRESENT))}"
        known = "SELECT revision FROM findings" + " WHERE headline IS NOT NULL" * query.needs_analysis
        rows = self._run(
            f"""SELECT id FROM conversations AS c WHERE rootset = :rootset AND {wanted}
            AND revision NOT IN ({known}) ORDER BY date DESC"""
        )
        return [id for (id,) in rows]

    def mails(self) -> list[int]:
        """The newest of the mails that match."""
        assert self._query.condition
        rows = self._run(
            f"""SELECT mail FROM members AS m WHERE m.rootset = :rootset
            AND {self._sql(self._query.condition, _Target.PRESENT)}
            ORDER BY date DESC LIMIT {_MOST_MAILS_OF_PEOPLE}"""
        )
        return [mail for (mail,) in rows]

    def _page_among_first(self, folders: Sequence[int] | None, order: str, limit: int) -> list[str] | None:
        """Where hits are many, the first conversations hold a page of them, and the rest need no test."""
        tested = limit * _TESTED_FOR_EACH_ROW
        while tested <= _MOST_TESTED:
            first = self._listed(None, order, tested)
            hits = self._hits(folders, [number for number, _ in first])
            found = [id for number, id in first if number in hits]
            if len(found) >= limit:
                return found[:limit]
            if not found or len(first) < tested:
                break
            tested = 2 * tested * limit // len(found)
        return None

    def _best(
        self,
        terms: list[Term],
        folders: Sequence[int] | None,
        order: str,
        descending: bool,
        limit: int | None,
    ) -> list[str]:
        from fqgview.library.search.ranking import relevance  # It loads numpy.

        scores = relevance(self._connection, self._rootset, terms, self._expressions)
        if folders is not None or not self._query.is_bare_question:
            scores = {number: scores.get(number, 0) for number in self._hits(folders)}
        if limit and descending and scores:
            least = min(nlargest(limit, scores.values()))  # Between equals, the date decides.
            scores = {number: score for number, score in scores.items() if score >= least}
        rows = self._listed(scores, order, None)
        return [id for _, id in sorted(rows, key=lambda row: scores[row[0]], reverse=descending)[:limit]]

    def _listed(
        self, numbers: Collection[int] | None, order: str, limit: int | None
    ) -> list[tuple[int, str]]:
        """The number and id of these conversations, or of all."""
        source = "conversations WHERE rootset = :rootset"
        if numbers is not None:
            wanted = f"SELECT value FROM json_each({self._bind(listed(numbers))})"
            if len(numbers) > _MOST_LOOKED_UP:  # The plus has SQLite walk the index of dates instead.
                source += f" AND +number IN ({wanted})"
            else:
                source = f"({wanted}) CROSS JOIN {source} AND number = value"
        return self._run(
            f"""SELECT number, id FROM {source}
            ORDER BY {order} LIMIT {self._bind(-1 if limit is None else limit)}"""
        ).fetchall()

    def _hits(self, folders: Sequence[int] | None, among: Sequence[int] = ()) -> set[int]:
        """The numbers of the conversations that match. With `among`, only those are sure to be tested."""
        rows = self._run(
            f"""SELECT mail FROM json_each({self._bind(listed(among))})
            CROSS JOIN members INDEXED BY members_by_conversation
                ON conversation = value AND rootset = :rootset"""
        )
        self._tested_mails = [mail for (mail,) in rows]
        return {number for (number,) in self._run(self._matching(folders))}

    def _matching(self, folders: Sequence[int] | None) -> str:
        condition, in_folder = self._query.condition, "1"
        if folders is not None:
            in_folder = self._in_folders(folders)
        present = self._sql(condition, _Target.PRESENT) if condition else "1"
        found = "SELECT DISTINCT +conversation AS conversation FROM members AS m WHERE m.rootset = :rootset"
        found += f" AND {present} AND {in_folder} AND {self._is_tested('m.mail')}"
        if condition and self._query.asks_for_headers:
            found += f""" UNION SELECT c.number FROM recovered AS r
                CROSS JOIN conversations AS c ON c.revision = r.revision AND c.rootset = :rootset
                WHERE {self._sql(condition, _Target.RECOVERED)}"""
            found += f" AND {self._has_member(in_folder)}" if folders is not None else ""
        return found

    def _sql(self, condition: Condition, target: _Target) -> str:
        if target is not _Target.CANDIDATE and (expression := self._expression(condition)):
            return self._holds(expression, target)
        match condition:
            case AllOf(parts):
                return f"({' AND '.join(self._sql(part, target) for part in parts)})"
            case AnyOf(parts):
                return f"({' OR '.join(self._sql(part, target) for part in parts)})"
            case Negation(part):
                return "1" if target is _Target.CANDIDATE else f"NOT coalesce({self._sql(part, target)}, 0)"
        return self._leaf(condition, target)

    def _leaf(self, leaf: Leaf, target: _Target) -> str:
        match leaf:
            case DateBound(moment, is_upper):
                if target is _Target.CANDIDATE:
                    return "1" if is_upper else f"c.date >= {self._bind(moment.timestamp())}"
                date = "m.date" if target is _Target.PRESENT else "min(r.date, c.date)"
                return f"{date} {'<' if is_upper else '>='} {self._bind(moment.timestamp())}"
            case MessageId() | Property.INCLUSIVE if target is _Target.RECOVERED:
                return "0"
            case MessageId(id):
                holders = f"SELECT mail FROM fingerprints WHERE fingerprint = {self._bind(id_hash(id))}"
                return self._of_message(f"m.mail IN ({holders})", target)
            case FolderName():
                folders = folder_names(self._connection, self._rootset)
                return self._of_message(
                    self._in_folders([id for id, name in folders.items() if leaf.names(name)]), target
                )
            case Property.RECOVERED | Property.SETTLED | Property.INCLUSIVE if target is _Target.CANDIDATE:
                return "1"
            case Property.ASKED | Property.WAITING if target is _Target.CANDIDATE:
                return self._some_member_holds(self._expression(AnyOf((Property.FROM_ME, Property.TO_ME))))
            case _ if isinstance(leaf, Term) or leaf in ME_IN_HEADER:
                # The headers of a recovered message stand in the text of one that quotes it.
                return self._some_member_holds(self._expression(leaf, in_field=False))
        return self._marked_or_flagged(leaf, target)

    def _marked_or_flagged(self, leaf: Leaf, target: _Target) -> str:
        number = "+m.conversation" if target is _Target.PRESENT else "c.number"
        choices = []
        if names := self._overlay.holders.get(leaf):
            held = f"{LASTING_NAME} IN (SELECT value FROM json_each({self._bind(listed(names))}))"
            choices.append(
                f"{number} IN (SELECT conversation FROM members WHERE rootset = :rootset AND {held})"
            )
        if own := _OF_MESSAGES.get(leaf):
            choices.append(self._of_message(own, target))
        if own := _OF_CONVERSATIONS.get(leaf):
            choices.append(
                f"{number} IN (SELECT number FROM conversations WHERE rootset = :rootset AND {own})"
            )
        return f"({' OR '.join(choices) or 0})"

    def _in_folders(self, folders: Sequence[int]) -> str:
        ids = self._bind(listed(folders))
        return f"m.mail IN (SELECT mail FROM json_each({ids}) CROSS JOIN copies ON folder = value)"

    def _of_message(self, condition: str, target: _Target) -> str:
        """A recovered message has what any present one of its conversation has."""
        return condition if target is _Target.PRESENT else self._has_member(condition)

    def _some_member_holds(self, expression: str) -> str:
        return self._has_member(self._holds(expression, _Target.PRESENT)) if expression else "0"

    def _has_member(self, condition: str) -> str:
        return (
            f"c.number IN (SELECT conversation FROM members AS m WHERE m.rootset = :rootset AND {condition})"
        )

    def _holds(self, expression: str, target: _Target) -> str:
        name = self._bind(expression)
        if target is _Target.RECOVERED:
            return f"r.id IN (SELECT rowid FROM {fulltext.RECOVERED}({name}))"
        mails = self._tested_mails
        bounds = f"rowid BETWEEN {min(mails)} AND {max(mails)}" if mails else "1"  # FTS5 skips to them.
        return f"m.mail IN (SELECT rowid FROM terms({name}) WHERE {bounds} AND {self._is_tested('+rowid')})"

    def _is_tested(self, mail: str) -> str:
        mails = self._tested_mails
        return f"{mail} IN (SELECT value FROM json_each({self._bind(listed(mails))}))" if mails else "1"

    def _bind(self, value: object) -> str:
        name = f"v{len(self._values)}"
        self._values[name] = value
        return f":{name}"

    def _run(self, sql: str) -> sqlite3.Cursor:
        return self._connection.execute(sql, self._values)
