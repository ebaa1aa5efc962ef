"""stored/ holds invented mail, the data that each format stored about it, and what that must say."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from mailbuilder import write

from fqgview import api
from fqgview.library.model import Flag
from fqgview.services import analysing, listing
from fqgview.userdata import store, tables
from fqgview.userdata.database import damage_notes
from fqgview.userdata.model import MarkKind
from fqgview.userdata.positions import saved_position
from fqgview.userdata.topic_edits import NamedTopic, TopicEdits

STORED = Path(__file__).with_name("stored") / "v1"
EXPECTED = json.loads((STORED / "expected.json").read_text("utf-8"))
PATHS = (STORED / "mail",)


@pytest.fixture
def conversations(home):
    shutil.copytree(STORED / "data", home / "data")
    with api.open_mail(*PATHS) as mail:
        return list(mail.conversations())


def test_the_read_marks_hold(conversations):
    rows = listing.rows(PATHS, [conversation.id for conversation in conversations])
    assert [row.subject for row in rows if row.unread_keys] == EXPECTED["unread"]


def topics_in(lines):
    named = {}
    for line in lines:
        labels = {topic["id"]: topic["label"] for topic in line["topics"]}
        for sentence in line["sentences"]:
            named.setdefault(labels.get(sentence["topic"]), []).append(sentence["text"])
    return named


def test_the_topic_name_covers_its_sentences(conversations, export):
    for _ in "while it is migrated", "after that":
        assert topics_in(export(*PATHS)).items() >= EXPECTED["topic_names"].items()


@pytest.mark.parametrize("version", ["v2", "v3"])
def test_a_later_format_opens_whole(home, export, version):
    shutil.copytree(STORED.with_name(version) / "data", home / "data")
    expected = json.loads((STORED.with_name(version) / "expected.json").read_text("utf-8"))
    for case in expected["queries"].values():
        lines = export(*PATHS, "--query", case["query"])
        assert sorted([line["subject"], len(line["messages"])] for line in lines) == case["conversations"]
    marked = expected["sentences"]
    sentences = [each for line in export(*PATHS, "--query", marked["query"]) for each in line["sentences"]]
    for kind in "pinned", "dropped", "withheld":
        assert sorted(each["text"] for each in sentences if each[kind]) == marked.get(kind, [])
    assert {each["text"]: each["note"] for each in sentences if each["note"]} == marked["notes"]
    topics = topics_in(export(*PATHS, "--query", expected["topics"]["query"]))
    assert len(topics) == expected["topics"]["count"]
    assert topics.items() >= expected["topics"]["topic_names"].items()
    others = expected["only_in_the_window"]
    assert listing.contents(PATHS).saved_searches == others["saved_searches"]
    position = others["position"]
    with api.open_mail(*PATHS) as mail:
        messages = {m.message_id: m.key for each in mail.conversations() for m in each.messages}
    key = messages[position["message_id"]]
    assert saved_position([key]) == (key, position["row"], position["pixels"])
    assert not damage_notes()


def test_a_topic_name_is_found_without_the_message_that_it_was_stored_under(conversations, home, export):
    shutil.copy(STORED / "data" / "reading.sqlite", home / "data")
    format_1(home, "UPDATE topics SET message = 'not open'")
    assert topics_in(export(*PATHS)).items() >= EXPECTED["topic_names"].items()


def test_read_marks_hold_on_messages_that_differ_in_their_text_alone(home, tmp_path):
    head = (
        b"From: ada@example.org\nTo: ben@example.org\nDate: Mon, 3 Mar 2025 09:00:00 +0000\nSubject: Log\n\n"
    )
    folder = write(
        tmp_path / "mail", {"1.eml": head + b"The kiln is hot.\n", "2.eml": head + b"Bring gloves.\n"}
    )
    shutil.copytree(STORED / "data", home / "data")
    format_1(
        home, "INSERT INTO marks VALUES ('a0317a77ef863847', 1)"
    )  # What 0.1.0 stored when the first was read.
    with api.open_mail(folder) as mail:
        unread = [(c, analysing.unread_keys(c)) for c in mail.conversations("is:unread")]
    assert [m.body.strip() for c, keys in unread for m in c.messages if m.key in keys] == ["Bring gloves."]


def test_marks_of_format_2_hold_on_messages_that_are_now_dated_or_decoded_differently(home, export):
    shutil.copytree((stored := STORED.with_name("v2-renamed")) / "data", home / "data")
    lines = export(stored / "mail", "--query", "is:starred tag:kiln has:note -is:unread")
    notes = {line["subject"]: [each["note"] for each in line["sentences"] if each["note"]] for line in lines}
    assert notes == {subject: [f"On {subject}"] for subject in ("Glaze", "Gloves", "Shelves")}
    assert [line["subject"] for line in export(stored / "mail", "--query", "-is:starred is:unread")] == [
        "Clay"
    ]


def format_1(home, *statements):
    with closing(sqlite3.connect(home / "data" / "reading.sqlite")) as database, database:
        return [database.execute(statement).fetchall() for statement in statements]


def test_every_row_is_carried_over_once(conversations, home):
    shutil.copy(STORED / "data" / "reading.sqlite", home / "data")
    edits = '{"count": 4, "named": [["One", ["aa"]], ["Two", ["aa", "bb"]]]}'
    (marks, _) = format_1(home, "SELECT * FROM marks", f"INSERT INTO topics VALUES ('k', '[]', '{edits}')")
    assert {name: mark.is_set for name, mark in store.flag_marks(Flag.READ).items()} == dict(marks)
    named = NamedTopic("One", frozenset({"aa"})), NamedTopic("Two", frozenset({"aa", "bb"}))
    assert store.topic_edits(["k"]) == TopicEdits(4, named)
    assert len(store.marks_of(*MarkKind)) == 4 and not damage_notes()
    assert format_1(home, "PRAGMA user_version") == [[(tables.VERSION,)]]


def test_a_migration_that_fails_leaves_the_store_as_it_was(home, monkeypatch):
    def fail(*_):
        raise OSError("the disk is full")

    shutil.copytree(STORED / "data", home / "data")
    monkeypatch.setattr(tables, "write", fail)
    with pytest.raises(api.FqgviewError, match="full"):
        store.marks_of(*MarkKind)
    assert (home / "data/reading.sqlite").read_bytes() == (STORED / "data/reading.sqlite").read_bytes()


def test_one_bad_row_costs_no_other(home):
    shutil.copytree(STORED / "data", home / "data")
    (marks, _) = format_1(home, "SELECT * FROM marks", "INSERT INTO topics VALUES ('k', '[]', '{')")
    assert [mark.value for mark in store.marks_of(*MarkKind)] == list(EXPECTED["topic_names"])
    assert len(store.flag_marks(Flag.READ)) == len(marks) and damage_notes()
