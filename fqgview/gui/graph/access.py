"""Presents the graph's painted rows to screen readers as a list of named items."""

from abc import abstractmethod
from typing import Any, cast

from PySide6.QtCore import QObject, QPoint, QRect
from PySide6.QtGui import QAccessible, QAccessibleInterface, QWindow
from PySide6.QtWidgets import QAccessibleWidget, QWidget
from shiboken6 import isValid


class RowHolder(QWidget):
    """A widget that paints rows, which screen readers cannot find by themselves."""

    @abstractmethod
    def row_count(self) -> int: ...

    @abstractmethod
    def row_name(self, row: int) -> str: ...

    @abstractmethod
    def row_area(self, row: int) -> QRect: ...

    @abstractmethod
    def current_row(self) -> int | None: ...


class _AccessibleGraph(QAccessibleWidget):
    """The rows follow the view's child widgets."""

    def __init__(self, view: RowHolder) -> None:
        super().__init__(view, QAccessible.Role.List)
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
        self._view, self.row = view, row

    def isValid(self) -> bool:
        return isValid(self._view) and self.row < self._view.row_count()

    def text(self, kind: QAccessible.Text) -> str:
        return self._view.row_name(self.row) if kind == QAccessible.Text.Name and self.isValid() else ""

    def rect(self) -> QRect:
        if not self.isValid():
            return QRect()
        return self._view.row_area(self.row).translated(self._view.mapToGlobal(QPoint()))

    def role(self) -> QAccessible.Role:
        return QAccessible.Role.ListItem

    def state(self) -> QAccessible.State:
        state: Any = QAccessible.State()  # The stubs lack its fields.
        state.selectable = True
        state.selected = self.isValid() and self._view.current_row() == self.row
        state.offscreen = self.isValid() and not self._view.rect().intersects(self._view.row_area(self.row))
        return cast(QAccessible.State, state)

    def parent(self) -> QAccessibleInterface:
        return QAccessible.queryAccessibleInterface(self._view)

    def window(self) -> QWindow:
        return self._view.window().windowHandle()

    def childCount(self) -> int:
        return 0

    def indexOfChild(self, child: QAccessibleInterface) -> int:
        return -1

    def _nothing(self, *_: object) -> Any:
        return None

    object = child = childAt = setText = _nothing


def _interface(class_name: str, widget: QObject) -> QAccessibleInterface | None:
    return _AccessibleGraph(widget) if isinstance(widget, RowHolder) else None


QAccessible.installFactory(_interface)
