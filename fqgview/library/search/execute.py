"""Turns a query into SQL, and runs it on one view of the index."""

import json
import sqlite3
from collections import defaultdict
from collections.abc import Sequence
from enum import Enum, auto

from fqgview.analysis.model import Status
from fqgview.library.flags import LASTING_NAME
from fqgview.library.index import findings, fulltext
from fqgview.library.index.spelling import as_indexed
from fqgview.library.model import Flag, Sort
from fqgview.library.search.inflections import inflections
from fqgview.library.search.overlay import Overlay
from fqgview.library.search.patterns import ends_open
from fqgview.library.search.query import (
    AllOf,
    AnyOf,
    Condition,
    DateBound,
    Leaf,
    Negation,
    Property,
    Query,
    Term,
)  # fmt: skip
from fqgview.text.words import words

_COLUMNS = {"from": "sender", "to": "recipients", "subject": "subject", "filename": "files"}
_ORDERS = {Sort.SIZE: ["size", "date"], Sort.PEOPLE: ["people", "date"]}
_OF_MESSAGES: dict[Leaf, str] = {
    Property.UNREAD: "NOT is_read(m.key, m.read)",
    Property.STARRED: "is_starred(m.key, m.starred)",
    Property.BULK: "m.bulk",
    Property.ATTACHMENT: "m.has_attachment",
}
_REQUESTS = f"SELECT revision FROM {findings.PENDING_REQUESTS}"
_OF_CONVERSATIONS: dict[Leaf, str] = {
    Property.UNANSWERED: "is_unanswered",
    Property.RECOVERED: "revision IN (SELECT revision FROM findings WHERE recovered)",
    Property.SETTLED: f"revision IN (SELECT revision FROM findings WHERE status = '{Status.SETTLED}')",
    Property.ASKED: f"revision IN ({_REQUESTS} AND NOT is_own)",
    Property.WAITING: f"revision IN ({_REQUESTS} AND is_own)",
}
_MOST_MAILS_OF_PEOPLE = 5_000
_SHARE_OF_FURTHER_MESSAGES = 0.3


class _Target(Enum):
    """What a condition is tested on."""

    PRESENT = auto()  # A member `m`.
    RECOVERED = auto()  # A recovered message `r` of a conversation `c`.
    CANDIDATE = auto()  # A conversation `c`: could one of its recovered messages meet it?


