import re

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QColor, QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QComboBox, QDoubleSpinBox, QLabel
from springfair import FAIR, QUESTION, VENUE

from fqgview.gui.common.appearance import appearance
from fqgview.gui.common.settings import settings
from fqgview.plugins import installed
from fqgview.present.palette import GLOW
from fqgview.present.summary import LONGEST, USUAL


def pixels(widget, colour):
    image = widget.grab().toImage().convertToFormat(QImage.Format.Format_RGB32)
    return image.constBits().cast("I").tolist().count(QColor(colour).rgb())


def highlighted_pixels(widget):
    return pixels(widget, appearance().colours.shared.highlight)


def glowing_pixels(widget):
    return pixels(widget, GLOW)


def test_dragging_updates_text_and_graph_in_place(demo):
    slider, text, graph = demo.pane.header.slider.slider, demo.pane.text.full, demo.pane.graph
    text.scroll_by(900)
    position, prepared = text.position(), demo.reading.prepared
    cells = [graph.row_area(row) for row in range(graph.row_count())]
    QTest.mousePress(slider, Qt.MouseButton.LeftButton, pos=QPoint(2, 10))
    steps = [(set(demo.summary()), highlighted_pixels(text), glowing_pixels(graph))]
    for x in (slider.width() // 2, slider.width() + 20):
        QTest.mouseMove(slider, QPoint(x, 10))
        steps.append((set(demo.summary()), highlighted_pixels(text), glowing_pixels(graph)))
    QTest.mouseRelease(slider, Qt.MouseButton.LeftButton, pos=QPoint(slider.width() + 20, 10))
    assert len(steps[0][0]) == 1
    assert steps[0][0] < steps[1][0] < steps[2][0]
    assert steps[0][1] < steps[2][1] and steps[0][2] < steps[2][2]
    assert re.fullmatch(r"\d+ min · (\d+) of \1 sentences", demo.pane.header.slider.label.text())
    assert text.position() == position
    assert cells == [graph.row_area(row) for row in range(graph.row_count())]
    assert demo.reading.prepared is prepared and demo.workers.analysis.idle


def test_summary_only_keeps_its_place_as_it_grows(demo):
    demo.press("]", "]", "]", "S")
    summary = demo.pane.text.summary
    summary.scroll_by(300)
    position, count = summary.position(), demo.reading.summary.count
    demo.press("]")
    assert demo.reading.summary.count > count
    assert summary.position() == position
    demo.press("[")
    assert demo.reading.summary.count == count


def test_the_digests_slider_can_be_dragged_from_anywhere_on_its_track(fair):
    fair.press("D")
    fair.until(lambda: fair.digest.overview.text() == "3 conversations")
    slider = fair.digest.slider.slider
    QTest.mousePress(slider, Qt.MouseButton.LeftButton, pos=QPoint(8, 10))
    QTest.mouseMove(slider, QPoint(slider.width(), 10))
    QTest.mouseRelease(slider, Qt.MouseButton.LeftButton, pos=QPoint(slider.width(), 10))
    assert re.search(r" (\d+) of \1 sentences", fair.digest.slider.label.text())


def test_a_summary_sentence_leads_to_its_place_and_back(fair):
    fair.lengthen_fully()
    fair.push(fair.pane.header.mode.buttons[1])
    assert f"Ada Renner: {VENUE}" in fair.brief(fair.pane.text.summary)
    fair.click(fair.pane.text.summary, QUESTION, in_brief=True)
    assert fair.pane.text.full.isVisible() and fair.selected() == QUESTION
    assert QUESTION in fair.words(fair.pane.text.full, on_screen=True)
    fair.press("Alt+Left")
    assert fair.pane.text.summary.isVisible()
    fair.press("Alt+Right")
    assert fair.pane.text.full.isVisible() and fair.selected() == QUESTION


def test_choosing_methods_and_the_hybrid_weight(demo):
    rankings = {demo.reading.analysis.ranking}
    for weight in (0, 1):
        demo.choose("methods")
        summarizer, segmenter = demo.dialog().findChildren(QComboBox)
        summarizer.setCurrentText("hybrid")
        segmenter.setCurrentText("lcseg")
        demo.dialog().findChild(QDoubleSpinBox).setValue(weight)
        demo.dismiss()
        rankings.add(demo.reading.analysis.ranking)
    assert len(rankings) == 3
    assert demo.start(*demo.paths).loader.options.segmenter == "lcseg"


def test_a_failing_plugin_is_named_and_reading_goes_on(fair, tmp_path, monkeypatch, request):
    (package := tmp_path / "site" / "broken-1.dist-info").mkdir(parents=True)
    (package / "METADATA").write_text("Name: broken")
    (package / "entry_points.txt").write_text("[fqgview.summarizers]\nbroken = builtins:object")
    monkeypatch.syspath_prepend(package.parent)
    installed.cache_clear()
    request.addfinalizer(installed.cache_clear)
    fair.workers.analysis.stop()
    fair.choose("methods")
    fair.dialog().findChild(QComboBox).setCurrentText("broken")
    assert object.__doc__.splitlines()[0] in {label.text() for label in fair.dialog().findChildren(QLabel)}
    fair.dismiss()
    assert "summarizer 'broken' failed" in fair.notice()
    assert fair.summary()


def test_a_chosen_plugin_that_was_uninstalled_gives_way_to_the_default(fair):
    settings().setValue("summarizer", "uninstalled")
    assert fair.start(fair.folder).summary()


def test_the_papers_summarizer_is_a_click_from_the_slider(demo):
    button, ranking = demo.pane.header.slider.summarizer, demo.reading.analysis.ranking
    assert button.isVisible() and button.text() == "By key points"
    button.menu().actions()[1].trigger()
    demo.settle()
    assert button.text() == "By repeated words" and demo.reading.analysis.ranking != ranking
    assert demo.start(*demo.paths).loader.options.summarizer == "cws"


def test_no_key_press_on_the_slider_is_lost(fair):
    fair.pane.header.slider.slider.setFocus()
    counts = [fair.reading.summary.count]
    for key in ("Right", "Right", "Left", "0"):
        fair.press(key)
        counts.append(fair.reading.summary.count)
    assert [count - counts[0] for count in counts] == [0, 1, 2, 1, 0]


@pytest.mark.parametrize(("percent", "position"), [(15, USUAL), (100, LONGEST), (3, USUAL // 5)])
def test_a_length_stored_as_a_share_still_opens(user, percent, position):
    settings().setValue("summary-percent", percent)
    assert user.read(*FAIR).length.position == position
    user.press("0")
    assert user.start(user.folder).length.position == USUAL
