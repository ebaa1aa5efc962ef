from mailbuilder import mail
from PySide6.QtCore import QDate
from PySide6.QtWidgets import QDateEdit
from springfair import BEN, BUDGET, QUESTION, VENUE

NEWS = ["The caretaker has the key to the shed.", "He is at the hall every morning."]


def reply(number):
    return mail(
        f"> {QUESTION}\n\n{NEWS[number]}",
        sender=BEN,
        subject="Re: Spring fair",
        id=f"late{number}@example.org",
        parent="fair4@example.org",
        date=f"Fri, 07 Mar 2025 1{number}:00:00 +0000",
    )


def unread(user):
    return [len(row.unread_keys) for row in user.listed()]


def test_only_what_the_user_turns_to_is_marked_read_and_the_mail_is_untouched(fair):
    files = {file: file.read_bytes() for file in fair.folder.rglob("*.eml")}
    assert unread(fair) == [3, 1, 1]
    fair.press("J")
    fair.until(lambda: unread(fair) == [3, 0, 1])
    assert unread(fair.start(fair.folder)) == [3, 0, 1]
    fair.press("J", "M")
    fair.until(lambda: unread(fair) == [3, 1, 1])
    assert {file: file.read_bytes() for file in fair.folder.rglob("*") if file.is_file()} == files


def test_replies_that_arrive_are_marked_and_summarised_with_their_context(fair):
    fair.press("M")
    fair.click(fair.pane.text.full, VENUE)
    position = fair.pane.text.position()
    fair.deliver(reply(0), reply(1))
    fair.until(lambda: len(fair.reading.new) == 2)
    assert fair.selected() == VENUE and fair.pane.text.position() == position
    assert fair.pane.focus_bar.label.text().startswith("2 new messages")
    assert "· new" in fair.node_name(NEWS[0])
    assert "· new" not in fair.node_name(VENUE)
    fair.until(lambda: unread(fair)[0] == 2)
    fair.push(fair.pane.focus_bar.catch_up)
    fair.press("N")
    assert "new" in {laid.badge for _, _, laid in fair.pane.text.full.in_view}
    fair.lengthen_fully()
    assert fair.summary() == NEWS
    fair.press("S")
    shown = "\n".join(row.text for row in fair.pane.text.summary.rows)
    assert f"Cleo Marsh: {QUESTION}\nBen Okafor: {NEWS[0]}" in shown
    fair.until(lambda: unread(fair)[0] == 0)


def test_one_key_goes_to_the_next_unread_across_conversations(fair):
    fair.press("M", "J", "J")
    fair.until(lambda: unread(fair)[2] == 0)
    fair.deliver(reply(0), reply(1))
    fair.until(lambda: unread(fair)[0] == 2)
    fair.press("U")
    assert fair.selected() == NEWS[0]
    fair.press("U")
    assert fair.reading.graph.subject == "Spring fair" and "no more unread" in fair.status.label.text()
    fair.press("J", "K", "M")
    fair.pane.text.scroll_to_post(0)
    fair.press("U")
    assert fair.reading.graph.subject == "Spring fair" and fair.pane.current_post() > 0


def test_space_reads_on_into_the_next_unread_conversation(fair):
    while fair.reading.graph.subject == "Spring fair":
        fair.press("Space")
    assert fair.reading.graph.subject == "Water butts"
    fair.press("Space", "Space")
    assert "no more unread" in fair.status.label.text() and fair.window.notice.isHidden()


def test_marking_all_as_read(fair):
    fair.choose("all-read")
    fair.dismiss()
    fair.until(lambda: unread(fair) == [0, 0, 0])


def test_since_a_date(fair):
    fair.choose("focus-since")
    fair.dialog().findChild(QDateEdit).setDate(QDate(2025, 3, 5))
    fair.dismiss()
    fair.lengthen_fully()
    assert fair.summary() == ["I will ask the printer about the discount today.", QUESTION]
    assert "· new" in fair.node_name(QUESTION)


def test_focus_on_a_person_or_a_branch(fair):
    fair.lengthen_fully()
    everything = fair.summary()
    fair.click(fair.pane.text.full, "That budget")
    fair.press("A")
    assert {
        fair.reading.graph.post_of(fair.reading.graph.sentences[i]).author.name
        for i in fair.reading.summary.order
    } == {"Ben Okafor"}
    assert fair.pane.header.slider.label.text().endswith("3 of 3 sentences")
    fair.press("B")
    assert BUDGET in fair.summary() and "That budget is generous for posters." in fair.summary()
    assert VENUE not in fair.summary()
    fair.press("Esc")
    assert fair.summary() == everything
