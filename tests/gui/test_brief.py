from mailbuilder import mail
from PySide6.QtWidgets import QApplication

from fqgview import paths
from fqgview.present.pages.rows import Style
from fqgview.services.forgetting import forget, marks_at

LAPTOP = 1440, 900


def linked(view):
    """The brief's sentences, with where each stands in its row."""
    return [(row, spot) for row in view.rows if row.label is not None for spot in row.hotspots]


def test_a_long_thread_opens_with_its_whole_brief_in_view_in_both_modes(demo):
    demo.window.resize(*LAPTOP)
    demo.settle()
    for view, title in (demo.pane.text.full, "In brief"), (demo.pane.text.summary, "Summary"):
        in_view = [laid.row for _, _, laid in view.in_view]
        assert view.isVisible() and in_view[0].text == title
        assert {"Asked", "Said", "Ended"} <= {row.label for row in in_view}
        assert any(row.style is Style.END and row.post is None for row in in_view)
        demo.press("S")


def test_a_single_message_has_no_brief_and_no_graph(user):
    user.read(mail("The gate is open. Please shut it behind you."))
    assert not user.brief(user.pane.text.full) and not user.pane.graph.isVisible()
    user.press("G")
    assert user.pane.graph.isVisible()


def test_every_sentence_leads_to_its_place_and_back_returns(demo):
    demo.window.resize(*LAPTOP)
    demo.settle()
    text = demo.pane.text.full
    for row, spot in linked(text):
        demo.click(text, row.text[spot.start : spot.end], in_brief=True)
        assert demo.selected() in row.text and demo.selected() in demo.words(text, on_screen=True)
        demo.press("Alt+Left")
        assert text.in_view[0][2].row.text == "In brief" and demo.reading.sentence is None


def test_the_keyboard_walks_through_the_brief(demo):
    demo.press("F6", "Right", "Right", "Return")
    assert demo.reading.sentence == linked(demo.pane.text.full)[1][1].command.target


def test_a_key_leads_back_to_a_brief_that_is_out_of_view(demo):
    text = demo.pane.text
    text.scroll_to_post(10)
    demo.press("I")
    assert text.brief_in_view()
    demo.press("Alt+Left")
    assert text.top_post() == 10


def test_the_brief_follows_the_focus_and_so_does_copied_text(demo):
    text, last = demo.pane.text, len(demo.reading.graph.posts)
    whole = demo.brief(text.full)
    demo.reading.set_unread(frozenset(range(last - 5, last)))
    text.scroll_to_post(10)
    demo.press("C", "Ctrl+Shift+C")
    assert text.brief_in_view() and text.full.rows[0].text == "In brief: New since I last read"
    assert demo.brief(text.full) != whole
    assert linked(text.full)[-1][1].command.target in demo.reading.focus.sentences
    assert "In brief: New since I last read" in QApplication.clipboard().text()
    demo.press("Esc")
    assert demo.brief(text.full) == whole


def test_the_brief_leads_the_digest_and_the_list(demo):
    brief, graph = demo.brief(demo.pane.text.full), demo.reading.graph
    demo.until(lambda: demo.list.model.known[graph.id].best_sentence)
    assert demo.list.model.known[graph.id].best_sentence[:40] in brief.partition("Ended")[2]
    demo.press("D")
    demo.until(lambda: brief in demo.brief(demo.digest.view))
    row, spot = linked(demo.digest.view)[0]
    demo.click(demo.digest.view, row.text[spot.start : spot.end], in_brief=True)
    assert demo.pane.isVisible() and demo.selected() in row.text


def test_the_reading_position_survives_leaving_and_a_restart_until_the_folder_is_forgotten(demo):
    def reopened():
        demo.start(paths.resource("demo")).search("subject:parking")
        return demo.pane.text

    demo.choose("toggle-read")
    demo.pane.text.scroll_to_post(12)
    demo.pane.text.full.scroll_by(70)
    position = demo.pane.text.position()
    demo.press("J", "K")
    assert demo.pane.text.position() == position
    assert reopened().position() == position
    stored = (paths.data_folder() / "reading.sqlite").read_bytes()
    assert not any(sentence.text[:20].encode() in stored for sentence in demo.reading.graph.sentences)
    demo.quit()
    demo.workers.stop()
    forget(opened := (paths.resource("demo"),), marks_at(opened))
    assert reopened().brief_in_view()


def test_a_conversation_left_at_its_brief_opens_there(demo):
    demo.pane.text.scroll_to_post(12)
    demo.press("J", "K", "I", "J", "K")
    assert demo.pane.text.brief_in_view()
