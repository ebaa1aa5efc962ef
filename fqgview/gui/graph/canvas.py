"""The graph's rows in a scrolling pane, which keeps the eye's place when they change."""

from collections.abc import Sequence

from PySide6.QtCore import QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QApplication, QScrollBar, QWidget

from fqgview.gui.common.appearance import appearance
from fqgview.gui.common.row_access import RowHolder
from fqgview.gui.conversation.state import Reading
from fqgview.gui.graph.folds import GraphFolds
from fqgview.gui.graph.painter import ShapePainter
from fqgview.present.graph import labels
from fqgview.present.graph.drawing import GraphDrawing, WrapCache
from fqgview.present.graph.rows import NodeRow, RowContent
from fqgview.present.graph.shapes import BoxShape, Shape

_WIDEST = 90  # In multiples of the text's size. Longer lines are hard to read.


class GraphCanvas(RowHolder, QWidget):
    """Draws the open conversation's graph. `GraphView` adds the pointer and the keyboard."""

    def __init__(self, reading: Reading) -> None:
        super().__init__()
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setMinimumSize(240, 120)
        self._reading = reading
        self._folds: GraphFolds | None = None
        self._drawing: GraphDrawing | None = None
        self._is_stale = False  # While it is hidden, nothing is laid out.
        self._shapes = ShapePainter()
        self._wrapped: WrapCache = {}
        self._on_page: Sequence[int] = ()  # The fragments whose text is in view.
        self._hovered: int | None = None
        self._cursor: RowContent | None = None  # Where the keyboard is, if not on the selected fragment.
        self._is_held = False  # The next layout must leave the cursor's row exactly where it is.
        self.scroll_bar = QScrollBar(Qt.Orientation.Vertical, self)
        self.scroll_bar.setAccessibleName("Position in the graph")
        self.scroll_bar.setCursor(Qt.CursorShape.ArrowCursor)
        self.scroll_bar.valueChanged.connect(self._scrolled)
        reading.opened.connect(self._open)
        reading.restyled.connect(self._restyle)
        reading.cut.connect(self._redraw)
        reading.refolded.connect(self._redraw)
        reading.selected.connect(self._show_selection)
        appearance().changed.connect(self._follow_appearance)

    @property
    def drawing(self) -> GraphDrawing | None:
        """None until a conversation is open, and while others hear of a new one before this pane does."""
        if self._folds is None or self._folds.graph is not self._reading.graph:
            return None
        if self._is_stale:
            self._lay_out()
        return self._drawing

    def row_count(self) -> int:
        return len(self.drawing.outline.rows) if self.drawing else 0

    def row_name(self, row: int) -> str:
        assert self.drawing
        return labels.describe(self.drawing.outline, self.drawing.outline.rows[row].content)

    def row_area(self, row: int) -> QRect:
        assert self.drawing
        return self.area_of(self.drawing.card(row)).toRect()

    def area_of(self, box: BoxShape) -> QRectF:
        """Where a box of the drawing is in the pane."""
        return QRectF(box.x, box.y, box.width, box.height).translated(self._origin())

    def current_row(self) -> int | None:
        """The row that the keyboard is on, or else that of the selection."""
        if self.drawing and self._cursor:
            return self.drawing.outline.find(self._cursor)
        return self._selected_row()

    def scroll_to_row(self, row: int) -> None:
        """Move as little as will show it, with a little of what is around it."""
        assert self.drawing
        (top, bottom), at = self.drawing.extent(row), self.scroll_bar.value()
        if top < at or bottom > at + self.height():
            margin = max(0, (self.height() - (bottom - top)) / 5)
            self.scroll_bar.setValue(round(min(top - margin, max(at, bottom + margin - self.height()))))

    def reveal_post(self, post: int) -> None:
        if self.drawing and (row := self.drawing.outline.row_of_post(post)) is not None:
            self.scroll_to_row(row)

    def follow(self, fragments: Sequence[int]) -> None:
        """Keep up with the text, in which these are in view."""
        if fragments != self._on_page:
            self._on_page = fragments
            if self.isVisible() and (rows := self._rows_on_page()) and not any(map(self._is_in_view, rows)):
                self.scroll_to_row(rows[len(rows) // 2])
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        drawing, colours = self.drawing, appearance().colours
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(colours.shared.surface))
            if drawing:
                rows = self._rows_in_view()
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                for row in rows:
                    painter.resetTransform()
                    painter.translate(self._origin() + QPointF(0, drawing.extent(row)[0]))
                    self._shapes.paint(painter, drawing.row_shapes(row))
                painter.resetTransform()
                painter.translate(self._origin())
                self._shapes.paint(painter, drawing.edge_shapes(rows, self._picked_fragment()))
                self._shapes.paint(painter, self._marks(drawing, rows))
                painter.resetTransform()
            if self.hasFocus():
                painter.fillRect(0, 0, self.width(), 2, QColor(colours.accent))

    def resizeEvent(self, event: QResizeEvent) -> None:
        bar = self.scroll_bar.sizeHint().width()
        self.scroll_bar.setGeometry(self.width() - bar, 0, bar, self.height())
        if self._drawing and self._drawing.width != self._drawing_width():
            self._wrapped = {}
            self._redraw()
        elif self._drawing:
            self._scroll_to(self.scroll_bar.value())
        # The details open under the graph on a click, and must not cover what was clicked.
        if self._drawing and not self._is_stale and (row := self._selected_row()) is not None:
            top, _ = self._drawing.extent(row)
            if 0 <= top - self.scroll_bar.value() < event.oldSize().height():
                self.scroll_to_row(row)

    def wheelEvent(self, event: QWheelEvent) -> None:
        if event.pixelDelta().isNull():
            QApplication.sendEvent(self.scroll_bar, event)
        else:
            self.scroll_bar.setValue(self.scroll_bar.value() - event.pixelDelta().y())

    def _open(self, same: bool) -> None:
        self._folds = GraphFolds(self._reading, self._folds if same else None)
        # Rows of the old drawing mean nothing now. The reading goes on to announce its style and its cut.
        self._drawing, self._is_stale, self._cursor, self._hovered = None, True, None, None
        if not same:
            self.scroll_bar.setValue(0)

    def _restyle(self) -> None:
        if self._folds:
            self._folds.restyle()
            self._wrapped, self._is_stale = {}, True
            self.update()

    def _follow_appearance(self) -> None:
        self._shapes, self._wrapped = ShapePainter(), {}
        self._redraw()

    def _show_selection(self) -> None:
        self._cursor = None
        self._redraw()
        if self.isVisible() and (row := self._selected_row()) is not None:
            self.scroll_to_row(row)

    def _redraw(self) -> None:
        """However many changes come before the next paint, the rows are laid out once."""
        self._is_stale = self._folds is not None
        self.update()

    def _hold(self, content: RowContent) -> None:
        """Lay the rows out anew around this one, which stays where it is."""
        self._cursor, self._is_held = content, True
        self._redraw()

    def _lay_out(self) -> None:
        assert self._folds
        self._is_stale, self._hovered = False, None
        before, anchor, at = self._drawing, self._anchor(), self.scroll_bar.value()
        drawing = GraphDrawing(
            self._folds.outline(), self._shapes.style, self._drawing_width(), self._wrapped
        )
        self._drawing = drawing
        if before and before.outline.layout.order != drawing.outline.layout.order and anchor is None:
            self._scroll_to(0)
        elif before and anchor is not None:
            row = drawing.outline.find(before.outline.rows[anchor].content)
            wanted = 0 if row is None else at + drawing.extent(row)[0] - before.extent(anchor)[0]
            self._scroll_to(wanted, beyond_end=self._is_held)
        else:
            self._scroll_to(at)
        self._is_held = False

    def _anchor(self) -> int | None:
        """The row of the present drawing that should stay where it is: the current one, or the topmost."""
        if self._drawing is None:
            return None
        in_view, current = self._rows_in_view(), self.current_row()
        if current is not None and current in in_view:
            return current
        return in_view.start if in_view and self.scroll_bar.value() else None

    def _scroll_to(self, y: float, *, beyond_end: bool = False) -> None:
        """`beyond_end` leaves room below the last row, so that a closed count stays under the pointer."""
        assert self._drawing
        bar = self.scroll_bar
        bar.setRange(0, round(max(0, self._drawing.height - self.height(), y if beyond_end else 0)))
        bar.setPageStep(round(0.9 * self.height()))
        bar.setSingleStep(self._shapes.style.em(1.7))
        bar.setValue(round(y))
        bar.setEnabled(bar.maximum() > 0)

    def _scrolled(self) -> None:
        self._hovered = None
        self.update()

    def _room(self) -> int:
        return self.width() - self.scroll_bar.sizeHint().width()

    def _drawing_width(self) -> int:
        return min(self._room(), self._shapes.style.em(_WIDEST))

    def _origin(self) -> QPointF:
        return QPointF((self._room() - self._drawing_width()) // 2, -self.scroll_bar.value())

    def _rows_in_view(self) -> range:
        top = self.scroll_bar.value()
        return self.drawing.rows_between(top, top + self.height()) if self.drawing else range(0)

    def _is_in_view(self, row: int) -> bool:
        return self.rect().contains(self.row_area(row))

    def _selected_row(self) -> int | None:
        fragment = self._reading.fragment if self._folds else None
        return (
            None if fragment is None or not self.drawing else self.drawing.outline.row_of_fragment(fragment)
        )

    def _rows_on_page(self) -> list[int]:
        if self.drawing is None:
            return []
        outline = self.drawing.outline
        rows = (outline.row_of_fragment(f) for f in self._on_page if f < len(outline.graph.fragments))
        return [row for row in dict.fromkeys(rows) if row is not None]

    def _picked_fragment(self) -> int | None:
        """The one whose edges stand out: that under the pointer, or else the selected one."""
        if self.drawing and self._hovered is not None:
            content = self.drawing.outline.rows[self._hovered].content
            if isinstance(content, NodeRow):
                return content.fragment
        return self._reading.fragment

    def _marks(self, drawing: GraphDrawing, in_view: range) -> list[Shape]:
        """What shows the rows whose text is in view, the one under the pointer, and the current one."""
        palette, accent = drawing.style.palette, drawing.style.accent
        marks: list[Shape] = [
            BoxShape(card.x, card.y + 3, 2, card.height - 6, 1, palette.muted)
            for card in (drawing.card(row) for row in self._rows_on_page() if row in in_view)
        ]
        if self._hovered is not None:
            marks.append(drawing.card(self._hovered)._replace(fill=palette.text, opacity=0.06))
        if (row := self._selected_row()) is not None:
            marks.append(drawing.card(row)._replace(stroke=accent, stroke_width=2))
        if self.hasFocus() and self._cursor and (row := self.current_row()) is not None:
            marks.append(drawing.card(row)._replace(stroke=accent, dashed=True))
        return marks
