"""The windows of the Help menu: the manual that is installed with the program, the shortcuts and About."""

import re
from functools import partial
from importlib import import_module
from importlib.metadata import version
from pathlib import Path

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import (
    QColor,
    QImage,
    QTextCursor,
    QTextDocument,
    QTextFormat,
    QTextFrameFormat,
    QTextTable,
)
from PySide6.QtWidgets import QFormLayout, QTextBrowser, QWidget

from fqgview.gui.common.appearance import appearance
from fqgview.gui.common.widgets import Label, across, button, down
from fqgview.gui.page.linking import open_link
from fqgview.gui.shell.actions import shortcut_table
from fqgview.gui.shell.dialogs import Dialog

_STARTS = {"User guide": "guide.md", "Getting mail in": "getting-mail.md"}
_WIDTH = 900
_PICTURE_WIDTH = _WIDTH - 110
_SHORTCUT_COLUMNS = (("Go", "In a pane"), ("Summary", "Focus", "Edit"), ("View", "Help"), ("Mark", "File"))


class ManualDialog(Dialog):
    """Shows one page of the manual, and follows its links to the others."""

    def __init__(self, parent: QWidget, page: str) -> None:
        self.browser = ManualBrowser()
        back = button("Back", self.browser.backward)
        back.setEnabled(False)
        self.browser.backwardAvailable.connect(back.setEnabled)
        starts = (button(label, partial(self.browser.follow, QUrl(name))) for label, name in _STARTS.items())
        super().__init__(parent, "fqgview help", down(across(back, None, *starts), self.browser, spacing=8))
        self.resize(_WIDTH, min(820, self.screen().availableSize().height() - 60))
        self.browser.follow(QUrl(page))
        self.browser.setFocus()


class ManualBrowser(QTextBrowser):
    """Renders the manual's Markdown. It reads no file outside the manual."""

    def __init__(self) -> None:
        super().__init__(openLinks=False)
        self.setAccessibleName("Manual")
        self.setFont(appearance().font())
        self.document().setDocumentMargin(18)
        self._folder = Path(import_module("fqgview.manual").__path__[0]).resolve()
        self.anchorClicked.connect(self.follow)
        self.sourceChanged.connect(self._dress)

    def follow(self, link: QUrl) -> None:
        if not link.isRelative():
            open_link(link.toString())
        elif (file := self._file(link.path() or self.source().path())) and file.suffix == ".md":
            page = QUrl.fromLocalFile(file)
            page.setFragment(link.fragment() or None)  # type: ignore[arg-type]
            self.setSource(page, QTextDocument.ResourceType.MarkdownResource)
            self._scroll_to_heading(link.fragment())

    def loadResource(self, kind: int, name: QUrl | str) -> object:
        url = QUrl(name)
        if not (file := self._file(url.toLocalFile() or url.path())):
            return None
        if file.suffix == ".md":
            return file.read_text(encoding="utf-8")
        picture = QImage(file)
        ratio = self.devicePixelRatio()
        if picture.width() > _PICTURE_WIDTH:
            picture = picture.scaledToWidth(
                round(_PICTURE_WIDTH * ratio), Qt.TransformationMode.SmoothTransformation
            )
            picture.setDevicePixelRatio(ratio)
        return picture

    def _file(self, name: str) -> Path | None:
        file = (self._folder / name).resolve()
        return file if file.is_relative_to(self._folder) and file.is_file() else None

    def _dress(self) -> None:
        """Qt's Markdown has no style sheet, and leaves headings and tables cramped."""
        colours, document = appearance().colours, self.document()
        block = document.begin()
        while block.isValid():
            format = block.blockFormat()
            if format.headingLevel():
                format.setTopMargin(20)
                format.setBottomMargin(6)
            elif format.hasProperty(QTextFormat.Property.BlockCodeFence):
                format.setBackground(QColor(colours.inset))
                format.setNonBreakableLines(False)
            if format != block.blockFormat():
                QTextCursor(block).setBlockFormat(format)
            block = block.next()
        for table in document.rootFrame().childFrames():
            if isinstance(table, QTextTable):
                rules = table.format()
                rules.setBorderCollapse(True)
                rules.setBorder(1)
                rules.setBorderStyle(QTextFrameFormat.BorderStyle.BorderStyle_Solid)
                rules.setBorderBrush(QColor(colours.border))
                rules.setCellPadding(5)
                rules.setTopMargin(6)
                rules.setBottomMargin(10)
                table.setFormat(rules)

    def _scroll_to_heading(self, anchor: str) -> None:
        """Qt gives Markdown headings no anchors."""
        block = self.document().begin()
        while anchor and block.isValid():
            name = re.sub(r"[^\w -]", "", block.text().lower()).replace(" ", "-")
            if block.blockFormat().headingLevel() and name == anchor:
                top = self.document().documentLayout().blockBoundingRect(block).top()
                self.verticalScrollBar().setValue(round(top) - 10)
                return
            block = block.next()


class ShortcutsDialog(Dialog):
    """Lists the keyboard shortcuts."""

    def __init__(self, parent: QWidget) -> None:
        table = shortcut_table()
        columns = []
        for titles in _SHORTCUT_COLUMNS:
            form = QFormLayout(horizontalSpacing=10, verticalSpacing=3)
            for title in titles:
                form.addRow(Label(title, "title"))
                for keys, meaning in table[title]:
                    form.addRow(
                        Label(keys.replace(", ", ",\n") if len(keys) > 16 else keys, "heading"),
                        Label(meaning, wrap=len(meaning) > 32),
                    )
            columns.append(form)
        super().__init__(parent, "Keyboard shortcuts", across(*columns, spacing=20))


class About(Dialog):
    """Gives the program's name and version."""

    def __init__(self, parent: QWidget) -> None:
        text = Label(
            "A reader for long mail threads. It never changes mail, and no mail leaves this machine."
        )
        super().__init__(
            parent, "About", down(Label(f"fqgview {version('fqgview')}", "title"), text, spacing=8)
        )
