"""The user's marks on real conversations: what finds them, and what they survive."""

import shutil
import sys

import pytest
from mailbuilder import mail, write
from springfair import BEN, FAIR, HIDDEN, OTHERS, QUESTION, VENUE

from fqgview import api
from fqgview.analysis.length import word_counts
from fqgview.cli import main
from fqgview.library.library import Library
from fqgview.paths import resource
from fqgview.present.brief import outline
from fqgview.present.pages.digest import DigestEntry
from fqgview.present.summary import LONGEST, Summary, without_dropped
from fqgview.services import analysing, forgetting, listing, marking
from fqgview.services.cache import CachedConversation
from fqgview.services.notes import listed_marks
from fqgview.userdata import backup, store
from fqgview.userdata.annotations import UNMARKED, Annotations
from fqgview.userdata.database import store_path
from fqgview.userdata.model import MarkKind

ALL = ["Seed potatoes", "Water butts", "Spring fair"]


@pytest.fixture
def paths(tmp_path):
    files = {"Old/1.eml": FAIR[0], "New/2.eml": FAIR[1], "New/3.eml": FAIR[2]}
    return (write(tmp_path / "mail", files | {f"Other/{n}.eml": data for n, data in enumerate(OTHERS)}),)


def conversations(paths, query=""):
    with api.open_mail(*paths) as opened:
        return list(opened.conversations(query))


def found(paths, query=""):
    return [each.messages[0].subject.removeprefix("Re: ") for each in conversations(paths, query)]


def ids(paths, query=""):
    return [conversation.id for conversation in conversations(paths, query)]


def marked(paths, query="subject:fair"):
    (conversation,) = conversations(paths, query)
    with Library(paths) as library:
        cached = CachedConversation.read(library, conversation.id)
    analysis, annotations = analysing.with_marks(cached, api.Options())
    return analysis.graph, annotations


def number(graph, text):
    return next(sentence.index for sentence in graph.sentences if sentence.text == text)


def write_note(paths, sentence, note, query="subject:fair"):
    graph, annotations = marked(paths, query)
    marking.perform(paths, "", annotations.noting(graph, paths, number(graph, sentence), note))


def notes(paths, query="subject:fair"):
    graph, annotations = marked(paths, query)
    return {graph.sentences[sentence].text: note for sentence, note in annotations.notes.items()}


def mark_everything(paths):
    fair = ids(paths, "subject:fair")
    marking.toggle_star(paths, fair)
    marking.toggle_mute(paths, fair)
    marking.retag(paths, fair, [], ["Fête 2025"])
    write_note(paths, VENUE, "Ask about heating")


EVERY_MARK = 'is:starred is:muted tag:"fête 2025" has:note has:pin'


def test_export_finds_each_kind_of_mark(paths, export):
    mark_everything(paths)
    for query in "is:starred", "is:muted", 'tag:"FÊTE 2025"', "has:note":
        assert [each["subject"] for each in export(*paths, "--query", query)] == ["Spring fair"]
        assert found(paths, f"-{query}") == ALL[:2]
    assert found(paths, "tag:other") == []


def test_marks_survive_a_rebuilt_index_a_moved_folder_and_new_mail(paths, home):
    mark_everything(paths)
    shutil.rmtree(home / "cache")
    moved = (paths[0].rename(paths[0].with_name("moved")),)
    write(
        moved[0],
        {"late.eml": mail("I have it.", sender=BEN, subject="Re: Spring fair", parent="fair4@example.org")},
    )
    assert found(moved, EVERY_MARK) == ["Spring fair"] and notes(moved) == {VENUE: "Ask about heating"}


def test_marks_are_found_without_the_first_message_and_a_note_moves_to_its_quote(paths):
    mark_everything(paths)
    later = (paths[0] / "New",)
    assert found(later, EVERY_MARK) == ["Spring fair"] and notes(later) == {VENUE: "Ask about heating"}


LATE = {"Late/5.eml": mail("I have it.", sender=BEN, subject="Re: Spring fair", parent="fair4@example.org")}


def test_marks_are_found_by_replies_that_came_later(paths):
    mark_everything(paths)
    write(paths[0], LATE)
    conversations(paths)
    assert found((paths[0] / "Late",), 'is:starred is:muted tag:"fête 2025"') == ["Spring fair"]


def test_a_star_is_undone_though_a_reply_came_meanwhile(paths):
    done = marking.toggle_star(paths, ids(paths, "subject:fair"))
    write(paths[0], LATE)
    assert found(paths, "is:starred") == ["Spring fair"]
    store.apply(done.undo)
    assert found(paths, "is:starred") == []


