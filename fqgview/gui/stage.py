"""The right-hand side of the window: a conversation, the digest, or a line on why there is neither."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QStackedWidget, QWidget

from fqgview.gui.conversation.pane import ConversationPane
from fqgview.gui.mailbox.digest import DigestPane
from fqgview.gui.widgets import Label

# Most conversations open sooner than this, and then nothing flickers.
_WAIT_MS = 250


class Stage(QStackedWidget):
    def __init__(self, pane: ConversationPane, digest: DigestPane) -> None:
        super().__init__()
        self.pane, self.digest = pane, digest
        self.placeholder = Label("Opening the mail…", "muted", wrap=True)
        self.placeholder.setAlignment(Qt.AlignmentFlag.AlignCenter)
        for page in (self.placeholder, pane, digest):
            self.addWidget(page)
        self._wait = QTimer(self, singleShot=True, interval=_WAIT_MS)
        self._wait.timeout.connect(lambda: self.say("Reading the conversation…"))

    def expect(self) -> None:
        if not self._wait.isActive():
            self._wait.start()

    def say(self, text: str) -> None:
        self.placeholder.setText(text[:1].upper() + text[1:])
        self.present(self.placeholder)

    def present(self, page: QWidget) -> None:
        self._wait.stop()
        self.setCurrentWidget(page)
