"""The table that shows the conversations: its selection, and how a row is painted."""

import math
import re
from collections.abc import Collection
from itertools import groupby

from PySide6.QtCore import QItemSelection, QItemSelectionModel, QPoint, QPointF, QRect, Qt, Signal
from PySide6.QtGui import QColor, QContextMenuEvent, QFont, QFontMetrics, QPainter, QPen
from PySide6.QtWidgets import (
    QAbstractItemView,
    QFrame,
    QHeaderView,
    QMenu,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
)

from fqgview.gui.common.appearance import appearance
from fqgview.gui.common.widgets import context_menu, draw_paperclip, wrapped
from fqgview.gui.mailbox.model import (
    ConversationModel,
    Index,
    deadline,
    is_settled,
    own_marks,
    people,
    subject,
)
from fqgview.library.model import ConversationRow
from fqgview.present.wording import day_text, short_line

_PADDING = 6
_TITLE, _SMALL = 0.95, 0.85
_SHARED_LINES = 4  # By the subject and the preview.
_MUTED_OPACITY = 0.6
# A mailing list's name would fill most of the line. Tags such as [PATCH] say something, and stay.
_LIST_TAG = re.compile(r"^\[(?=[^]]*[a-z])[\w.-]+\] (?=\S)")
_SELECT = QItemSelectionModel.SelectionFlag


def row_height() -> int:
    title, small = (QFontMetrics(appearance().font(scale)).height() for scale in (_TITLE, _SMALL))
    return 2 * title + 3 * small + 2 * _PADDING + 1


class ConversationTable(QTableView):
    """Unlike a list view, a table does not visit every row of its model."""

    menu_opening = Signal(QMenu)

    def __init__(self, model: ConversationModel) -> None:
        super().__init__(showGrid=False)
        self._model = model
        self.setModel(model)
        self.setItemDelegate(ConversationDelegate(self))
        self.setTabKeyNavigation(False)
        self.setAccessibleName("Conversations")
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setSelectionMode(QAbstractItemView.SelectionMode.ExtendedSelection)
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.setVerticalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.horizontalHeader().hide()
        self.verticalHeader().hide()

    def selected_ids(self) -> list[str]:
        ranges = self.selectionModel().selection().toList()
        return list(dict.fromkeys(id for r in ranges for id in self._model.ids[r.top() : r.bottom() + 1]))

    def go_to(self, number: int) -> None:
        """Select this row alone, whichever modifier keys are down."""
        self.selectionModel().setCurrentIndex(self._model.index(number), _SELECT.ClearAndSelect)

    def select(self, ids: Collection[str]) -> None:
        selection, model = QItemSelection(), self._model
        for is_wanted, run in groupby(range(len(model.ids)), lambda number: model.ids[number] in ids):
            if is_wanted and (numbers := list(run)):
                selection.select(model.index(numbers[0]), model.index(numbers[-1]))
        self.selectionModel().select(selection, _SELECT.ClearAndSelect)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if self.selectionModel().hasSelection():
            menu = context_menu(self)
            self.menu_opening.emit(menu)
            menu.popup(event.globalPos())


class ConversationDelegate(QStyledItemDelegate):
    """Paints one row of the list: subject, people, date and preview, with signs in its margin."""

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        colours, area, model = appearance().colours, option.rect, index.model()
        assert isinstance(model, ConversationModel)
        painter.save()
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(area, QColor(colours.chosen))
        if option.state & (QStyle.StateFlag.State_Selected | QStyle.StateFlag.State_HasFocus):
            edge = colours.accent if option.state & QStyle.StateFlag.State_HasFocus else colours.shared.line
            painter.fillRect(area.x(), area.y(), 3, area.height(), QColor(edge))
        painter.fillRect(area.x(), area.bottom(), area.width(), 1, QColor(colours.inset))
        if row := model.row_at(index.row()):
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setOpacity(_MUTED_OPACITY if row.is_muted else 1)
            _paint_margin(painter, QPointF(area.x() + 11.5, area.y() + _PADDING + 9.5), row)
            _paint_row(painter, area.adjusted(20, _PADDING, -10, -_PADDING), row, model.preview(row))
        painter.restore()


