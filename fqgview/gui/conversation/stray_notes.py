"""The bar that shows notes whose sentence cannot be found."""

from collections.abc import Callable

from PySide6.QtCore import Qt

from fqgview.gui.common.widgets import Label, Panel, across, button, tooltip
from fqgview.gui.conversation.state import Reading
from fqgview.present.wording import dotted, short_line

_LONGEST = 600


class StrayNotes(Panel):
    """A note stays in sight when the message that it was written on is not among the open mail."""

    def __init__(self, reading: Reading, erase: Callable[[], object]) -> None:
        super().__init__(role="news")
        self._reading = reading
        self.label = Label(wrap=True)
        self.label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.erase = button("Delete", erase, "entry")
        layout = across(self.label, self.erase, margins=(16, 1, 8, 2))
        layout.setStretch(0, 1)
        self.setLayout(layout)
        reading.restyled.connect(self._describe)

    def _describe(self) -> None:
        notes = self._reading.annotations.stray_notes
        self.label.setText(
            f"Noted on words that are not in the open mail: {short_line(dotted(*notes), _LONGEST)}"
        )
        self.label.setToolTip(tooltip("\n\n".join(notes)))
        self.setVisible(bool(notes))
