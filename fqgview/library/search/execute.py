"""Runs a query against the index."""

import sqlite3

from fqgview.library.model import Sort
from fqgview.library.search.query import Query, Term

_COLUMNS = {"": "", "from": "sender : ", "to": "recipients : ", "subject": "subject : "}
_ORDERS = {Sort.DATE: ["date"], Sort.SIZE: ["size", "date"], Sort.PEOPLE: ["people", "date"]}
_Clause = tuple[str, list[object]]


def search(
    connection: sqlite3.Connection,
    query: Query,
    folder: str | None,
    sort: Sort,
    descending: bool,
    limit: int | None,
) -> list[str]:
    """The conversations in which one message meets the whole query."""
    condition, values = _has_message(query, query.terms, folder)
    if query.has_recovered:
        authors = [term for term in query.terms if term.field == "from"]
        if authors:
            rest, more = _has_message(
                query, tuple(term for term in query.terms if term not in authors), folder
            )
            likes = " AND ".join(["recovered_authors LIKE ?"] * len(authors))
            condition = (
                f"({condition} OR ({rest} AND revision IN (SELECT revision FROM learned WHERE {likes})))"
            )
            values += [*more, *(f"% {' '.join(term.words)}%" for term in authors)]
        condition += " AND revision IN (SELECT revision FROM learned WHERE recovered)"
    order = ", ".join(
        f"{column} {'DESC' if descending else 'ASC'} NULLS LAST" for column in [*_ORDERS[sort], "id"]
    )
    rows = connection.execute(
        f"SELECT id FROM conversations WHERE {condition} ORDER BY {order} LIMIT ?",
        [*values, -1 if limit is None else limit],
    )
    return [found for (found,) in rows]


def _has_message(query: Query, terms: tuple[Term, ...], folder: str | None) -> _Clause:
    clauses: list[_Clause] = []
    if terms:
        clauses.append(("texts MATCH ?", [" AND ".join(map(_match, terms))]))
    if query.after:
        clauses.append(("date >= ?", [query.after.timestamp()]))
    if query.before:
        clauses.append(("date < ?", [query.before.timestamp()]))
    if query.has_attachment:
        clauses.append(("has_attachment", []))
    if folder is not None:
        clauses.append(
            ("mail IN (SELECT mail FROM copies WHERE instr(folder || '/', ?) = 1)", [f"{folder}/"])
        )
    if not clauses:
        return "1", []
    condition = " AND ".join(text for text, _ in clauses)
    tables = "texts CROSS JOIN members ON mail = texts.rowid" if terms else "members"
    values = [value for _, values in clauses for value in values]
    return f"number IN (SELECT conversation FROM {tables} WHERE {condition})", values


def _match(term: Term) -> str:
    # Words hold only letters and digits, so nothing typed can act as FTS5 syntax.
    return f'{_COLUMNS[term.field]}"{" ".join(term.words)}"{"*" * term.is_prefix}'
