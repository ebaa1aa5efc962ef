import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QAccessible
from PySide6.QtTest import QTest
from springfair import FAIR, QUESTION, VENUE

from fqgview.gui.graph.camera import READABLE_ZOOM
from fqgview.present.pages.rows import Ink

ANSWER = "The village hall is free"


def test_a_node_shows_its_context_clue_words_and_reasons(fair):
    fair.click_node(ANSWER)
    details = fair.pane.details.selection
    shown = fair.words(details)
    assert shown.index(ANSWER) < shown.index("In answer to") < shown.index(VENUE)
    assert "Ranked" in shown and "Clue words:" in shown and "by Ada Renner" in shown
    for text in (ANSWER, VENUE):
        row = next(row for row in details.rows if text in row.text)
        clues = {row.text[m.start : m.end] for m in details.typeset(row).marks if m.ink is Ink.CLUE}
        assert {"village", "hall"} <= clues
    fair.click_node(VENUE)
    assert ANSWER in fair.words(details).partition("Answered by")[2]


def test_selection_is_shared_between_text_and_graph(demo):
    graph, text, last = demo.pane.graph, demo.pane.text.full, demo.reading.graph.fragments[-1]
    first_words = demo.reading.graph.sentences[0].text
    assert graph.camera.zoom == READABLE_ZOOM and graph.rect().intersects(graph.node_area(0))
    demo.click_node(demo.reading.graph.sentences[last.sentences[0]].text)
    assert demo.selected() in demo.words(text, on_screen=True)
    assert not graph.rect().intersects(graph.node_area(0))
    demo.click(text, first_words)
    assert demo.reading.fragment == 0
    assert graph.rect().contains(graph.node_area(0))


def test_pan_zoom_fit_and_overview(demo):
    graph = demo.pane.graph
    before = graph.node_area(0)
    QTest.mousePress(graph, Qt.MouseButton.LeftButton, pos=QPoint(100, 200))
    QTest.mouseMove(graph, QPoint(100, 120))
    QTest.mouseRelease(graph, Qt.MouseButton.LeftButton, pos=QPoint(100, 120))
    assert graph.node_area(0).y() == before.y() - 80 and demo.reading.sentence is None
    QTest.mouseClick(graph.minimap, Qt.MouseButton.LeftButton, pos=QPoint(10, graph.height() - 2))
    assert graph.node_area(0).bottom() < -graph.height()
    demo.press("+")
    assert graph.node_area(0).height() > before.height()
    demo.press("0")
    assert all(graph.rect().contains(graph.node_area(node)) for node in range(graph.node_count()))
    assert graph.node_area(0).width() == pytest.approx(before.width(), abs=1)
    graph.grab()
    demo.press("0")
    assert graph.node_area(0).size() == before.size()


def test_the_graph_keeps_up_with_the_text(demo):
    graph, text = demo.pane.graph, demo.pane.text.full
    text.setFocus()
    while not text.at_end():
        demo.press("PgDown")
        assert any(
            graph.rect().contains(graph.node_area(node)) for node in demo.pane.text.fragments_in_view()
        )
    assert graph.node_area(0).bottom() < 0


def test_a_graph_that_was_panned_away_stays_put_under_the_slider(demo):
    graph = demo.pane.graph
    graph.setFocus()
    demo.press("PgDown", "PgDown")
    panned = graph.node_area(0)
    demo.press("]", "]")
    assert graph.node_area(0) == panned and panned.bottom() < 0


def test_a_graph_that_fits_has_no_overview(user):
    assert user.read(*FAIR[:2]).pane.graph.minimap.isHidden()


def test_the_graph_is_walked_with_the_keyboard(fair):
    fair.press("F6", "F6")
    assert fair.pane.graph.hasFocus()
    fair.press("Down")
    assert fair.reading.fragment == fair.node(VENUE)
    fair.press("Down")
    assert fair.reading.fragment == fair.node(ANSWER)
    fair.press("Up", "Right")
    assert fair.reading.fragment == fair.node(VENUE) + 1
    fair.press("End")
    assert fair.reading.fragment == fair.node(QUESTION)


def test_nodes_have_accessible_names(fair):
    graph = QAccessible.queryAccessibleInterface(fair.pane.graph)
    children = [graph.child(i) for i in range(graph.childCount())]
    names = [c.text(QAccessible.Text.Name) for c in children if c.role() == QAccessible.Role.ListItem]
    assert len(names) == len(fair.reading.graph.fragments)
    assert names[0].startswith("Ada Renner") and VENUE in names[0]
