"""The right-hand side of the window: a conversation, the digest, the chronology, or a line on why not."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QApplication, QStackedWidget, QWidget

from fqgview.gui.common.widgets import Label
from fqgview.gui.conversation.pane import ConversationPane
from fqgview.gui.mailbox.chronology import ChronologyPane
from fqgview.gui.mailbox.digest import DigestPane
from fqgview.present.wording import capitalised

ListPage = DigestPane | ChronologyPane  # They show all the listed conversations at once.

# Most conversations open sooner than this, and then nothing flickers.
_WAIT_MS = 250


class ContentStack(QStackedWidget):
    """Shows the conversation, the digest, the chronology or a placeholder."""

    def __init__(self, pane: ConversationPane, digest: DigestPane, chronology: ChronologyPane) -> None:
        super().__init__()
        self.pane, self.digest, self.chronology = pane, digest, chronology
        self.placeholder = Label("Opening the mail…", "muted", wrap=True)
        self.placeholder.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.addWidget(self.placeholder)
        self.placeholder.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self._wait = QTimer(self, singleShot=True, interval=_WAIT_MS)
        self._wait.timeout.connect(lambda: self.say("Reading the conversation…"))

    def add_pages(self) -> None:
        """Call once the content is in its window: Qt restyles every descendant of a widget that it moves."""
        self.addWidget(self.pane)
        self.addWidget(self.digest)
        self.addWidget(self.chronology)

    @property
    def list_page(self) -> ListPage | None:
        """The digest or the chronology, if one of them is on show."""
        page = self.currentWidget()
        return page if isinstance(page, ListPage) else None

    def expect(self) -> None:
        if not self._wait.isActive():
            self._wait.start()

    def say(self, text: str) -> None:
        self.placeholder.setText(capitalised(text))
        self.present(self.placeholder)

    def keyboard_home(self) -> QWidget:
        homes: dict[object, QWidget] = {
            self.pane: self.pane.body.keyboard_home(),
            self.digest: self.digest.view,
            self.chronology: self.chronology.view,
        }
        return homes.get(self.currentWidget(), self.placeholder)

    def present(self, page: QWidget) -> None:
        self._wait.stop()
        if page is not self.currentWidget():
            focused = QApplication.focusWidget()
            self.setCurrentWidget(page)
            if focused and self.isAncestorOf(focused):  # Qt would pick some button, for Space to press.
                self.keyboard_home().setFocus()
