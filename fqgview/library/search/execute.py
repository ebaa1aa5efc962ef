"""Turns a query into SQL, and runs it on one view of the index."""

import json
import sqlite3
from collections import defaultdict
from collections.abc import Callable, Sequence
from enum import Enum, auto

from fqgview.library.index import fulltext
from fqgview.library.index.spelling import as_indexed
from fqgview.library.model import Sort
from fqgview.library.search.inflections import inflections
from fqgview.library.search.own_addresses import own_addresses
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

# Given a message's key, whether the user marked it read or unread, or None.
MarkOf = Callable[[str], bool | None]

_COLUMNS = {"from": "sender", "to": "recipients", "subject": "subject", "filename": "files"}
_ORDERS = {Sort.SIZE: ["size", "date"], Sort.PEOPLE: ["people", "date"]}
_OF_MESSAGES = {
    Property.UNREAD: "NOT coalesce(mark_of(m.key), m.read)",
    Property.STARRED: "m.starred",
    Property.BULK: "m.bulk",
    Property.ATTACHMENT: "m.has_attachment",
}
_OF_CONVERSATIONS = {
    Property.UNANSWERED: "is_unanswered",
    Property.RECOVERED: "revision IN (SELECT revision FROM learned WHERE recovered)",
}
_SHARE_OF_FURTHER_MESSAGES = 0.3


class _Target(Enum):
    """What a condition is tested on."""

    PRESENT = auto()  # A member `m`.
    RECOVERED = auto()  # A recovered message `r` of a conversation `c`.
    CANDIDATE = auto()  # A conversation `c`: could one of its recovered messages meet it?


class Search:
    """One query. A conversation matches when one of its messages meets the whole condition."""

    def __init__(self, connection: sqlite3.Connection, view: int, query: Query, mark_of: MarkOf) -> None:
        self._connection, self._view, self._query = connection, view, query
        self._values: dict[str, object] = {"view": view}
        self._shards, self._languages = fulltext.shards(connection), fulltext.languages(connection)
        self._me = own_addresses(connection, view) if query.mentions(Property.FROM_ME, Property.TO_ME) else []
        connection.create_function("mark_of", 1, mark_of)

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
        """The conversations, newest first, whose unknown recovered messages could decide a match."""
        condition = self._query.condition
        if not condition or not (self._query.asks_for_headers or self._query.mentions(Property.RECOVERED)):
            return []
        wanted = self._sql(condition, _Target.CANDIDATE)
        if not self._query.mentions(Property.RECOVERED):
            wanted += f" AND NOT {self._has_member(self._sql(condition, _Target.PRESENT))}"
        rows = self._run(
            f"""SELECT id FROM conversations AS c WHERE view = :view AND {wanted}
            AND revision NOT IN (SELECT revision FROM learned) ORDER BY date DESC"""
        )
        return [id for (id,) in rows]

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
        if leaf in _OF_MESSAGES:
            return _OF_MESSAGES[leaf] if target is _Target.PRESENT else self._has_member(_OF_MESSAGES[leaf])
        if target is _Target.CANDIDATE and leaf is Property.RECOVERED:
            return "1"
        number = "+m.conversation" if target is _Target.PRESENT else "c.number"
        return (
            f"{number} IN (SELECT number FROM conversations WHERE view = :view AND {_OF_CONVERSATIONS[leaf]})"
        )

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
                    AnyOf(tuple(Term(tuple(words(a)), field) for a in self._me)), in_field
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
