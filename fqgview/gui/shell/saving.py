"""Asks where a file is to be saved, and as what."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Generic, NamedTuple, TypeVar

from PySide6.QtCore import QStandardPaths, Qt
from PySide6.QtWidgets import QFileDialog, QWidget

from fqgview.gui.common.settings import settings
from fqgview.text.words import words

Choice = TypeVar("Choice")


class SaveOption(NamedTuple, Generic[Choice]):
    """An entry of the dialog's list of types, and what choosing it means."""

    label: str
    suffix: str
    choice: Choice


def ask_file(
    owner: QWidget,
    title: str,
    name: str,
    types: Sequence[SaveOption[Choice]],
    chosen: Callable[[Path, Choice], object],
) -> None:
    """The first type is the default. A typed suffix of another type picks the first that has it."""
    by_filter = {f"{each.label} (*.{each.suffix})": each for each in types}
    dialog = QFileDialog(owner, title, _last_folder())
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setNameFilters(list(by_filter))
    dialog.setDefaultSuffix(types[0].suffix)
    dialog.filterSelected.connect(lambda text: dialog.setDefaultSuffix(by_filter[text].suffix))
    dialog.selectFile("-".join(words(name[:60])) or "conversation")

    def accept(text: str) -> None:
        file, listed = Path(text), by_filter.get(dialog.selectedNameFilter(), types[0])
        settings().setValue("save-folder", str(file.parent))
        fitting = (each for each in (listed, *types) if each.suffix == file.suffix[1:].lower())
        chosen(file, next(fitting, listed).choice)

    dialog.fileSelected.connect(accept)
    dialog.open()


def ask_folder(owner: QWidget, title: str) -> Path | None:
    if not (folder := QFileDialog.getExistingDirectory(owner, title, _last_folder())):
        return None
    settings().setValue("save-folder", folder)
    return Path(folder)


def _last_folder() -> str:
    """Never the working directory, which may well be the mail's."""
    places = QStandardPaths.StandardLocation
    usual = (
        QStandardPaths.writableLocation(place) for place in (places.DocumentsLocation, places.HomeLocation)
    )
    return next(filter(os.path.isdir, (settings().text("save-folder", ""), *usual)), "")
