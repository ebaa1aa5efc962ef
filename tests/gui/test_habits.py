import configparser
import sys
from collections import Counter
from pathlib import Path

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QGuiApplication, QKeySequence, QStyleHints
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractScrollArea,
    QComboBox,
    QLabel,
    QLineEdit,
    QSlider,
    QWidget,
)
from springfair import VENUE

from fqgview.gui.common import appearance
from fqgview.gui.desktop import install_desktop_entry
from fqgview.gui.shell.actions import ACTIONS, shortcut_table


def test_no_shortcuts_clash(qapp):
    keys = Counter(QKeySequence(key).toString() for action in ACTIONS.values() for key in action.keys)
    assert "" not in keys and max(keys.values()) == 1


def test_the_dialog_shows_every_shortcut(fair):
    fair.press("?")
    shown = {label.text().replace("\n", " ") for label in fair.dialog().findChildren(QLabel)}
    assert {", ".join(action.keys) for action in ACTIONS.values() if action.keys} <= shown


def test_the_guide_lists_the_current_shortcuts():
    guide = (Path(__file__).parents[2] / "docs" / "guide.md").read_text(encoding="utf-8")
    table = guide.partition("|---|---|---|\n")[2].partition("\n\n")[0].strip()
    expected = [
        f"| {menu} | {', '.join(f'`{key}`' for key in keys.split(', '))} | {meaning} |"
        for menu, shortcuts in shortcut_table().items()
        for keys, meaning in shortcuts
    ]
    assert table.splitlines() == expected, "Put this table in docs/guide.md:\n" + "\n".join(expected)


def test_keys_move_between_conversations_and_messages(fair):
    fair.press("J")
    assert fair.reading.graph.subject == "Water butts"
    fair.press("K")
    fair.click(fair.pane.text.full, VENUE)
    fair.press("N")
    assert fair.selected().startswith("The village hall")
    fair.press("P")
    assert fair.selected() == VENUE


def test_letters_typed_in_the_search_field_are_not_shortcuts(fair):
    fair.search("jd s?")
    assert fair.list.search.text() == "jd s?" and not fair.digest.isVisible()


def test_f6_visits_each_pane(fair):
    pane = fair.pane
    fair.press("N", "E")
    for expected in (pane.text.full, pane.graph, pane.passage.page, fair.list.view):
        fair.press("F6")
        assert expected.hasFocus()


def test_folds_and_sentences_are_reached_with_the_keyboard(fair):
    text = fair.pane.text.full
    fair.click(text, VENUE)
    fair.press("Left", "Return")
    assert [row.text for rows in text.opened.values() for row in rows] == ["Hi all,"]
    fair.press("Right")
    assert fair.selected() == VENUE


def test_the_keyboard_returns_to_the_text_after_the_digest(fair):
    fair.press("D", "D")
    assert fair.pane.text.full.hasFocus()


def test_list_and_graph_make_room_for_the_text_and_return_when_needed(fair):
    text = fair.pane.text.full
    narrow = text.width()
    fair.press("L", "G")
    fair.until(lambda: text.width() > 2 * narrow)
    assert text.hasFocus()
    fair.press("J")
    assert fair.reading.graph.subject == "Water butts"
    fair.press("K")
    assert not fair.pane.graph.isVisible()
    fair.press("G")
    assert fair.pane.graph.isVisible()
    fair.press("/")
    assert fair.list.search.isVisible() and fair.list.search.hasFocus()


def test_space_still_presses_a_button(fair):
    fair.pane.header.mode.buttons[1].setFocus()
    fair.press("Space")
    assert fair.pane.text.summary_only


def test_text_size(fair):
    text = fair.pane.text.full
    row = next(row for row in text.rows if row.spans)
    usual = text.typeset(row).layout.font().pointSizeF()
    fair.press("Ctrl++")
    assert text.typeset(row).layout.font().pointSizeF() > usual
    fair.press("Ctrl+-", "Ctrl+-")
    assert text.typeset(row).layout.font().pointSizeF() < usual


def test_the_theme_follows_the_system_unless_one_is_chosen(fair, monkeypatch):
    def is_dark():
        return fair.pane.text.full.grab().toImage().pixelColor(2, 2).lightness() < 100

    assert not is_dark()
    monkeypatch.setattr(QStyleHints, "colorScheme", lambda _: Qt.ColorScheme.Dark)
    QGuiApplication.styleHints().colorSchemeChanged.emit(Qt.ColorScheme.Dark)
    assert is_dark()
    fair.choose("theme-light")
    assert not is_dark()


def contrast(first, second):
    def luminance(colour):
        linear = [
            c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in QColor(colour).getRgbF()
        ]
        return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2]

    darker, lighter = sorted(map(luminance, (first, second)))
    return (lighter + 0.05) / (darker + 0.05)


@pytest.mark.parametrize("colours", [appearance.LIGHT, appearance.DARK], ids=["light", "dark"])
def test_all_text_is_readable_on_every_background(colours):
    shared = colours.shared
    names = ("window", "inset", "chosen", "selection", "found", "clue", "removed", "added", "caution")
    papers = [shared.surface, shared.highlight, *(getattr(colours, name) for name in names)]
    inks = (shared.text, shared.muted, colours.accent)
    assert [(ink, paper) for ink in inks for paper in papers if contrast(ink, paper) < 4.5] == []


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_no_colour_that_a_writer_chooses_hides_text(fair, theme):
    fair.choose(f"theme-{theme}")
    colours = appearance.appearance().colours
    chosen = [QColor.fromHsl(hue, 255, light) for hue in range(0, 360, 5) for light in (0, 40, 128, 230, 255)]
    papers = (colours.shared.surface, colours.shared.highlight, colours.window, colours.chosen)
    assert (
        min(contrast(colours.shared.readable(ink.name()), paper) for ink in chosen for paper in papers) >= 4.5
    )


def test_controls_have_accessible_names_and_fit_a_small_screen(demo):
    kinds = (QAbstractButton, QAbstractScrollArea, QComboBox, QLineEdit, QSlider)
    controls = [w for w in demo.window.findChildren(QWidget) if isinstance(w, kinds) and w.isVisible()]
    assert len(controls) > 15
    assert [control for control in controls if not control.accessibleName()] == []
    smallest = demo.window.minimumSizeHint()
    assert smallest.width() <= 1280 and smallest.height() <= 640


@pytest.mark.skipif(sys.platform != "linux", reason="desktop entries are for Linux")
def test_the_desktop_entry_starts_this_installation(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    monkeypatch.setattr(sys, "executable", "/opt/my $tools/python")
    entry = configparser.ConfigParser(interpolation=None)
    entry.read(install_desktop_entry())
    assert entry["Desktop Entry"]["Exec"] == r'"/opt/my \\$tools/python" -m fqgview %F'
    assert list(tmp_path.glob(f"icons/**/{entry['Desktop Entry']['Icon']}.svg"))
