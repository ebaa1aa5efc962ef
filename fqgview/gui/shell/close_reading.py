"""Close reading by the user's language model: choosing it, and having it read."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QComboBox, QDialogButtonBox, QFormLayout, QLineEdit, QWidget

from fqgview.closereading.address import EXAMPLE_ADDRESS, LanguageModel, ModelError
from fqgview.gui.background.workers import Workers
from fqgview.gui.common.settings import settings
from fqgview.gui.common.widgets import Label, across, button, down
from fqgview.gui.shell.dialogs import Dialog
from fqgview.gui.shell.notice import StatusLine
from fqgview.services import close_reading
from fqgview.services.close_reading import ReadingStep
from fqgview.services.serving import Paths
from fqgview.text.display import counted

_ABOUT = (
    "A language model that runs on this machine, in Ollama, llama.cpp or LM Studio, can pick the sentences "
    "of the brief. It gets a thread only when you ask, and none of its own words is shown."
)


class CloseReading(QObject):
    """Has conversations read in the background, with a status line of its own since that takes minutes."""

    told = Signal(str)
    read = Signal(str)  # The id of a conversation whose reading has changed, or "" for all.

    def __init__(self, parent: QWidget, paths: Paths, workers: Workers) -> None:
        super().__init__(parent)
        self._parent, self._paths, self._workers = parent, paths, workers
        self.status = StatusLine(self.cancel)
        self._steps: list[ReadingStep] = []

    def start(self, ids: Sequence[str]) -> None:
        """Asks for the model first, if none has been chosen."""
        try:
            model = LanguageModel(settings().text("llm", ""), settings().text("llm-model", ""))
        except ModelError:
            self.choose_model(partial(self.start, ids))
            return
        self.status.tell("Starting the close reading…", over=False)
        job = partial(close_reading.read_listed, self._paths, list(ids), model)
        self._workers.reader.submit(job, self._finish, failed=self._fail, progress=self._advance)

    def cancel(self) -> None:
        self._workers.reader.stop()  # That closes the connection, which stops the server's work too.
        self._steps.clear()
        self.status.tell("Cancelled", over=True)

    def choose_model(self, then: Callable[[], object] = lambda: None) -> None:
        dialog = ModelDialog(self._parent, self._workers, self._turn_off)
        dialog.accepted.connect(lambda: then())
        dialog.open()

    def _turn_off(self) -> None:
        self.cancel()
        self.status.tell("Close reading is off", over=True)
        for key in "llm", "llm-model":
            settings().remove(key)
        job = partial(close_reading.drop_readings, self._paths)
        self._workers.database.submit(job, lambda _: self.read.emit(""))

    def _advance(self, step: ReadingStep) -> None:
        self._steps.append(step)
        if step.status:
            self.status.tell(step.status, over=False)
        if step.read:
            self.read.emit(step.read)
        if step.problem:
            self.told.emit(step.problem)

    def _fail(self, reason: str) -> None:
        self._advance(ReadingStep(problem=reason))
        self._finish(None)

    def _finish(self, _: None) -> None:
        read, failed = sum(bool(s.read) for s in self._steps), sum(bool(s.problem) for s in self._steps)
        self._steps.clear()
        text = f"Read {counted(read, 'conversation')} closely" + f", and {failed:,} failed" * bool(failed)
        self.status.tell(text if read else "", over=True)


class ModelDialog(Dialog):
    """Takes a server's address, and lists its models when asked to."""

    def __init__(self, parent: QWidget, workers: Workers, turn_off: Callable[[], object]) -> None:
        saved = settings()
        self._worker = workers.exporter  # The reader may be busy for minutes.
        self.address = QLineEdit(saved.text("llm", EXAMPLE_ADDRESS))
        self.address.setMinimumWidth(260)
        self.address.setAccessibleName("Address")
        self.models = QComboBox()
        self.models.addItems([name for name in [saved.text("llm-model", "")] if name])
        self.fault = Label(role="muted", wrap=True)
        self.list_button = button("List models", self._list_models)
        form = QFormLayout()
        form.addRow("Address", across(self.address, self.list_button))
        form.addRow("Model", self.models)
        super().__init__(
            parent, "Language model", down(Label(_ABOUT, wrap=True), form, self.fault, spacing=12), self._save
        )
        (buttons,) = self.findChildren(QDialogButtonBox)
        if saved.contains("llm"):
            off = buttons.addButton("Turn off, and drop its readings", buttons.ButtonRole.DestructiveRole)
            off.clicked.connect(lambda: turn_off())
            off.clicked.connect(self.reject)
        self.ok = buttons.button(buttons.StandardButton.Ok)
        self.ok.setEnabled(bool(self.models.count()))
        self.address.textEdited.connect(lambda: self._show_models([], ""))
        self.address.returnPressed.connect(lambda: None if self.models.count() else self._list_models())
        self.finished.connect(lambda: self._worker.cancel("models"))

    def _list_models(self) -> None:
        self._show_models([], "Asking the server…")
        self._worker.submit(
            partial(close_reading.model_names, self.address.text()),
            lambda names: self._show_models(
                names, "" if names else "the server has no model on this machine"
            ),
            slot="models",
            failed=partial(self._show_models, []),
        )

    def _show_models(self, names: list[str], note: str) -> None:
        self._worker.cancel("models")
        self.models.clear()
        self.models.addItems(names)
        self.ok.setEnabled(bool(names))
        self.fault.setText(note[:1].upper() + note[1:])

    def _save(self) -> None:
        saved = settings()
        saved.setValue("llm", self.address.text().strip())
        saved.setValue("llm-model", self.models.currentText())
