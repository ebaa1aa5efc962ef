"""The lettering of marked text."""

from PySide6.QtGui import QColor, QFont, QTextCharFormat

from fqgview.gui.common.appearance import appearance
from fqgview.present.pages.inks import Ink


def lettering(ink: Ink, colour: str = "") -> QTextCharFormat:
    """Empty for an ink that is only a background."""
    result = QTextCharFormat()
    match ink:
        case Ink.BOLD:
            result.setFontWeight(QFont.Weight.Bold)  # Qt thickens a font with one weight only for this.
        case Ink.NAME | Ink.ADDED:
            result.setFontWeight(QFont.Weight.DemiBold)
        case Ink.REMOVED | Ink.STRUCK:
            result.setFontStrikeOut(True)
        case Ink.ACTION:
            result.setForeground(QColor(appearance().colours.accent))
        case Ink.CHANGE:
            result.setForeground(QColor(appearance().colours.shared.text))
        case Ink.REMARK | Ink.DIFF_HEADING:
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
            result.setForeground(QColor(appearance().colours.shared.readable(colour)))
    return result
