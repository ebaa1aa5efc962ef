"""The graph as the reader works it, with the pointer and the keyboard."""

from PySide6.QtCore import QEvent, QPoint, QPointF, Qt, Signal
from PySide6.QtGui import QContextMenuEvent, QHelpEvent, QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QAbstractSlider, QMenu, QToolTip

from fqgview.gui.common.access import announce
from fqgview.gui.common.widgets import tooltip
from fqgview.gui.conversation.state import Reading
from fqgview.gui.graph.canvas import GraphCanvas
from fqgview.present.graph.model import GraphOutline
from fqgview.present.graph.rows import NodeRow, RowContent
from fqgview.present.graph.state import GraphState

_PAGING: dict[int, QAbstractSlider.SliderAction] = {
    Qt.Key.Key_PageUp: QAbstractSlider.SliderAction.SliderPageStepSub,
    Qt.Key.Key_PageDown: QAbstractSlider.SliderAction.SliderPageStepAdd,
}


class GraphView(GraphCanvas):
    """A click on a node chooses its fragment. A click on anything else opens or folds it."""

    chosen = Signal(int)  # A fragment.
    menu_opening = Signal(QMenu)

    def __init__(self, reading: Reading) -> None:
        super().__init__(reading)
        self.setAccessibleName("Fragment graph")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMouseTracking(True)

    @property
    def state(self) -> GraphState:
        """What an export needs to draw the same rows."""
        return self._folds.state if self._folds else GraphState()

    def sentence_of(self, fragment: int) -> int:
        """The sentence that a fragment's node shows, or would show."""
        outline = self._outline
        return outline.choice.sentences.get(fragment, self._reading.prepared.layout.best[fragment])

    def activate(self, row: int) -> None:
        content = self._content(row)
        if isinstance(content, NodeRow):
            self._go_to(row)
        else:
            self._toggle(content)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip:
            QToolTip.showText(event.globalPos(), tooltip(self._help_at(QPointF(event.pos()))), self)
            return True
        return super().event(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._hover(self._row_at(event.position()))

    def leaveEvent(self, event: QEvent) -> None:
        self._hover(None)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        at = event.position()
        if event.button() != Qt.MouseButton.LeftButton or (row := self._row_at(at)) is None:
            event.ignore()
        elif self._is_on_more(row, at):
            self._toggle(self._content(row))
        elif self._is_on_dot(row, at):
            self._toggle_replies(self._content(row))
        else:
            self.activate(row)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        """The first click has done the work, and a second would undo it."""

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        pointed = event.reason() == QContextMenuEvent.Reason.Mouse
        row = self._row_at(QPointF(event.pos())) if pointed else self.current_row()
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        if row is not None and isinstance(node := self._content(row), NodeRow):
            self._go_to(row)
            self._add_node_actions(menu, node)
            self.menu_opening.emit(menu)
        if self._folds and self._folds.is_changed:
            menu.addSeparator()
            menu.addAction("Show only what the slider shows", self._close_all)
        if menu.isEmpty():
            menu.deleteLater()
        else:
            beside_row = QPoint() if row is None else self.row_area(row).bottomLeft()
            menu.popup(event.globalPos() if pointed else self.mapToGlobal(beside_row))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, row = event.key(), self.current_row()
        if key in _PAGING:
            self.scroll_bar.triggerAction(_PAGING[key])
        elif key in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and row is not None:
            self._enter(row, event.modifiers())
        elif self.row_count() and key in (steps := self._steps(row)):
            if (onward := steps[key]) is not None:
                self._go_to(onward)
                self._announce()
        else:
            super().keyPressEvent(event)

    @property
    def _outline(self) -> GraphOutline:
        assert self.drawing
        return self.drawing.outline

    def _content(self, row: int) -> RowContent:
        return self._outline.rows[row].content

    def _steps(self, row: int | None) -> dict[int, int | None]:
        """Where each key leads from a row. None where it leads nowhere."""
        key, last = Qt.Key, self.row_count() - 1
        steps: dict[int, int | None] = {key.Key_Home: 0, key.Key_End: last}
        if row is None:
            first = self._rows_in_view().start
            first = next((node for node in self._outline.nodes.values() if node >= first), first)
            return steps | dict.fromkeys((key.Key_Up, key.Key_Down, key.Key_Left, key.Key_Right), first)
        return steps | {
            key.Key_Up: row - 1 if row else None,
            key.Key_Down: row + 1 if row < last else None,
            key.Key_Left: self._outline.answered_row(row),
            key.Key_Right: self._outline.answering_row(row),
        }

    def _go_to(self, row: int) -> None:
        """Select a node's text. Any other row only takes the keyboard."""
        content = self._content(row)
        self.scroll_to_row(row)
        if isinstance(content, NodeRow) and content.fragment is not None:
            self.chosen.emit(content.fragment)
        elif isinstance(content, NodeRow) and (own := self._outline.layout.fragments[content.post]):
            self.chosen.emit(own[0])  # A patch that is only named.
        else:
            self._cursor = content
            self.update()

    def _enter(self, row: int, modifiers: Qt.KeyboardModifier) -> None:
        content = self._content(row)
        if isinstance(content, NodeRow) and modifiers & Qt.KeyboardModifier.ShiftModifier:
            self._toggle_replies(content)
        else:
            self._toggle(content)
        self._announce()

    def _toggle(self, content: RowContent) -> None:
        assert self._folds
        self._folds.toggle(content)
        self._hold(content)

    def _toggle_replies(self, content: RowContent) -> None:
        assert self._folds
        if self._outline.layout.replies[post := content.posts[0]]:
            self._folds.toggle_replies(post)
            self._hold(content)

    def _close_all(self) -> None:
        assert self._folds
        self._folds.close_all()
        self._redraw()

    def _add_node_actions(self, menu: QMenu, node: NodeRow) -> None:
        outline = self._outline
        if node.post in outline.state.spread:
            menu.addAction("Show less of this message", lambda: self._toggle(node))
        elif any(f not in outline.nodes for f in outline.layout.fragments[node.post]):
            menu.addAction("Show all fragments of this message", lambda: self._toggle(node))
        if outline.layout.replies[node.post]:
            verb = "Unfold" if node.post in outline.state.folded else "Fold"
            menu.addAction(f"{verb} the replies", lambda: self._toggle_replies(node))

    def _announce(self) -> None:
        if (row := self.current_row()) is not None:
            announce(self, self.row_name(row))

    def _hover(self, row: int | None) -> None:
        if row != self._hovered:
            self._hovered = row
            self.setCursor(Qt.CursorShape.ArrowCursor if row is None else Qt.CursorShape.PointingHandCursor)
            self.update()

    def _help_at(self, point: QPointF) -> str:
        if (row := self._row_at(point)) is None:
            return ""
        if self._is_on_more(row, point):
            return "Show or hide the other fragments of this message"
        return "Fold or unfold the replies" if self._is_on_dot(row, point) else self.row_name(row)

    def _row_at(self, point: QPointF) -> int | None:
        x, y = point.x() - self._origin().x(), point.y() - self._origin().y()
        if self.drawing is None or not 0 <= x < self.drawing.width:
            return None
        return next(iter(self.drawing.rows_between(y, y)), None)

    def _is_on_more(self, row: int, point: QPointF) -> bool:
        box = self.drawing and self.drawing.more_box(row)
        return bool(box and self.area_of(box).contains(point))

    def _is_on_dot(self, row: int, point: QPointF) -> bool:
        box = self.drawing and self.drawing.dot_box(row)
        return bool(box and self.area_of(box).contains(point))