def test_a_saved_search_is_in_the_saved_file_and_is_asked_about_before_it_is_forgotten(paths, tmp_path):
    conversations(paths)
    done = marking.toggle_saved_search(paths, "hall OR rent")
    backup.save_marks(tmp_path / "marks.json")
    store.apply(done.undo)
    assert listing.contents(paths).saved_searches == []
    marking.load(paths, tmp_path / "marks.json")
    assert listing.contents(paths).saved_searches == ["hall OR rent"]
    assert forgetting.losses(forgetting.marks_at(paths)) == "1 saved search"


def test_a_mark_that_is_taken_off_does_not_return_with_another_folder(paths):
    mark_everything(paths)
    later = (paths[0] / "New",)
    marking.toggle_mute(later, ids(later))
    assert found(paths, "is:muted") == []


def test_a_note_on_a_recovered_message_moves_to_the_original_when_that_arrives(paths):
    write_note(paths, HIDDEN, "Who said so?")
    original = mail(
        HIDDEN,
        sender="Dev Patel <dev@example.org>",
        subject="Re: Spring fair",
        id="fair3@example.org",
        date=11,
    )
    write(paths[0], {"found.eml": original})
    assert notes(paths) == {HIDDEN: "Who said so?"} and not any(p.recovered for p in marked(paths)[0].posts)


def test_a_note_whose_words_have_gone_is_still_shown(paths):
    write_note(paths, QUESTION, "The caretaker")
    write(paths[0], {"New/3.eml": FAIR[2].replace(QUESTION.encode(), b"")})
    assert marked(paths)[1].stray_notes == ("The caretaker",)


def test_a_note_outlives_a_change_to_the_body_of_a_message_with_no_id(tmp_path):
    paths = (write(tmp_path, {"1.eml": mail(f"{VENUE} One.", date=9)}),)
    write_note(paths, VENUE, "Kept", "")
    write(tmp_path, {"1.eml": mail(f"Decoded better. {VENUE} One.", date=9)})
    assert notes(paths, "") == {VENUE: "Kept"}


ORIGINAL = mail(f"{VENUE} {QUESTION}", subject="Spring fair", id="1@example.org", date=9)


def quoting(with_headers):
    body = f"On Mon, 3 Mar 2025 at 09:00, Ada Renner wrote:\n> {VENUE} {QUESTION}\n\nI will find out."
    parent = "1@example.org" if with_headers else None
    return mail(body, sender=BEN, subject="Re: Spring fair", id="2@example.org", parent=parent, date=10)


@pytest.mark.parametrize("seen_together", [False, True])
@pytest.mark.parametrize("with_headers", [False, True])
@pytest.mark.parametrize("step", [1, -1], ids=["the original goes", "the quoting reply goes"])
def test_marks_pass_between_a_message_and_its_quote(tmp_path, export, step, with_headers, seen_together):
    first, second = [ORIGINAL, quoting(with_headers)][::step]
    paths = (write(tmp_path, {"first.eml": first}),)
    write_note(paths, VENUE, "Ask about heating")
    graph, annotations = marked(paths)
    marking.perform(paths, "", annotations.placing(graph, paths, number(graph, QUESTION), MarkKind.DROP))
    write(tmp_path, {"second.eml": second})
    if seen_together:
        conversations(paths)
    (tmp_path / "first.eml").unlink()
    (line,) = export(*paths, "--query", "has:note")
    assert {s["text"]: s["note"] for s in line["sentences"] if s["note"]} == {VENUE: "Ask about heating"}
    assert [s["text"] for s in line["sentences"] if s["dropped"]] == [QUESTION]


def test_a_note_whose_mail_has_all_gone_is_listed(paths, export):
    write_note(paths, "A plumber comes on Friday.", "Pay him in cash", "subject:water")
    assert [each.sentence for each in listed_marks(paths)] == ["A plumber comes on Friday."]
    (paths[0] / "Other/0.eml").unlink()
    assert export(*paths, "--query", "has:note") == [] and "Pay him in cash" in export.errors
    for opened in paths, ():
        assert [(each.mark.value, each.sentence) for each in listed_marks(opened)] == [
            ("Pay him in cash", "")
        ]


def reply_to(name, subject):
    fields = {"id": f"re-{name}@example.org", "parent": f"{name}@example.org", "date": 20}
    return {f"re-{name}.eml": mail(f"So much for the {name}.", subject=f"Re: {subject}", **fields)}


def test_a_reply_to_a_joined_thread_does_not_give_it_the_marks_of_the_other(paths):
    marking.toggle_mute(paths, seed := ids(paths, "subject:seed"))
    marking.retag(paths, seed, [], ["shop"])
    joined = marking.join(paths, ids(paths)[:2])
    write(paths[0], reply_to("water", "Water butts") | reply_to("seed", "Seed potatoes"))
    assert [len(each.messages) for each in conversations(paths, "is:muted tag:shop")] == [4]
    marking.perform(paths, "", joined.undo)
    (paths[0] / "Other/1.eml").unlink()
    assert found(paths, "is:muted") == found(paths, "tag:shop") == ["Seed potatoes"]


