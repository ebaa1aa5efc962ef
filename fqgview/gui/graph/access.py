"""Presents the graph's painted nodes to screen readers as a list of named items."""

from abc import abstractmethod
from typing import Any

from PySide6.QtCore import QObject, QPoint, QRect
from PySide6.QtGui import QAccessible, QAccessibleInterface, QWindow
from PySide6.QtWidgets import QAccessibleWidget, QWidget
from shiboken6 import isValid


class NodeHolder(QWidget):
    @abstractmethod
    def node_count(self) -> int: ...

    @abstractmethod
    def node_name(self, node: int) -> str: ...

    @abstractmethod
    def node_area(self, node: int) -> QRect: ...


class _Nodes(QAccessibleWidget):
    """The nodes follow the view's child widgets."""

    def __init__(self, view: NodeHolder) -> None:
        super().__init__(view, QAccessible.Role.List)
        self._view = view
        self._nodes: dict[int, _Node] = {}

    def childCount(self) -> int:
        return super().childCount() + self._view.node_count()

    def child(self, index: int) -> QAccessibleInterface:
        node = index - super().childCount()
        if not 0 <= node < self._view.node_count():
            return super().child(index)
        if node not in self._nodes:
            self._nodes[node] = _Node(self._view, node)
            QAccessible.registerAccessibleInterface(self._nodes[node])
        return self._nodes[node]

    def indexOfChild(self, child: QAccessibleInterface) -> int:
        return super().childCount() + child.node if isinstance(child, _Node) else super().indexOfChild(child)


class _Node(QAccessibleInterface):
    def __init__(self, view: NodeHolder, node: int) -> None:
        super().__init__()
        self._view, self.node = view, node

    def isValid(self) -> bool:
        return isValid(self._view) and self.node < self._view.node_count()

    def text(self, kind: QAccessible.Text) -> str:
        return self._view.node_name(self.node) if kind == QAccessible.Text.Name and self.isValid() else ""

    def rect(self) -> QRect:
        if not self.isValid():
            return QRect()
        return self._view.node_area(self.node).translated(self._view.mapToGlobal(QPoint()))

    def role(self) -> QAccessible.Role:
        return QAccessible.Role.ListItem

    def state(self) -> QAccessible.State:
        return QAccessible.State()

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
    return _Nodes(widget) if isinstance(widget, NodeHolder) else None


QAccessible.installFactory(_interface)
