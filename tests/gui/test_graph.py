"""The graph, worked with real clicks, drags, wheels and keys."""

from mailbuilder import mail
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import (
    QAccessible,
    QColor,
    QImage,
    QNativeGestureEvent,
    QPainter,
    QPointingDevice,
    QWheelEvent,
)
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication
from springfair import QUESTION, VENUE

from fqgview.gui.common.appearance import appearance
from fqgview.gui.graph.pane import Caption
from fqgview.present.formatted.text import Ink
from fqgview.present.graph.shapes import TextShape
from fqgview.present.graph.sizes import Says
from fqgview.present.graph.tree import Port
from fqgview.present.palette import FOUND

ANSWER = "The village hall is free"
LEFT, NO_KEY = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier


def cells(graph):
    return [graph.row_area(row) for row in range(graph.row_count())]


def is_whole(graph):
    return all(map(graph.rect().contains, cells(graph)))


def says(graph):
    return graph.drawing.geometry.detail.says


def has_colour(graph, area, colour):
    image = graph.grab(area.adjusted(-4, -4, 4, 4)).toImage().convertToFormat(QImage.Format.Format_RGB32)
    return QColor(colour).rgb() in image.constBits().cast("I")


def caption(driver):
    shapes = driver.pane.findChild(Caption).shapes()
    return " ".join(shape.text for shape in shapes if isinstance(shape, TextShape))


def turn_wheel(graph, at, notches, pixels=(0, 0), phase=Qt.ScrollPhase.NoScrollPhase):
    distances = QPoint(*pixels), QPoint(0, 120 * notches)
    event = QWheelEvent(at, graph.mapToGlobal(at), *distances, Qt.MouseButton.NoButton, NO_KEY, phase, False)
    QApplication.sendEvent(graph, event)


def drag(graph, start, by):
    QTest.mousePress(graph, LEFT, pos=start)
    QTest.mouseMove(graph, start + by / 2)
    QTest.mouseMove(graph, start + by)
    QTest.mouseRelease(graph, LEFT, pos=start + by)


def test_a_click_shows_the_passage_between_what_it_answers_and_its_answers(fair):
    fair.click_node(ANSWER)
    page = fair.pane.passage.page
    shown = fair.words(page)
    assert shown.index("In answer to") < shown.index(VENUE) < shown.index(ANSWER)
    assert ANSWER in fair.words(fair.pane.text.full, on_screen=True)
    for text in (ANSWER, VENUE):
        row = next(row for row in page.rows if text in row.text)
        clues = {row.text[m.start : m.end] for m in page.typeset(row).inks if m.ink is Ink.CLUE}
        assert {"village", "hall"} <= clues
    fair.click_node(VENUE)
    assert ANSWER in fair.words(page).partition("Answered by")[2]


def test_it_opens_whole_and_a_short_thread_as_text(demo):
    graph = demo.pane.graph
    assert is_whole(graph) and says(graph) < Says.SENTENCES
    demo.list.view.go_to(next(i for i, name in enumerate(demo.subjects()) if "Cover picture" in name))
    demo.settle()
    assert is_whole(graph) and says(graph) is Says.SENTENCES


def test_the_passage_pane_leaves_the_clicked_cell_in_view_and_as_large(demo):
    graph, last = demo.pane.graph, demo.pane.graph.row_count() - 1
    before, height = cells(graph), graph.height()
    QTest.mouseClick(graph, LEFT, pos=before[last].center())
    demo.until(lambda: graph.height() < height)
    assert demo.reading.fragment == last and graph.rect().contains(graph.row_area(last))
    assert graph.row_area(last).size() == before[last].size()
    demo.press("Esc")
    demo.until(lambda: cells(graph) == before)


def test_the_wheel_zooms_around_the_pointer_up_to_text_and_back(demo):
    graph = demo.pane.graph
    before = cells(graph)
    at, seen = before[20].center().toPointF(), {says(graph)}
    for _ in range(10):
        turn_wheel(graph, at, 1)
        assert graph.port_at(at).fragment == 20
        seen.add(says(graph))
    assert {Says.NAMES, Says.SENTENCES} < seen
    turn_wheel(graph, at, -20)
    assert cells(graph) == before


