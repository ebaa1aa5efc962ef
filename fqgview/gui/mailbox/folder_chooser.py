"""A button that shows which folder is listed, and opens the tree of them all."""

from collections.abc import Sequence

from PySide6.QtCore import QEvent, QObject, QPoint, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QComboBox, QTreeWidget, QTreeWidgetItem

from fqgview.present.folders import FolderNode, folder_tree
from fqgview.present.wording import short_line

_ALL = "All folders"
_PATH = Qt.ItemDataRole.UserRole
_MOST_ROWS = 20
_LEAST_WIDTH = 260


class FolderChooser(QComboBox):
    """It looks like the box beside it, but its own list holds only what is chosen."""

    chosen = Signal()

    def __init__(self) -> None:
        super().__init__(minimumContentsLength=6)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setAccessibleName("Folder")
        self.addItem(_ALL)
        self.folder: str | None = None
        self._folders: Sequence[str] = ()
        self.tree = QTreeWidget(self)
        self.tree.setWindowFlags(Qt.WindowType.Popup)
        self.tree.setHeaderHidden(True)
        self.tree.setUniformRowHeights(True)
        self.tree.setAccessibleName("Folders")
        self.tree.installEventFilter(self)
        for signal in self.tree.itemClicked, self.tree.itemActivated:
            signal.connect(lambda item: self.choose(item.data(0, _PATH)))
        for signal in self.tree.itemExpanded, self.tree.itemCollapsed:
            signal.connect(self._fit)

    def set_folders(self, folders: Sequence[str]) -> None:
        self._folders = folders
        if self.folder and not any(f"{name}/".startswith(f"{self.folder}/") for name in folders):
            self.choose(None)

    def choose(self, folder: str | None) -> None:
        self.tree.hide()
        self.folder = folder
        self.setItemText(0, _ALL if folder is None else short_line(folder.rpartition("/")[2]))
        self.chosen.emit()

    def showPopup(self) -> None:
        self.tree.clear()
        self.tree.setCurrentItem(QTreeWidgetItem(self.tree, [_ALL]))
        nodes = folder_tree(self._folders)
        for node in nodes:
            self._add(self.tree.invisibleRootItem(), node, is_open=len(nodes) == 1)
        self.tree.move(self.mapToGlobal(QPoint(0, self.height())))
        self._fit()
        self.tree.show()
        self.tree.setFocus()
        self.tree.scrollTo(self.tree.currentIndex())

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        # A scroll area does not close by itself as other popups do.
        is_escape = isinstance(event, QKeyEvent) and event.key() == Qt.Key.Key_Escape
        is_outside = event.type() == QEvent.Type.MouseButtonPress
        if watched is self.tree and (is_escape or is_outside):
            event.accept()
            if event.type() != QEvent.Type.ShortcutOverride:
                self.tree.hide()
            return True
        return False

    def _add(self, parent: QTreeWidgetItem, node: FolderNode, is_open: bool = False) -> None:
        item = QTreeWidgetItem(parent, [short_line(node.name)])
        item.setData(0, _PATH, node.path)
        for child in node.children:
            self._add(item, child, is_open and len(node.children) == 1)
        item.setExpanded(is_open or (self.folder or "").startswith(f"{node.path}/"))
        if node.path == self.folder:
            self.tree.setCurrentItem(item)

    def _fit(self) -> None:
        item, rows = self.tree.topLevelItem(0), 0
        while item and rows < _MOST_ROWS:
            item, rows = self.tree.itemBelow(item), rows + 1
        height = rows * self.tree.sizeHintForRow(0) + 2 * self.tree.frameWidth()
        self.tree.resize(max(self.width(), _LEAST_WIDTH), height)
