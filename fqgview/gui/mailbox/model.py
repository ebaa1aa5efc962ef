"""The conversation list as a model that gets its rows only when they come into view."""

from collections.abc import Iterable
from typing import Any

from PySide6.QtCore import QAbstractListModel, QModelIndex, QObject, QPersistentModelIndex, Qt

from fqgview.analysis.model import Status
from fqgview.gui.common.widgets import tooltip
from fqgview.library.model import ConversationRow
from fqgview.present.wording import NO_SUBJECT, day_text, dotted, short_line, some_names
from fqgview.text.display import counted

Index = QModelIndex | QPersistentModelIndex
_ROOT = QModelIndex()


class ConversationModel(QAbstractListModel):
    """Holds every listed id, and the rows that have been fetched so far."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.ids: list[str] = []
        self.known: dict[str, ConversationRow] = {}
        self.snippets: dict[str, str] = {}  # What the search found, by id.

    def set_ids(self, ids: list[str]) -> None:
        self.beginResetModel()
        self.ids = ids
        self.endResetModel()

    def add_rows(self, rows: Iterable[ConversationRow]) -> None:
        self.known.update((row.id, row) for row in rows)

    def row_at(self, number: int) -> ConversationRow | None:
        return self.known.get(self.ids[number])

    def preview(self, row: ConversationRow) -> str:
        """A passage that a search found may have its answer on a second line."""
        text = (row.request and row.request.text) or self.snippets.get(row.id) or row.best_sentence or ""
        return "\n".join(short_line(line, 400) for line in text.split("\n", 1))

    def number_of(self, id: str | None) -> int | None:
        return self.ids.index(id) if id in self.ids else None

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.ids)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        row = self.row_at(index.row()) if index.isValid() else None
        if row is None:
            return None
        if role == Qt.ItemDataRole.AccessibleTextRole:
            unread = f"{len(row.unread_keys)} unread" if row.unread_keys else ""
            return dotted(subject(row), people(row), day_text(row.date), size(row), _status(row), unread)
        if role == Qt.ItemDataRole.ToolTipRole:
            return tooltip(
                f"{subject(row)}\n{dotted(size(row), _status(row))}\n\n{self.preview(row)}".strip()
            )
        return None


def subject(row: ConversationRow) -> str:
    return short_line(row.subject) or NO_SUBJECT


def people(row: ConversationRow) -> str:
    return short_line(some_names(row.people))


def is_settled(row: ConversationRow) -> bool:
    return row.status is Status.SETTLED


def deadline(row: ConversationRow) -> str:
    """Of the request for which the conversation is listed."""
    if row.request and (due := row.request.due):
        return f"due {due.day} {due:%b %Y}"
    return f"“{short_line(row.request.deadline)}”" if row.request and row.request.deadline else ""


def own_marks(row: ConversationRow) -> str:
    return dotted("muted" * row.is_muted, "note" * row.has_note, *(f"#{short_line(tag)}" for tag in row.tags))


def _status(row: ConversationRow) -> str:
    signs = "settled" * is_settled(row), "starred" * row.is_starred, "has attachments" * row.has_attachment
    return dotted(*signs, deadline(row), own_marks(row))


def size(row: ConversationRow) -> str:
    messages = counted(len(row.message_keys), "message")
    return f"{messages}, {row.recovered:,} recovered" if row.recovered else messages