def test_the_zoom_outlives_a_new_analysis_but_not_the_conversation(demo):
    graph = demo.pane.graph
    turn_wheel(graph, QPointF(200, 200), 2)
    before = cells(graph)
    demo.press(">")
    assert cells(graph) == before
    demo.press("J", "K")
    assert is_whole(graph)


def test_a_very_long_thread_is_drawn_anew_when_the_wheel_rests(user):
    mails = (mail(f"Point {n} is mine.", id=f"m{n}", parent=f"m{n // 3}" if n else None) for n in range(210))
    graph = user.read(*mails).pane.graph
    user.until(lambda: len(user.reading.graph.posts) == 210)
    user.until(lambda: has_colour(graph, graph.rect(), appearance().colours.shared.topic(0)))
    assert is_whole(graph)
    before = graph.row_area(100)
    turn_wheel(graph, before.center().toPointF(), 3)
    user.until(lambda: graph.row_area(100).height() > before.height())
    assert graph.port_at(before.center().toPointF()).fragment == 100

    # A change of style while the wheel turns loses no step.
    closer = graph.row_area(100)
    turn_wheel(graph, closer.center().toPointF(), 20)
    user.reading.set_unread(frozenset({5}))
    user.until(lambda: says(graph) is Says.SENTENCES)
    assert graph.drawing.look.unread == {5}
    turn_wheel(graph, closer.center().toPointF(), -30)
    user.until(lambda: says(graph) is Says.INITIALS and is_whole(graph))


def test_a_pinch_zooms_and_two_fingers_pan(demo):
    graph = demo.pane.graph
    before, at = graph.row_area(0), QPointF(100, 100)
    turn_wheel(graph, at, 1, pixels=(7, 30), phase=Qt.ScrollPhase.ScrollUpdate)
    assert graph.row_area(0) == before.translated(7, 30)
    kind, device = Qt.NativeGestureType.ZoomNativeGesture, QPointingDevice.primaryPointingDevice()
    for _ in range(10):
        QApplication.sendEvent(graph, QNativeGestureEvent(kind, device, 2, at, at, at, 0.04, QPointF()))
    assert graph.row_area(0).height() > before.height()


def test_keys_zoom_in_the_graph_and_still_pin_in_the_text(demo):
    graph = demo.pane.graph
    demo.click_node("Callum, the school office")
    graph.setFocus()
    demo.press("+", "+", "+", "-")
    assert graph.step == 2 and not demo.reading.annotations.places
    assert graph.rect().contains(graph.row_area(demo.reading.fragment).center())
    demo.press("Home")
    assert is_whole(graph)
    demo.pane.text.full.setFocus()
    demo.press("+")
    demo.until(lambda: demo.reading.annotations.pinned)


def test_dragging_pans_chooses_nothing_and_paints_as_a_fresh_picture_would(demo):
    graph, by = demo.pane.graph, QPoint(-60, 90)
    turn_wheel(graph, QPointF(200, 200), 3)
    graph.grab()
    start = next(cell for cell in cells(graph) if graph.rect().adjusted(70, 0, 0, -100).contains(cell))
    before = cells(graph)
    drag(graph, start.center(), by)
    assert cells(graph) == [cell.translated(by) for cell in before] and demo.reading.sentence is None
    panned = graph.grab().toImage()
    demo.reading.restyled.emit()
    fresh = graph.grab().toImage()
    for image in panned, fresh:  # Qt begins a line's dashes anew where it enters the picture.
        with QPainter(image) as painter:
            for post in (post for post in demo.reading.graph.posts if post.recovered):
                painter.fillRect(graph.rect_of(Port(post.index)), Qt.GlobalColor.white)
    assert sum(abs(a - b) > 80 for a, b in zip(panned.constBits(), fresh.constBits(), strict=True)) < 100
    drag(graph, QPoint(5, 5), QPoint(9000, 9000))
    assert graph.rect().intersects(graph.picture_rect())


def test_pointing_at_a_cell_names_it_and_lights_its_exchange(demo):
    graph, model, accent = demo.pane.graph, demo.reading.graph, appearance().colours.accent
    fragment = demo.node("Callum, the school office")
    related = {fragment, *model.parents[fragment], *model.children[fragment]}
    QTest.mouseMove(graph, graph.row_area(fragment).center())
    assert "Ines Whitlock · 1" in caption(demo) and graph.look.words.sentence(fragment)[:30] in caption(demo)
    assert len(related) > 1 and all(has_colour(graph, graph.row_area(each), accent) for each in related)
    QTest.mouseMove(graph, QPoint(1, graph.height() - 2))
    assert "in the summary" in caption(demo)
    assert not any(has_colour(graph, cell, accent) for cell in cells(graph))


