import pytest
from mailbuilder import mail
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from springfair import BEN, HIDDEN, VENUE

from fqgview.gui.mailbox.model import people, size


def order(user, name):
    orders = user.list.search.filters.menu().actions()[0].menu()
    next(action for action in orders.actions() if action.text() == name).trigger()
    user.settle()


def test_the_list_sorts_and_filters_by_folder(fair, qtmodeltester):
    qtmodeltester.check(fair.list.model)
    assert fair.subjects() == ["Spring fair", "Water butts", "Seed potatoes"]
    order(fair, "Oldest first")
    assert fair.subjects() == ["Seed potatoes", "Water butts", "Spring fair"]
    for name in ("Most messages", "Most people"):
        order(fair, name)
        assert fair.subjects()[0] == "Spring fair"
    fair.list.folders.showPopup()
    tree = fair.list.folders.tree
    (item,) = tree.findItems("Archive", Qt.MatchFlag.MatchRecursive)
    QTest.mouseClick(tree.viewport(), Qt.MouseButton.LeftButton, pos=tree.visualItemRect(item).center())
    fair.settle()
    assert not tree.isVisible() and fair.list.folders.currentText() == "Archive"
    assert sorted(fair.subjects()) == ["Seed potatoes", "Water butts"]


def test_rows_gain_their_best_sentence_and_recovered_count(fair):
    fair.until(lambda: all(row.best_sentence for row in fair.listed()))
    assert size(fair.listed()[0]) == "3 messages, 1 recovered"
    assert fair.listed()[1].best_sentence.startswith(("The water butts", "A plumber"))


def test_only_rows_near_the_view_are_fetched(user):
    user.read(*(mail(f"Notice number {n}.", subject=f"Notice {n}", id=f"{n}@example.org") for n in range(80)))
    model = user.list.model
    assert len(model.ids) == 80 and len(model.known) < 30
    user.list.view.scrollToBottom()
    user.until(lambda: model.row_at(79))


def test_search_lands_where_the_words_were_written(fair):
    fair.search("plumber")
    assert fair.subjects() == ["Water butts"] and "plumber" in fair.selected()
    fair.search('"spring fair in the village"')
    assert fair.selected() == VENUE
    fair.search("charities")
    assert fair.selected() == HIDDEN
    fair.search('"(')
    assert not fair.window.notice.isVisible()
    fair.search("zeppelin")
    assert fair.content.placeholder.text() == "No conversation matches."
    fair.press("Esc")
    fair.until(lambda: len(fair.subjects()) == 3 and fair.pane.isVisible())


def test_search_finds_the_author_of_a_recovered_message(fair):
    fair.search("has:recovered from:patel")
    fair.until(lambda: not fair.catalogue.undecided)
    assert fair.subjects() == ["Spring fair"]


def test_the_filter_menu_types_the_keywords(fair):
    choices = {
        action.text().partition("\t")[0]: action for action in fair.list.search.filters.menu().actions()
    }
    choices["Known only from quotes"].trigger()
    choices["Written by"].trigger()
    assert fair.list.search.text() == "has:recovered from:" and fair.list.search.hasFocus()
    fair.until(lambda: fair.subjects() == ["Spring fair"])


def test_a_search_is_saved_across_a_restart_and_removed(fair):
    def choose(text):
        menu = fair.list.search.filters.menu()
        menu.aboutToShow.emit()
        next(action for action in menu.actions() if action.text() == text).trigger()

    fair.search("plumber OR potatoes")
    choose("Save this search")
    fair.until(lambda: fair.list.search.saved)
    fair.start(fair.folder)
    fair.until(lambda: fair.list.search.saved)
    choose("plumber OR potatoes")
    fair.until(lambda: fair.subjects() == ["Water butts", "Seed potatoes"])
    choose("Remove this saved search")
    fair.until(lambda: not fair.list.search.saved)
    with pytest.raises(StopIteration):
        choose("plumber OR potatoes")