@pytest.mark.parametrize("seen_together", [False, True])
def test_a_join_outlasts_the_joined_messages(paths, seen_together):
    conversations(paths)
    marking.join(paths, ids(paths)[:2])
    write(paths[0], reply_to("water", "Water butts") | reply_to("seed", "Seed potatoes"))
    if seen_together:
        conversations(paths)
    shutil.rmtree(paths[0] / "Other")
    assert sorted(len(each.messages) for each in conversations(paths)) == [2, 3]


def test_two_windows_that_edit_one_note_keep_both_texts(paths):
    write_note(paths, VENUE, "First")
    graph, in_both = marked(paths)
    for text in "From one window", "From the other":
        store.apply(in_both.noting(graph, paths, number(graph, VENUE), text))
    assert notes(paths) == {VENUE: "From one window\n\nFrom the other"}


def test_joined_threads_have_the_marks_of_both_and_undo_gives_each_its_own_back(paths, home):
    for subject in "seed", "water":
        marking.retag(paths, ids(paths, f"subject:{subject}"), [], [subject])
    joined = marking.join(paths, ids(paths)[:2])
    shutil.rmtree(home / "cache")
    assert [len(each.messages) for each in conversations(paths, "tag:seed tag:water")] == [2]
    marking.perform(paths, "", joined.undo)
    assert [found(paths, f"tag:{tag}") for tag in ("seed", "water")] == [["Seed potatoes"], ["Water butts"]]


def test_both_parts_of_a_split_thread_keep_a_tag_until_each_loses_it(paths):
    (fair,) = conversations(paths, "subject:fair")
    marking.retag(paths, [fair.id], [], ["fair"])
    marking.split(paths, [fair.messages[-1].key])
    first, second = ids(paths, "tag:fair")
    marking.retag(paths, [second], ["fair"], [])
    assert ids(paths, "tag:fair") == [first]


def test_tags_of_many_conversations_change_only_where_they_were_edited(paths):
    marking.retag(paths, ids(paths)[:1], [], ["own"])
    marking.retag(paths, every := ids(paths), [], ["shared"])
    assert marking.common_tags(paths, every) == (["shared"], ["own", "shared"])
    marking.retag(paths, every, ["shared"], ["new"])
    assert [row.tags for row in listing.rows(paths, every)] == [("new", "own"), ("new",), ("new",)]


@pytest.fixture
def reflag(tmp_path):
    """Gives the one message of a Maildir other flags, as a mail client would."""
    folder = write(tmp_path / "Maildir", {"cur/1:2,": OTHERS[0]})
    (folder / "new").mkdir()

    def rename(flags):
        next((folder / "cur").iterdir()).rename(folder / f"cur/1:2,{flags}")
        return (folder,)

    return rename


needs_colons = pytest.mark.skipif(sys.platform == "win32", reason="A Maildir's file names have colons")


@needs_colons
def test_marking_unread_in_the_mail_client_takes_effect(reflag):
    paths = reflag("")
    marking.set_read(paths, ids(paths))
    assert [bool(found(reflag(flags), "is:unread")) for flags in ("", "S", "", "S")] == [
        False,
        False,
        True,
        False,
    ]
    marking.set_read(paths, ids(paths))
    assert found(paths, "is:unread")
    marking.set_read(paths, ids(paths))
    assert found(reflag(""), "is:unread")


@needs_colons
@pytest.mark.parametrize("opened_before", [False, True])
def test_marking_unread_in_the_client_is_seen_after_other_folders_were_open(reflag, tmp_path, opened_before):
    alone = reflag("")
    with_archive = (*alone, write(tmp_path / "archive", {"1.eml": OTHERS[0]}))
    marking.set_read(alone, ids(alone))
    reflag("S")
    for paths in [alone] * opened_before + [with_archive]:
        assert not found(paths, "is:unread")
    assert found(reflag(""), "is:unread") and found(with_archive, "is:unread")


@needs_colons
def test_a_copy_with_no_flags_does_not_undo_a_read_mark(reflag, tmp_path):
    archive = (write(tmp_path / "archive", {"1.eml": OTHERS[0]}),)
    marking.set_read(archive, ids(archive))
    assert not found(reflag("S"), "is:unread") and not found(archive, "is:unread")


@needs_colons
def test_the_clients_star_can_be_taken_off_until_the_client_sets_it_again(reflag):
    paths = reflag("F")
    marking.toggle_star(paths, ids(paths, "is:starred"))
    assert [bool(found(reflag(flags), "is:starred")) for flags in ("F", "", "F")] == [False, False, True]