def test_pointing_at_a_name_lights_that_persons_messages(demo):
    graph, posts, accent = demo.pane.graph, demo.reading.graph.posts, appearance().colours.accent
    capsule = graph.rect_of(Port(0))
    QTest.mouseMove(graph, QPoint(capsule.left() + 5, capsule.center().y()))
    middles = [graph.rect_of(Port(post.index)).adjusted(6, 6, -6, -6) for post in posts]
    lit = [post for post, middle in enumerate(middles) if has_colour(graph, middle, accent)]
    assert (
        len(lit) > 1
        and set(lit) == {post.index for post in posts if post.author == posts[0].author} | demo.reading.new
    )


def test_search_hits_and_a_focus_light_their_cells(demo):
    graph = demo.pane.graph
    demo.search("hearing loop")
    hit = demo.node("hearing loop")
    demo.reading.select(None)
    assert has_colour(graph, graph.row_area(hit), FOUND) and not has_colour(graph, graph.row_area(0), FOUND)
    demo.click_node("hearing loop")
    before = cells(graph)[hit].size()
    demo.choose("focus-person")
    assert hit in graph.look.in_focus and 0 not in graph.look.in_focus and cells(graph)[hit].size() == before


def test_the_text_in_view_is_framed_and_a_zoomed_graph_keeps_up_with_it(demo):
    graph, text, ink = demo.pane.graph, demo.pane.text, appearance().colours.shared.text
    last = Port(len(demo.reading.graph.posts) - 1)

    def is_framed():
        area = graph.rect_of(last)
        return graph.grab().toImage().pixelColor(area.center().x() - 6, area.top() - 1) == QColor(ink)

    assert not is_framed()
    text.full.setFocus()
    demo.press("End")
    assert is_framed()
    demo.press("Home")
    turn_wheel(graph, QPointF(200, 20), 10)
    while not text.full.at_end():
        demo.press("PgDown")
        assert any(graph.rect().intersects(graph.rect_of(Port(post))) for post in text.posts_in_view())


def test_arrow_keys_walk_the_edges(fair):
    fair.press("F6", "F6")
    assert fair.pane.graph.hasFocus()
    fair.press("Down")
    assert fair.reading.fragment == fair.node(VENUE)
    fair.press("Down")
    assert fair.reading.fragment == fair.node(ANSWER) and ANSWER in fair.pane.graph.accessibleDescription()
    fair.press("Up", "Right")
    assert fair.reading.fragment == fair.node(VENUE) + 1
    fair.click_node(QUESTION)
    fair.press("Up")
    assert fair.reading.fragment in fair.reading.graph.parents[fair.node(QUESTION)]
    fair.press("Down")
    assert fair.reading.fragment == fair.node(QUESTION)


def test_a_screen_reader_gets_a_tree(fair):
    fair.click_node(ANSWER)
    tree, found = QAccessible.queryAccessibleInterface(fair.pane.graph), {}

    def visit(item, above):
        for number in range(item.childCount()):
            child = item.child(number)
            assert child.role() == QAccessible.Role.TreeItem and item.indexOfChild(child) == number
            assert child.parent().text(QAccessible.Text.Name) == above
            found[name := child.text(QAccessible.Text.Name)] = above, child.state().selected
            visit(child, name)

    visit(tree, "Fragment graph")
    assert tree.role() == QAccessible.Role.Tree and len(found) == len(fair.reading.graph.fragments)
    ((name, above),) = ((name, above) for name, (above, selected) in found.items() if selected)
    assert name.startswith("Ben Okafor") and ANSWER in name and VENUE in above


def test_a_short_note_has_no_slider_topics_graph_or_switch(user):
    pane = user.read(mail("The hall is booked. See you there.")).pane
    controls = (pane.header.slider, pane.legend, pane.graph, *pane.header.mode.buttons)
    assert not any(control.isVisible() for control in controls)
    user.press("F")
    user.push(pane.header.mode.buttons[0])
    assert pane.text.full.isVisible()
