"""The lettering of marked text."""

from PySide6.QtGui import QColor, QFont, QTextCharFormat

from fqgview.gui.common.appearance import DARK, appearance
from fqgview.present.pages.marks import Ink

_LEAST_CHROMA = 40  # Of 255. Greys and near-blacks are only a mail client's idea of plain text.


def lettering(ink: Ink, colour: str = "") -> QTextCharFormat:
    """Empty for an ink that is only a background."""
    result = QTextCharFormat()
    match ink:
        case Ink.NAME | Ink.ADDED | Ink.BOLD:
            result.setFontWeight(QFont.Weight.DemiBold)
        case Ink.REMOVED | Ink.STRUCK:
            result.setFontStrikeOut(True)
        case Ink.REMARK:
            result.setForeground(QColor(appearance().colours.shared.muted))
        case Ink.ITALIC:
            result.setFontItalic(True)
        case Ink.UNDERLINE:
            result.setFontUnderline(True)
        case Ink.MONOSPACE:
            result.setFontFamilies([appearance().font(fixed=True).family()])
        case Ink.SUPERSCRIPT:
            result.setVerticalAlignment(QTextCharFormat.VerticalAlignment.AlignSuperScript)
        case Ink.SUBSCRIPT:
            result.setVerticalAlignment(QTextCharFormat.VerticalAlignment.AlignSubScript)
        case Ink.COLOURED:
            result.setForeground(readable(QColor(colour)))
    return result


def readable(colour: QColor) -> QColor:
    """The writer's hue, as light or dark as this theme needs, so that no colour can hide text."""
    colours, channels = appearance().colours, (colour.red(), colour.green(), colour.blue())
    if max(channels) - min(channels) < _LEAST_CHROMA:
        return QColor(colours.shared.text)
    if colours is DARK:
        return QColor.fromHslF(colour.hslHueF(), 0.9, 0.84)
    is_bright_hue = 0.07 < colour.hslHueF() < 0.58  # From orange over green to cyan.
    return QColor.fromHslF(colour.hslHueF(), 0.9, 0.2 if is_bright_hue else 0.35)
