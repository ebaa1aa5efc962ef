"""Questions, nearest matches and attachments, from the search field."""

from filebuilder import pdf, with_files
from mailbuilder import mail

from fqgview.services.searching import NEAREST

ASKED = "Why are we giving up the hall?"
MAILS = [
    mail(f"Rehearsals are on Tuesdays. {ASKED}", subject="Our room", id="1@x", date=1),
    mail(
        f"> {ASKED}\n\nIts rent doubles in May, sadly.",
        subject="Re: Our room",
        sender="Bo Ek <bo@example.org>",
        parent="1@x",
        date=2,
    ),
    mail("The hall has new chairs.", subject="Chairs", date=3),
    with_files("Here it is.", {"survey.pdf": pdf("There is asbestos upstairs.")}, subject="Report", date=4),
]


def previews(user):
    model = user.list.model
    return [model.preview(model.known[id]) for id in model.ids if id in model.snippets and id in model.known]


def test_a_question_lists_the_best_passage_with_its_answer_and_opens_there(user):
    user.read(*MAILS).search("why did we give the hall away?")
    user.until(lambda: len(previews(user)) == 2)
    assert previews(user)[0] == f"{ASKED}\n↳ Bo Ek: Its rent doubles in May, sadly."
    user.until(lambda: user.reading.graph.subject == "Our room" and user.reading.sentence is not None)
    assert user.reading.graph.sentences[user.reading.sentence].text == ASKED


def test_words_that_find_nothing_list_the_nearest_matches_and_say_so(user):
    user.read(*MAILS).search("hall rent radon")
    assert len(user.list.model.ids) == 2 and NEAREST in user.list.notes.text()


def test_an_attachment_is_listed_once_the_background_has_read_it(user):
    user.read(*MAILS).search("asbestos")
    user.until(lambda: previews(user) == ["survey.pdf: There is asbestos upstairs."])
    assert not user.list.notes.isVisible()


def test_the_field_has_the_lists_width_and_holds_its_menu(user):
    pane = user.read(*MAILS).list
    assert pane.search.width() >= pane.width() - 24
    assert pane.search.filters.isVisible() and pane.search.rect().contains(pane.search.filters.geometry())
