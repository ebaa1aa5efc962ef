"""The small windows."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from datetime import date
from typing import cast

from PySide6.QtCore import QDate, Qt
from PySide6.QtWidgets import (
    QComboBox,
    QDateEdit,
    QDialog,
    QDialogButtonBox,
    QDoubleSpinBox,
    QFormLayout,
    QLineEdit,
    QTabWidget,
    QWidget,
)

from fqgview.analysis.model import Options
from fqgview.gui.common.widgets import Item, Label, caption, down
from fqgview.gui.page.view import PageView
from fqgview.plugins import Kind, installed
from fqgview.present.pages.rows import Row

_BUTTON = QDialogButtonBox.StandardButton


class Dialog(QDialog):
    """A dialog with Close, or with OK and Cancel if it is given something to do."""

    def __init__(
        self, parent: QWidget, title: str, content: Item, accepted: Callable[[], object] | None = None
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.buttons = buttons = QDialogButtonBox(_BUTTON.Ok | _BUTTON.Cancel if accepted else _BUTTON.Close)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        if accepted:
            self.accepted.connect(accepted)
        self.setLayout(down(content, buttons, margins=(16, 14, 16, 14), spacing=14))


class PagesDialog(Dialog):
    """Shows pages of rows, in tabs if there are several."""

    def __init__(self, parent: QWidget, title: str, pages: dict[str, Sequence[Row]]) -> None:
        tabs = QTabWidget(tabBarAutoHide=True)
        tabs.tabBar().setAccessibleName("Views")
        super().__init__(parent, title, tabs)
        self.views = {name: PageView(name) for name in pages}
        for name, view in self.views.items():
            tabs.addTab(view, caption(name))
            view.show_page(pages[name])
        next(iter(self.views.values())).setFocus()
        self.resize(820, 620)


class MethodsDialog(Dialog):
    """Chooses among all summarizers and segmenters, those of plugins included."""

    def __init__(self, parent: QWidget, options: Options, chosen: Callable[[Options], object]) -> None:
        summarizer = _choice(list(installed(Kind.SUMMARIZER)), options.summarizer)
        segmenter = _choice(list(installed(Kind.SEGMENTER)), options.segmenter)
        weight = QDoubleSpinBox(minimum=0, maximum=1, singleStep=0.05, value=options.hybrid_weight)
        weight.setEnabled(options.summarizer == "hybrid")
        summarizer.currentTextChanged.connect(lambda name: weight.setEnabled(name == "hybrid"))

        def accept() -> None:
            names = {"summarizer": summarizer.currentText(), "segmenter": segmenter.currentText()}
            chosen(replace(options, hybrid_weight=weight.value(), **names))  # type: ignore[arg-type]

        form = _form({"Summarizer": summarizer, "Clue words in hybrid": weight, "Topic segmenter": segmenter})
        super().__init__(parent, "Methods", form, accept)
        self._about: Mapping[tuple[Kind, str], str] = {}
        self._notes = {}
        for kind, box, row in ((Kind.SUMMARIZER, summarizer, 1), (Kind.SEGMENTER, segmenter, 4)):
            note = self._notes[kind, box] = Label(role="muted", wrap=True)
            note.setMinimumSize(400, 2 * note.fontMetrics().height())
            note.setAlignment(Qt.AlignmentFlag.AlignTop)
            form.insertRow(row, "", note)
            box.currentTextChanged.connect(lambda: self.describe(self._about))

    def describe(self, about: Mapping[tuple[Kind, str], str]) -> None:
        self._about = about
        for (kind, box), note in self._notes.items():
            note.setText(about.get((kind, box.currentText()), ""))


class DayField(QDateEdit):
    """A field for a day, with a calendar."""

    def __init__(self, day: date) -> None:
        super().__init__(QDate(day.year, day.month, day.day))
        self.setDisplayFormat("yyyy-MM-dd")
        self.setCalendarPopup(True)

    @property
    def day(self) -> date:
        return cast(date, self.date().toPython())


def ask_date(parent: QWidget, suggested: date, chosen: Callable[[date], object]) -> None:
    field = DayField(suggested)
    Dialog(parent, "Catch up", _form({"Written on or after": field}), lambda: chosen(field.day)).open()


def ask_name(parent: QWidget, current: str, chosen: Callable[[str], object]) -> None:
    field = QLineEdit(current, maxLength=80)
    field.setMinimumWidth(260)
    field.selectAll()
    form = _form({"Name": field})
    Dialog(parent, "Rename the topic", form, lambda: chosen(field.text().strip() or current)).open()


def ask_choice(parent: QWidget, question: str, names: Sequence[str], chosen: Callable[[int], object]) -> None:
    field = _choice(names, names[0])
    Dialog(parent, "Merge topics", _form({question: field}), lambda: chosen(field.currentIndex())).open()


def _choice(names: Sequence[str], current: str) -> QComboBox:
    box = QComboBox()
    box.addItems(names)
    box.setCurrentText(current)
    return box


def _form(fields: dict[str, QWidget]) -> QFormLayout:
    form = QFormLayout(horizontalSpacing=14, verticalSpacing=8)
    for name, field in fields.items():
        field.setAccessibleName(name)
        form.addRow(Label(name), field)
    return form