class Search:
    """One query. A conversation matches when one of its messages meets the whole condition."""

    def __init__(self, connection: sqlite3.Connection, view: int, query: Query, overlay: Overlay) -> None:
        self._connection, self._view, self._query, self._overlay = connection, view, query, overlay
        self._values: dict[str, object] = {
            "view": view,
            "me": json.dumps(overlay.me),
            "done": json.dumps(list(overlay.done)),
        }
        self._shards, self._languages = fulltext.shards(connection), fulltext.languages(connection)
        for flag in Flag:
            connection.create_function(f"is_{flag}", 2, overlay.flags.get(flag, lambda _, own: own))

    def ids(
        self, folders: Sequence[int] | None, sort: Sort, descending: bool, limit: int | None
    ) -> list[str]:
        order = ", ".join(
            f"{column} {'DESC' if descending else 'ASC'}" for column in [*_ORDERS.get(sort, ["date"]), "id"]
        )
        source = "conversations WHERE view = :view"
        if self._query.condition or folders is not None:
            source = f"({self._matching(folders)}) AS hit CROSS JOIN {source} AND number = hit.conversation"
        is_ranked = sort is Sort.RELEVANCE
        most = self._bind(-1 if limit is None or is_ranked else limit)
        order = order if descending else order.replace("date ASC", "date ASC NULLS LAST")
        rows = self._run(f"SELECT number, id FROM {source} ORDER BY {order} LIMIT {most}").fetchall()
        if is_ranked:
            scores = self._relevance()
            rows = sorted(rows, key=lambda row: scores.get(row[0], 0), reverse=descending)[:limit]
        return [id for _, id in rows]

    def undecided(self) -> list[str]:
        """The conversations, newest first, of which more must be found out to decide whether they match."""
        query, condition = self._query, self._query.condition
        needs_graph = query.needs_analysis or query.mentions(Property.RECOVERED)
        if not condition or not (query.asks_for_headers or needs_graph):
            return []
        wanted = self._sql(condition, _Target.CANDIDATE)
        if not needs_graph:
            wanted += f" AND NOT {self._has_member(self._sql(condition, _Target.PRESENT))}"
        known = "SELECT revision FROM findings" + " WHERE headline IS NOT NULL" * query.needs_analysis
        rows = self._run(
            f"""SELECT id FROM conversations AS c WHERE view = :view AND {wanted}
            AND revision NOT IN ({known}) ORDER BY date DESC"""
        )
        return [id for (id,) in rows]

    def mails(self) -> list[int]:
        """The newest of the mails that match."""
        assert self._query.condition
        rows = self._run(
            f"""SELECT mail FROM members AS m WHERE m.view = :view
            AND {self._sql(self._query.condition, _Target.PRESENT)}
            ORDER BY date DESC LIMIT {_MOST_MAILS_OF_PEOPLE}"""
        )
        return [mail for (mail,) in rows]

    def _matching(self, folders: Sequence[int] | None) -> str:
        condition, in_folder = self._query.condition, "1"
        if folders is not None:
            in_folder = f"""m.mail IN (SELECT mail FROM json_each({self._bind(json.dumps(folders))})
                CROSS JOIN copies ON folder = value)"""
        present = self._sql(condition, _Target.PRESENT) if condition else "1"
        found = "SELECT DISTINCT +conversation AS conversation FROM members AS m WHERE m.view = :view"
        found += f" AND {present} AND {in_folder}"
        if condition and self._query.asks_for_headers:
            found += f""" UNION SELECT c.number FROM recovered AS r
                CROSS JOIN conversations AS c ON c.revision = r.revision AND c.view = :view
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
        if isinstance(leaf, DateBound):
            if target is _Target.CANDIDATE:
                return "1" if leaf.is_upper else f"c.date >= {self._bind(leaf.moment.timestamp())}"
            date = "m.date" if target is _Target.PRESENT else "min(r.date, c.date)"
            return f"{date} {'<' if leaf.is_upper else '>='} {self._bind(leaf.moment.timestamp())}"
        if isinstance(leaf, Term) or leaf in (Property.FROM_ME, Property.TO_ME):
            # The headers of a recovered message stand in the text of one that quotes it.
            anywhere = self._expression(leaf, in_field=False)
            return self._has_member(self._holds(anywhere, _Target.PRESENT)) if anywhere else "0"
        if target is _Target.CANDIDATE and leaf in (Property.RECOVERED, Property.SETTLED):
            return "1"
        if target is _Target.CANDIDATE and leaf in (Property.ASKED, Property.WAITING):
            involved = self._expression(AnyOf((Property.FROM_ME, Property.TO_ME)))
            return self._has_member(self._holds(involved, _Target.PRESENT)) if involved else "0"
        number = "+m.conversation" if target is _Target.PRESENT else "c.number"
        choices = []
        if names := self._overlay.holders.get(leaf):
            held = f"{LASTING_NAME} IN (SELECT value FROM json_each({self._bind(json.dumps(list(names)))}))"
            choices.append(f"{number} IN (SELECT conversation FROM members WHERE view = :view AND {held})")
        if own := _OF_MESSAGES.get(leaf):
            choices.append(own if target is _Target.PRESENT else self._has_member(own))
        if own := _OF_CONVERSATIONS.get(leaf):
            choices.append(f"{number} IN (SELECT number FROM conversations WHERE view = :view AND {own})")
        return f"({' OR '.join(choices) or 0})"

    def _has_member(self, condition: str) -> str:
        return f"c.number IN (SELECT conversation FROM members AS m WHERE m.view = :view AND {condition})"

    def _holds(self, expression: str, target: _Target) -> str:
        name = self._bind(expression)
        if target is _Target.RECOVERED:
            return f"r.id IN (SELECT rowid FROM {fulltext.RECOVERED}({name}))"
        return f"m.mail IN ({' UNION ALL '.join(f'SELECT rowid FROM {t}({name})' for t in self._shards)})"

    def _expression(self, condition: Condition, in_field: bool = True) -> str:
        """The condition in FTS5's own language, or "" if it is about more than words."""
        match condition:
            case Term():
                return self._term(condition, in_field)
            case Property.FROM_ME | Property.TO_ME:
                field = condition.partition(":")[0]
                return self._expression(
                    AnyOf(tuple(Term(tuple(words(a)), field) for a in self._overlay.me)), in_field
                )
            case AllOf(parts) | AnyOf(parts) if parts:
                inner = [self._expression(part, in_field) for part in parts]
                operator = " AND " if isinstance(condition, AllOf) else " OR "
                return f"({operator.join(inner)})" if all(inner) else ""
        return ""

    def _term(self, term: Term, in_field: bool) -> str:
        # Words hold only letters and digits, so nothing typed can act as FTS5 syntax.
        column = f"{_COLUMNS[term.field]} : " if term.field and in_field else ""
        typed = f'"{as_indexed(" ".join(term.words))}"{"*" * ends_open(term)}'
        if not term.is_stemmed:
            return column + typed
        (word,) = term.words
        english = inflections(word, "en")
        choices = [f"{column}({' OR '.join([typed, *_quoted(english - {word})])})"]
        for language in self._languages:
            if forms := _quoted(inflections(word, language) - english):
                choices.append(f'({column}({" OR ".join(forms)}) AND "{fulltext.language_word(language)}")')
        return f"({' OR '.join(choices)})"

    def _relevance(self) -> dict[int, float]:
        """BM25 of each conversation's best message, and a little for the others."""
        terms = self._query.terms("", "subject", "filename")
        if not terms:
            return {}
        name, scores = self._bind(self._expression(AnyOf(tuple(terms)))), defaultdict(list)
        for table in self._shards:
            for conversation, score in self._run(
                f"""SELECT conversation, -bm25({table}, {fulltext.WEIGHTS}) FROM {table}({name})
                CROSS JOIN members ON view = :view AND mail = {table}.rowid WHERE mail = shown"""
            ):
                scores[conversation].append(score)
        return {
            conversation: sum(s * _SHARE_OF_FURTHER_MESSAGES**n for n, s in enumerate(sorted(found)[::-1]))
            for conversation, found in scores.items()
        }

    def _bind(self, value: object) -> str:
        name = f"v{len(self._values)}"
        self._values[name] = value
        return f":{name}"

    def _run(self, sql: str) -> sqlite3.Cursor:
        return self._connection.execute(sql, self._values)


def _quoted(forms: frozenset[str]) -> list[str]:
    return [f'"{as_indexed(form)}"' for form in sorted(forms)]