def test_bulk_and_automatic_mail_is_hidden_unless_it_is_asked_for(paths):
    write(paths[0], {
        "news.eml": mail("Buy seeds.", subject="Offers", headers={"Precedence": "bulk"}),
        "away.eml": mail("I am away.", subject="Away", headers={"Auto-Submitted": "auto-replied"}),
    })  # fmt: skip
    assert found(paths, listing.Filter(hides_bulk=True).full_query) == ALL
    assert sorted(found(paths, listing.Filter("is:bulk", hides_bulk=True).full_query)) == ["Away", "Offers"]


def test_forgetting_asks_about_notes_and_spares_those_on_other_mail(paths, capfd):
    write_note(paths, QUESTION, "quincewood")
    write_note(paths, "A plumber comes on Friday.", "Spared", "subject:water")
    folder = paths[0] / "New"
    assert forgetting.losses(forgetting.marks_at((folder,))) == "1 note"
    assert main(["forget", str(folder)]) != 0 and "1 note of yours" in capfd.readouterr().err
    with Library(paths) as library:
        assert library.search("shed") and b"quincewood" in store_path().read_bytes()
    assert main(["forget", "--yes", str(folder)]) == 0
    assert b"quincewood" not in store_path().read_bytes()
    assert [mark.value for mark in store.marks_of(MarkKind.NOTE)] == ["Spared"]


@pytest.mark.parametrize("index_is_lost", [False, True])
def test_forgetting_spares_an_unplugged_folder_that_shares_mail(tmp_path, home, index_is_lost):
    stick = (write(tmp_path / "stick", {"1.eml": FAIR[0], "2.eml": OTHERS[0]}),)
    laptop = (write(tmp_path / "laptop", {"1.eml": FAIR[0], "3.eml": OTHERS[1]}),)
    write_note(stick, VENUE, "On shared mail")
    write_note(stick, "A plumber comes on Friday.", "On its own mail", "subject:water")
    if index_is_lost:
        shutil.rmtree(home / "cache")
    write_note(laptop, "Bring your own bag to collect them.", "To be erased", "subject:seed")
    stick[0].rename(tmp_path / "unplugged")
    assert main(["forget", "--yes", str(laptop[0])]) == 0
    assert [mark.value for mark in store.marks_of(MarkKind.NOTE)] == ["On shared mail", "On its own mail"]
    with Library(stick) as library:
        assert len(library.search()) == (0 if index_is_lost else 2)


def test_forgetting_leaves_not_even_the_name_of_the_folder(paths):
    mark_everything(paths)
    assert main(["forget", "--yes", str(paths[0])]) == 0
    assert store.marks_of(MarkKind.STAR) and paths[0].parent.name.encode() not in store_path().read_bytes()


@pytest.mark.parametrize(
    "spoil",
    [lambda data: b"rubbish" * 99, lambda data: data[:63] + b"\x09" + data[64:]],
    ids=["damaged", "newer"],
)
def test_a_store_that_cannot_be_read_stops_no_export_and_is_kept(paths, export, home, spoil):
    mark_everything(paths)
    store_path().write_bytes(spoiled := spoil(store_path().read_bytes()))
    assert len(export(*paths)) == 3
    assert spoiled in [file.read_bytes() for file in (home / "data").glob("*.sqlite")]


@pytest.fixture
def long_thread():
    return api.analyse(max(conversations([resource("demo")]), key=lambda each: len(each.messages)))


def test_a_pin_adds_to_the_summary_at_every_length_and_a_drop_leaves_it_and_the_brief(long_thread):
    words, worst = word_counts(long_thread.graph), long_thread.ranking[-1]
    dropped = outline(long_thread).sentences
    plain, pinned = (
        Summary(long_thread, words),
        Summary(long_thread, words, None, Annotations(frozenset({worst}))),
    )
    without = Summary(long_thread, words, None, marks := Annotations(dropped=dropped))
    for position in range(0, LONGEST + 1, 50):
        for summary in plain, pinned, without:
            summary.cut(position)
        assert set(pinned.sentences()) == {*plain.sentences(), worst}
        assert without.sentences() and dropped.isdisjoint(without.sentences())
    assert dropped.isdisjoint(outline(without_dropped(long_thread, marks)).sentences)


def test_the_digest_keeps_the_answer_of_a_short_thread(tmp_path):
    answer = mail("Under the mat.", sender=BEN, subject="Re: Plans", parent="1@example.org", date=10)
    paths = (
        write(tmp_path, {"1.eml": mail(f"{VENUE} {QUESTION}", id="1@example.org", date=9), "2.eml": answer}),
    )
    entry = DigestEntry(api.analyse(conversations(paths)[0]), frozenset(), UNMARKED, None)
    entry.summary.cut(0)
    assert "Ben Okafor: Under the mat." in [row.text for row in entry.rows(entry.summary)]