def _paint_margin(painter: QPainter, centre: QPointF, row: ConversationRow) -> None:
    """A dot for unread, a star and a paperclip, each beside its own line."""
    colours, line = appearance().colours, QPointF(0, QFontMetrics(appearance().font(_SMALL)).height())
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(colours.accent))
    if row.unread_keys:
        painter.drawEllipse(centre, 3.5, 3.5)
    if row.is_starred:
        corners = ((n * math.pi / 5, 2.7 if n % 2 else 6.2) for n in range(10))
        painter.drawPolygon([centre + line + QPointF(math.sin(a), -math.cos(a)) * r for a, r in corners])
    if row.has_attachment:
        draw_paperclip(painter, centre + line * 2.1, QColor(colours.shared.muted))


def _paint_row(painter: QPainter, area: QRect, row: ConversationRow, preview: str) -> None:
    """A subject that fits one line leaves the other to the preview."""
    colours, small = appearance().colours, appearance().font(_SMALL)
    messages, unread = len(row.message_keys), len(row.unread_keys)
    title = appearance().font(_TITLE, bold=bool(unread))
    heading = wrapped(_LIST_TAG.sub("", subject(row)), QFontMetrics(title), area.width(), 2)
    for line in heading:
        _line(painter, area, title, line, colours.shared.text)
    count = f"({unread:,} new)" if 0 < unread < messages else f"({messages:,})" * (messages > 1)
    when = f"{count} {day_text(row.date)}".strip()
    _line(painter, area, small, people(row), colours.shared.text, when, colours.shared.muted)
    # The tick stands only beside the closing sentence, in room that the spaces leave for it.
    if settled := is_settled(row) and not row.request and preview == short_line(row.best_sentence or "", 400):
        _tick(painter, area.topLeft(), QFontMetrics(small).height())
    passage, *answer = ("\u2003 " * settled + preview).split("\n")
    room = _SHARED_LINES - len(heading)
    lines = wrapped(passage, QFontMetrics(small), area.width(), room - len(answer)) + answer
    *first, last = lines + [""] * (room - len(lines))
    for line in first:
        _line(painter, area, small, line, colours.shared.muted)
    aside = deadline(row) or own_marks(row) or (f"+{row.recovered:,} recovered" if row.recovered else "")
    _line(painter, area, small, last, colours.shared.muted, aside, colours.accent)


def _tick(painter: QPainter, corner: QPoint, size: int) -> None:
    painter.setPen(QPen(QColor(appearance().colours.settled), size / 9))
    points = ((0.06, 0.55), (0.26, 0.74), (0.62, 0.3))
    painter.drawPolyline([QPointF(corner) + QPointF(x, y) * size for x, y in points])


def _line(
    painter: QPainter, area: QRect, font: QFont, text: str, ink: str, aside: str = "", aside_ink: str = ""
) -> None:
    """Paint at the top of the area, and move that down."""
    metrics = QFontMetrics(font)
    baseline, room = area.y() + metrics.ascent(), area.width()
    if aside:
        painter.setFont(appearance().font(_SMALL))
        painter.setPen(QColor(aside_ink))
        aside = painter.fontMetrics().elidedText(aside, Qt.TextElideMode.ElideRight, room * 3 // 4)
        room -= painter.fontMetrics().horizontalAdvance(aside)
        painter.drawText(area.x() + room, baseline, aside)
        room -= 8
    painter.setFont(font)
    painter.setPen(QColor(ink))
    painter.drawText(area.x(), baseline, metrics.elidedText(text, Qt.TextElideMode.ElideRight, room + 1))
    area.setTop(area.y() + metrics.height())
