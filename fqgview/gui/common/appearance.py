"""Colours and text size. The theme follows the system's unless the user picks one."""

from dataclasses import dataclass
from functools import cache

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QColor, QFont, QFontDatabase, QGuiApplication, QPalette
from PySide6.QtWidgets import QApplication

from fqgview import paths
from fqgview.gui.common.settings import settings
from fqgview.present import palette

THEMES = ("system", "light", "dark")
_SIZE_STEPS = range(-2, 13)


@dataclass(frozen=True, slots=True)
class Colours:
    """One theme's colours: those shared with the exports, and those that only the window has."""

    shared: palette.Palette
    window: str
    border: str
    inset: str  # Behind code and quotes, and under the pointer.
    accent: str
    chosen: str  # Behind the selected fragment or conversation.
    selection: str  # Behind selected text.
    found: str
    clue: str
    removed: str
    added: str
    caution: str  # Behind warnings.
    settled: str  # The tick of a conversation that reached an outcome.


LIGHT = Colours(
    palette.LIGHT,
    window="#f3f4f6",
    border="#d8dce1",
    inset="#eef0f3",
    accent="#1559b3",
    chosen="#e6effc",
    selection="#cfe2fd",
    found="#ffdcc0",
    clue="#cdf0e3",
    removed="#ffdcdc",
    added="#d0f0d4",
    caution="#fbe7d2",
    settled="#17753a",
)
DARK = Colours(
    palette.DARK,
    window="#16191d",
    border="#363c44",
    inset="#292e35",
    accent="#8fbfff",
    chosen="#22324a",
    selection="#26446e",
    found="#66351a",
    clue="#17493e",
    removed="#5c262b",
    added="#1d4a2a",
    caution="#4a341c",
    settled="#6fd394",
)


class Appearance(QObject):
    """The current theme and text size, which it keeps in the settings."""

    changed = Signal()

    def __init__(self) -> None:
        super().__init__(QApplication.instance())
        self.colours = LIGHT
        self.theme = "system"
        self._size_step = 0
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._apply_theme)

    def restore(self) -> None:
        self.theme = settings().text("theme", "system")
        self._size_step = settings().number("text-size", 0)
        self._apply_theme()

    def set_theme(self, theme: str) -> None:
        self.theme = theme
        settings().setValue("theme", theme)
        self._apply_theme()

    def resize_text(self, steps: int) -> None:
        """Zero steps restores the usual size."""
        wanted = self._size_step + steps if steps else 0
        if wanted in _SIZE_STEPS:
            self._size_step = wanted
            settings().setValue("text-size", wanted)
            self.changed.emit()

    @property
    def text_scale(self) -> float:
        return 1.1**self._size_step

    def font(self, scale: float = 1, *, bold: bool = False, fixed: bool = False) -> QFont:
        usual = QApplication.font()
        font = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont) if fixed else usual
        font.setPointSizeF(max(usual.pointSizeF(), 10.5) * self.text_scale * scale)
        font.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
        return font

    def _apply_theme(self) -> None:
        system_dark = QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
        dark = system_dark if self.theme == "system" else self.theme == "dark"
        self.colours = colours = DARK if dark else LIGHT
        application = QApplication.instance()
        assert isinstance(application, QApplication)
        application.setPalette(_widget_palette(colours))
        sheet = paths.resource("window.qss").read_text(encoding="utf-8")
        application.setStyleSheet(
            sheet.replace("@border", colours.border)
            .replace("@muted", colours.shared.muted)
            .replace("@inset", colours.inset)
            .replace("@chosen", colours.chosen)
            .replace("@caution", colours.caution)
            .replace("@icons", paths.resource("icons").as_posix())
        )
        self.changed.emit()


@cache
def appearance() -> Appearance:
    return Appearance()


def _widget_palette(colours: Colours) -> QPalette:
    shared, role = colours.shared, QPalette.ColorRole
    result = QPalette(QColor(shared.surface), QColor(colours.window))
    lettering = (role.WindowText, role.Text, role.ButtonText)
    for roles, colour in (
        ((*lettering, role.ToolTipText, role.HighlightedText), shared.text),
        ((role.Base, role.ToolTipBase), shared.surface),
        ((role.Highlight,), colours.selection),
        ((role.Accent, role.Link), colours.accent),
        ((role.PlaceholderText,), shared.muted),
        ((role.AlternateBase,), colours.inset),
    ):
        for each in roles:
            result.setColor(each, QColor(colour))
    for each in lettering:
        result.setColor(QPalette.ColorGroup.Disabled, each, QColor(shared.line))
    return result
