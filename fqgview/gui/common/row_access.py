"""Presents the painted rows of a page or of the graph to screen readers, as named children."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import Any, cast

from PySide6.QtCore import QObject, QPoint, QRect
from PySide6.QtGui import QAccessible, QAccessibleInterface, QWindow
from PySide6.QtWidgets import QAccessibleWidget, QWidget
from shiboken6 import isValid


class RowHolder:
    """Mixed into a widget that paints rows, which screen readers cannot find by themselves."""

    accessible_role: QAccessible.Role

    def row_is_open(self, row: int) -> bool | None:
        """None for a row that does not fold."""
        return None

    def row_parent(self, row: int) -> int | None:
        """In a tree, the row that it stands under."""
        return None

    def rows_under(self, row: int | None) -> Sequence[int]:
        """Under None, those at the top."""
        return range(self.row_count()) if row is None else ()

    @abstractmethod
    def row_count(self) -> int: ...

    @abstractmethod
    def row_role(self, row: int) -> QAccessible.Role: ...

    @abstractmethod
    def row_name(self, row: int) -> str: ...

    @abstractmethod
    def row_area(self, row: int) -> QRect: ...

    @abstractmethod
    def current_row(self) -> int | None: ...


class _AccessibleRows(QAccessibleWidget):
    """The rows follow the view's child widgets."""

    def __init__(self, view: RowHolder) -> None:
        super().__init__(cast(QWidget, view), view.accessible_role)
        self._view = view
        self._rows: dict[int, _AccessibleRow] = {}

    def childCount(self) -> int:
        return super().childCount() + len(self._view.rows_under(None))

    def child(self, index: int) -> QAccessibleInterface:
        rows, place = self._view.rows_under(None), index - super().childCount()
        return self.row(rows[place]) if 0 <= place < len(rows) else super().child(index)

    def indexOfChild(self, child: QAccessibleInterface) -> int:
        if isinstance(child, _AccessibleRow):
            return super().childCount() + self._view.rows_under(None).index(child.row)
        return super().indexOfChild(child)

    def row(self, row: int) -> QAccessibleInterface:
        if row not in self._rows:
            self._rows[row] = _AccessibleRow(self, self._view, row)
            QAccessible.registerAccessibleInterface(self._rows[row])
        return self._rows[row]


class _AccessibleRow(QAccessibleInterface):
    def __init__(self, holder: _AccessibleRows, view: RowHolder, row: int) -> None:
        super().__init__()
        self._holder, self._view, self._widget, self.row = holder, view, cast(QWidget, view), row

    def isValid(self) -> bool:
        return isValid(self._view) and self.row < self._view.row_count()

    def text(self, kind: QAccessible.Text) -> str:
        return self._view.row_name(self.row) if kind == QAccessible.Text.Name and self.isValid() else ""

    def rect(self) -> QRect:
        if not self.isValid():
            return QRect()
        return self._view.row_area(self.row).translated(self._widget.mapToGlobal(QPoint()))

    def role(self) -> QAccessible.Role:
        return self._view.row_role(self.row) if self.isValid() else QAccessible.Role.NoRole

    def state(self) -> QAccessible.State:
        state: Any = QAccessible.State()  # The stubs lack its fields.
        state.selectable = True
        state.selected = self.isValid() and self._view.current_row() == self.row
        state.offscreen = self.isValid() and not self._widget.rect().intersects(self._view.row_area(self.row))
        if self.isValid() and (is_open := self._view.row_is_open(self.row)) is not None:
            state.expandable, state.expanded, state.collapsed = True, is_open, not is_open
        return cast(QAccessible.State, state)

    def parent(self) -> QAccessibleInterface:
        above = self._view.row_parent(self.row) if self.isValid() else None
        return (
            QAccessible.queryAccessibleInterface(self._widget) if above is None else self._holder.row(above)
        )

    def window(self) -> QWindow:
        return self._widget.window().windowHandle()

    def childCount(self) -> int:
        return len(self._children())

    def child(self, index: int) -> Any:
        return self._holder.row(self._children()[index]) if 0 <= index < self.childCount() else None

    def indexOfChild(self, child: QAccessibleInterface) -> int:
        rows = self._children()
        return rows.index(child.row) if isinstance(child, _AccessibleRow) and child.row in rows else -1

    def _children(self) -> Sequence[int]:
        return self._view.rows_under(self.row) if self.isValid() else ()

    def _nothing(self, *_: object) -> Any:
        return None

    object = childAt = setText = _nothing


def _interface(class_name: str, widget: QObject) -> QAccessibleInterface | None:
    return _AccessibleRows(widget) if isinstance(widget, RowHolder) else None


QAccessible.installFactory(_interface)
