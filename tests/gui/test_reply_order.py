import pytest
from mailbuilder import mail
from PySide6.QtTest import QTest
from springfair import BEN, CLEO

from fqgview.present.pages.rows import Style

ROOT, BUS, TRAIN, FARE = range(4)


@pytest.fixture
def trip(user):
    """Two answers to a question, and a late reply to the first of them."""
    return user.read(
        mail("How shall we get to the coast?", id="a", date=1),
        mail("The bus leaves every hour.", sender=BEN, id="b", parent="a", date=2),
        mail("A train is much quicker.", sender=CLEO, id="c", parent="a", date=3),
        mail("Its fare has doubled.", id="d", parent="b", date=4),
    )


def cards(view):
    return [row.post for row in view.rows if row.style is Style.AUTHOR]


def test_replies_stand_under_what_they_answer_and_the_choice_is_kept(trip):
    text = trip.pane.text
    assert cards(text.full) == [ROOT, BUS, TRAIN, FARE]
    trip.press("R")
    assert cards(text.full) == [ROOT, BUS, FARE, TRAIN]
    root, bus, fare, train = (
        text.full.typeset(r).card_left for r in text.full.rows if r.style is Style.AUTHOR
    )
    assert root < bus == fare == train
    trip.click(text.full, "The bus")
    trip.press("N")
    assert trip.selected() == "Its fare has doubled."
    assert cards(trip.start(trip.folder).pane.text.full) == [ROOT, BUS, FARE, TRAIN]


def test_a_branch_folds_and_unfolds(trip):
    text = trip.pane.text.full
    trip.press("R")
    trip.click(text, "1 reply")
    assert cards(text) == [ROOT, BUS, TRAIN] and trip.reading.folded == {BUS}
    trip.press("R")
    assert cards(text) == [ROOT, BUS, TRAIN] and "1 reply by Ada Renner" in trip.words(text)
    trip.click(text, "1 reply")
    assert cards(text) == [ROOT, BUS, TRAIN, FARE] and not trip.reading.folded


def test_folded_text_comes_back_when_it_is_gone_to_or_sought(trip):
    text = trip.pane.text.full
    trip.press("Z")
    assert cards(text) == [ROOT]
    trip.pane.go_to_post(FARE)
    assert "doubled" in trip.words(text, on_screen=True)
    trip.reading.set_folded(BUS, True)
    trip.press("Ctrl+F")
    QTest.keyClicks(trip.pane.finder.field, "doubled")
    trip.until(lambda: text.selection.text(text.rows) == "doubled")


def test_a_fold_outlives_new_mail_and_tells_of_it(trip):
    trip.press("M")
    trip.reading.set_folded(BUS, True)
    trip.deliver(mail("Children ride free.", sender=CLEO, parent="d", date=5))
    trip.until(lambda: "2 replies by Ada Renner, Cleo Marsh 1 new" in trip.words(trip.pane.text.full))


def test_the_graph_takes_the_whole_window_and_gives_it_back(trip):
    pane = trip.pane
    trip.press("F")
    trip.until(lambda: pane.graph.width() == trip.window.width())
    assert pane.graph.hasFocus() and pane.header.slider.isVisible()
    trip.click_node("How shall we")
    assert pane.passage.isVisible() and not pane.text.isVisible()
    trip.until(lambda: pane.passage.x() >= pane.graph.width() > 0)
    trip.press("Esc", "Esc")
    assert pane.text.full.hasFocus() and trip.list.isVisible()


def test_the_passage_pane_opens_only_on_request(trip):
    passage = trip.pane.passage
    trip.click(trip.pane.text.full, "A train")
    trip.press("P", "N")
    assert not passage.isVisible()
    trip.press("E")
    assert "How shall we" in trip.words(passage.page)
    trip.until(lambda: passage.page.height() > 150)
    trip.click(trip.pane.text.full, "Its fare")
    assert "The bus" in trip.words(passage.page) and "How shall we" not in trip.words(passage.page)
    trip.push(passage.close_button)
    assert not passage.isVisible() and trip.selected() == "Its fare has doubled."