@pytest.mark.parametrize("is_linked", [False, True], ids=["watched", "polled"])
def test_new_mail_is_listed_by_the_watcher_or_else_by_polling(user, tmp_path, is_linked):
    user.deliver(mail("One.", subject="First", date=9), into="../elsewhere" if is_linked else "Inbox")
    if is_linked:
        (user.folder / "Inbox").symlink_to(tmp_path / "elsewhere")
    user.start(user.folder).until(lambda: user.indexing.watcher.is_complete != is_linked)
    user.deliver(mail("Two.", subject="Second", date=10))
    user.until(lambda: user.subjects() == ["Second", "First"])


def test_a_folder_that_goes_missing_is_reported_and_watched_again_on_its_return(fair):
    fair.folder.rename(away := fair.folder.with_name("away"))
    fair.until(fair.list.problems.isVisible)
    assert len(fair.subjects()) == 3
    away.rename(fair.folder)
    fair.until(lambda: fair.indexing.watcher.is_complete and not fair.list.problems.isVisible())
    fair.deliver(mail("Two.", subject="Second"))
    fair.until(lambda: "Second" in fair.subjects())


def test_what_a_search_leaves_out_is_said(fair):
    fair.search("after:someday plumber")
    assert fair.list.notes.isVisible() and "after:someday is not a date" in fair.list.notes.text()
    assert fair.subjects() == ["Water butts"]


def test_rows_show_what_the_search_found(fair):
    for query, found in (("shed", "Who has the key"), ("has:recovered", f"Dev Patel (as quoted): {HIDDEN}")):
        fair.search(query)
        fair.until(lambda found=found: any(found in fair.list.model.preview(row) for row in fair.listed()))
    fair.press("Esc")
    fair.until(lambda: len(fair.listed()) == 3)
    assert fair.list.model.preview(fair.listed()[0]) == fair.listed()[0].best_sentence


def test_a_search_for_the_subject_opens_the_thread_at_its_start(user):
    user.read(mail("Good morning.\n\nThe gate is rusty.", subject="Garden gate")).search("garden gate")
    assert user.reading.sentence is None
    user.press("F3")
    assert user.selected() == "The gate is rusty."


def test_names_with_commas_stay_apart(user):
    first = mail("Is it open?", sender='"Renner, Ada" <ada@example.org>', id="1@example.org", date=9)
    user.read(first, mail("It is.", sender=BEN, subject="Re: Plans", parent="1@example.org", date=10))
    assert people(user.listed()[0]) == "Renner, Ada; Ben Okafor"


def test_moving_quickly_shows_only_the_last_conversation(fair):
    shown = []
    fair.reading.opened.connect(lambda: shown.append(fair.reading.graph.subject))
    for row in (1, 0, 1, 2):
        fair.list.view.selectRow(row)
    fair.settle()
    assert shown == ["Seed potatoes"]


def test_deleted_mail_leaves_the_open_window(fair):
    fair.press("J")
    (fair.folder / "Archive" / "0000.eml").unlink()
    fair.until(lambda: fair.subjects() == ["Spring fair", "Seed potatoes"])
    fair.until(lambda: not (fair.pane.isVisible() and fair.reading.graph.subject == "Water butts"))


def test_the_digest_follows_slider_and_search_and_leads_to_the_place(fair):
    fair.press("D")
    view = fair.digest.view
    fair.until(lambda: "Seed potatoes" in fair.words(view))
    short = len(view.rows)
    fair.lengthen_fully()
    assert len(view.rows) > short
    fair.click(view, "A plumber comes")
    assert fair.selected() == "A plumber comes on Friday."
    fair.press("Alt+Left")
    fair.search("potatoes")
    fair.until(lambda: "Bring your own bag" in fair.words(view))
    assert view.isVisible() and "Spring fair" not in fair.words(view)
