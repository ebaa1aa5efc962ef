"""Close reading by the user's language model: choosing it, and having it read."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox, QFormLayout, QLineEdit, QWidget

from fqgview.closereading.address import EXAMPLE_ADDRESS, LanguageModel, ModelError
from fqgview.gui.background.workers import Workers
from fqgview.gui.common.settings import settings
from fqgview.gui.common.widgets import Label, across, button, down
from fqgview.gui.shell.dialogs import Dialog
from fqgview.gui.shell.jobs import StatusLine
from fqgview.present.wording import capitalised
from fqgview.services import close_reading
from fqgview.services.close_reading import ReadingStep
from fqgview.services.serving import Paths
from fqgview.text.display import counted

_ABOUT = (
    "A language model that runs on this machine, in Ollama, llama.cpp or LM Studio, can pick the sentences "
    "of the brief. It gets a thread only when you ask, and none of its own words is shown."
)


class CloseReading(StatusLine):
    """Has conversations read in the background. That takes minutes, so it has a status line of its own."""

    read = Signal(str)  # The id of a conversation whose reading has changed, or "" for all.

    def __init__(self, paths: Paths, workers: Workers) -> None:
        # Cancel stops the worker. That closes the connection, which stops the server's work too.
        super().__init__(workers.reader)
        self._paths, self._workers = paths, workers

    def start(self, ids: Sequence[str]) -> None:
        """Asks for the model first, if none has been chosen."""
        steps: list[ReadingStep] = []

        def advance(step: ReadingStep) -> None:
            steps.append(step)
            if step.status:
                self.say(step.status)
            if step.read:
                self.read.emit(step.read)
            if step.problem:
                self.told.emit(step.problem)

        def finish(_: None) -> None:
            read, failed = sum(bool(step.read) for step in steps), sum(bool(step.problem) for step in steps)
            text = f"Read {counted(read, 'conversation')} closely" + f", and {failed:,} failed" * bool(failed)
            self.finish(text if read else "")

        try:
            model = LanguageModel(settings().text("llm", ""), settings().text("llm-model", ""))
        except ModelError:
            self.choose_model(partial(self.start, ids))
        else:
            job = partial(close_reading.read_listed, self._paths, list(ids), model)
            self.run("Starting the close reading…", job, finish, advance)

    def choose_model(self, then: Callable[[], object] = lambda: None) -> None:
        dialog = ModelDialog(self, self._workers, self._turn_off)
        dialog.accepted.connect(lambda: then())
        dialog.open()

    def _turn_off(self) -> None:
        self.cancel()
        self.finish("Close reading is off")
        for key in "llm", "llm-model":
            settings().remove(key)
        job = partial(close_reading.drop_readings, self._paths)
        self._workers.database.submit(job, lambda _: self.read.emit(""))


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
        buttons = self.buttons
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
        self.fault.setText(capitalised(note))

    def _save(self) -> None:
        saved = settings()
        saved.setValue("llm", self.address.text().strip())
        saved.setValue("llm-model", self.models.currentText())
