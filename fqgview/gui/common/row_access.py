"""Presents the painted rows of a page or of the graph to screen readers, as named children."""

from abc import abstractmethod
from typing import Any, cast

from PySide6.QtCore import QObject, QPoint, QRect
from PySide6.QtGui import QAccessible, QAccessibleInterface, QWindow
from PySide6.QtWidgets import QAccessibleWidget, QWidget
from shiboken6 import isValid


class RowHolder:
    """Mixed into a widget that paints rows, which screen readers cannot find by themselves."""

    accessible_role = QAccessible.Role.List

    def row_role(self, row: int) -> QAccessible.Role:
        return QAccessible.Role.ListItem

    def row_is_open(self, row: int) -> bool | None:
        """None for a row that does not fold."""
        return None

    @abstractmethod
    def row_count(self) -> int: ...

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
        return super().childCount() + self._view.row_count()

    def child(self, index: int) -> QAccessibleInterface:
        row = index - super().childCount()
        if not 0 <= row < self._view.row_count():
            return super().child(index)
        if row not in self._rows:
            self._rows[row] = _AccessibleRow(self._view, row)
            QAccessible.registerAccessibleInterface(self._rows[row])
        return self._rows[row]

    def indexOfChild(self, child: QAccessibleInterface) -> int:
        return (
            super().childCount() + child.row
            if isinstance(child, _AccessibleRow)
            else super().indexOfChild(child)
        )


class _AccessibleRow(QAccessibleInterface):
    def __init__(self, view: RowHolder, row: int) -> None:
        super().__init__()
        self._view, self._widget, self.row = view, cast(QWidget, view), row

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
        return QAccessible.queryAccessibleInterface(self._widget)

    def window(self) -> QWindow:
        return self._widget.window().windowHandle()

    def childCount(self) -> int:
        return 0

    def indexOfChild(self, child: QAccessibleInterface) -> int:
        return -1

    def _nothing(self, *_: object) -> Any:
        return None

    object = child = childAt = setText = _nothing


def _interface(class_name: str, widget: QObject) -> QAccessibleInterface | None:
    return _AccessibleRows(widget) if isinstance(widget, RowHolder) else None


QAccessible.installFactory(_interface)
