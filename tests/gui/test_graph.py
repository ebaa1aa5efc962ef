from PySide6.QtGui import QAccessible
from springfair import QUESTION, VENUE

from fqgview.present.graph.rows import CountRow, NodeRow, TopicRow, is_closer
from fqgview.present.pages.marks import Ink

ANSWER = "The village hall is free"


def test_a_node_shows_its_context_clue_words_and_reasons(fair):
    fair.click_node(ANSWER)
    details = fair.pane.details.selection
    shown = fair.words(details)
    assert shown.index(ANSWER) < shown.index("In answer to") < shown.index(VENUE)
    assert "Ranked" in fair.pane.details.title.text() and "Clue words:" in shown and "by Ada Renner" in shown
    for text in (ANSWER, VENUE):
        row = next(row for row in details.rows if text in row.text)
        clues = {row.text[m.start : m.end] for m in details.typeset(row).marks if m.ink is Ink.CLUE}
        assert {"village", "hall"} <= clues
    fair.click_node(VENUE)
    assert ANSWER in fair.words(details).partition("Answered by")[2]


def rows_of(driver, kind):
    rows = driver.pane.graph.drawing.outline.rows
    return {number: row.content for number, row in enumerate(rows) if isinstance(row.content, kind)}


def names(graph):
    return [graph.row_name(row) for row in range(graph.row_count())]


def in_view(graph, row):
    return graph.rect().contains(graph.row_area(row))


def test_the_graph_follows_the_slider_from_skeleton_to_whole(demo):
    graph, reading = demo.pane.graph, demo.reading
    summary = {reading.graph.sentences[sentence].fragment for sentence in reading.summary.sentences()}
    assert summary <= set(graph.drawing.outline.nodes) and rows_of(demo, CountRow)
    demo.lengthen_fully()
    assert len(graph.drawing.outline.nodes) == len(reading.graph.fragments)
    assert not rows_of(demo, CountRow) and graph.drawing.outline.shows_edges
    graph.grab()


def test_selection_is_shared_between_text_and_graph(demo):
    graph, text = demo.pane.graph, demo.pane.text.full
    row, node = max(rows_of(demo, NodeRow).items())
    demo.click_row(row)
    assert demo.reading.fragment == node.fragment and demo.selected() in demo.words(text, on_screen=True)
    counted = next(f for f in demo.reading.graph.fragments if f.index not in graph.drawing.outline.nodes)
    demo.click(text, demo.reading.graph.sentences[counted.sentences[0]].text)
    assert in_view(graph, graph.drawing.outline.nodes[counted.index])


def test_a_count_opens_and_closes_under_the_pointer(demo):
    graph, before = demo.pane.graph, names(demo.pane.graph)
    row, count = max(rows_of(demo, CountRow).items())
    graph.scroll_to_row(row)
    place = graph.row_area(row).top()
    demo.click_row(row)
    assert set(count.posts) <= {node.post for node in rows_of(demo, NodeRow).values()}
    (closer,) = (row for row, content in rows_of(demo, CountRow).items() if is_closer(content))
    assert graph.row_area(closer).top() == place
    demo.click_row(closer)
    assert names(graph) == before and graph.row_area(row).top() == place


def test_a_topic_folds_and_unfolds(demo):
    graph, before = demo.pane.graph, names(demo.pane.graph)
    row = min(rows_of(demo, TopicRow))
    demo.click_row(row)
    assert graph.row_count() < len(before) and "folded" in graph.row_name(row)
    demo.reading.show(demo.reading.prepared, same=True)  # As when mail arrives.
    assert "folded" in graph.row_name(row)
    demo.click_row(row)
    assert names(graph) == before


def test_text_and_graph_fold_replies_together(fair):
    graph, row = fair.pane.graph, fair.row(VENUE)
    fair.click_row(row, graph.drawing.dot_box(row))
    assert fair.reading.folded == {0} and fair.node_name(ANSWER) == "3 folded replies"
    fair.click_row(fair.row(ANSWER))
    assert not fair.reading.folded
    fair.reading.set_folded(0, True)
    assert fair.node_name(ANSWER) == "3 folded replies"


def test_the_selection_stays_in_its_place_under_the_slider(demo):
    graph = demo.pane.graph
    demo.click_row(sorted(rows_of(demo, NodeRow))[-3])
    place = graph.row_area(graph.current_row()).top()
    demo.press("]", "]")
    assert graph.row_area(graph.current_row()).top() == place
    demo.lengthen_fully()
    assert graph.row_area(graph.current_row()).top() == place and graph.row_area(0).bottom() < 0


def test_the_graph_keeps_up_with_the_text(demo):
    graph, text = demo.pane.graph, demo.pane.text.full
    demo.lengthen_fully()
    text.setFocus()
    while not text.at_end():
        demo.press("PgDown")
        on_page = map(graph.drawing.outline.row_of_fragment, demo.pane.text.fragments_in_view())
        assert any(in_view(graph, row) for row in on_page)
    assert graph.row_area(0).bottom() < 0


def test_only_this_branch_lays_the_branch_out_anew(fair):
    fair.click_node(ANSWER)
    fair.choose("focus-branch")
    assert not any("Cleo" in name for name in names(fair.pane.graph))
    fair.press("Esc")
    assert any("Cleo" in name for name in names(fair.pane.graph))


def test_the_graph_is_walked_with_the_keyboard(fair):
    fair.lengthen_fully()
    fair.press("F6", "F6")
    assert fair.pane.graph.hasFocus()
    fair.press("Down")
    assert fair.reading.fragment == fair.node(VENUE)
    fair.press("Right")
    assert fair.reading.fragment == fair.node(ANSWER)
    fair.press("Left", "Down")
    assert fair.reading.fragment == fair.node(VENUE) + 1
    fair.press("End")
    assert fair.reading.fragment == fair.node(QUESTION)
    fair.press("Home", "Right", "Left", "Down", "Shift+Return")
    assert fair.reading.folded == {0}


def test_enter_opens_a_count(demo):
    graph = demo.pane.graph
    row = min(rows_of(demo, CountRow))
    graph.setFocus()
    demo.press("Home", *["Down"] * row)
    assert graph.accessibleDescription() == graph.row_name(row)
    demo.press("Return")
    assert graph.accessibleDescription().startswith("Close ")


def test_rows_have_accessible_names(fair):
    fair.lengthen_fully()
    fair.click_node(ANSWER)
    graph = QAccessible.queryAccessibleInterface(fair.pane.graph)
    children = [graph.child(i) for i in range(graph.childCount())]
    items = [child for child in children if child.role() == QAccessible.Role.ListItem]
    assert [item.text(QAccessible.Text.Name) for item in items] == names(fair.pane.graph)
    (selected,) = (item.text(QAccessible.Text.Name) for item in items if item.state().selected)
    assert selected.startswith("Ben Okafor")
