import sqlite3
import subprocess
import sys
from contextlib import closing
from functools import partial

import pytest

from fqgview.errors import FqgviewError
from fqgview.userdata import store
from fqgview.userdata.topic_edits import NamedTopic, TopicEdits

EDITS = TopicEdits(3, (NamedTopic("quincewood", frozenset({"a", "b"})),))
WRITER = """
import itertools, sys
from fqgview.userdata import store
for batch in itertools.count():
    store.mark([f"{sys.argv[1]}.{batch}.{n}" for n in range(50)], True)
    print(batch, flush=True)
"""


def test_the_latest_mark_holds():
    store.mark(["a", "b"], True)
    store.mark(["b"], False)
    assert store.read_marks(["a", "b", "c"]) == {"a": True, "b": False}


def test_edits_are_found_after_older_mail_joins_the_conversation(tmp_path):
    store.save_topic_edits(["b", "c"], [tmp_path], EDITS)
    assert store.topic_edits(["a", "b", "c", "d"]) == EDITS
    assert store.topic_edits(["x"]) == TopicEdits()


def test_forgetting_erases_the_names_of_that_folder_only(tmp_path):
    store.save_topic_edits(["a"], [tmp_path / "work" / "inbox"], EDITS)
    store.save_topic_edits(["b"], [tmp_path / "workshop"], TopicEdits(2))
    store.forget_topic_edits(tmp_path / "work")
    assert b"quincewood" not in store.store_path().read_bytes()
    assert store.topic_edits(["b"]) == TopicEdits(2)


def test_a_newer_store_is_refused_and_left_alone():
    store.mark(["a"], True)
    with closing(sqlite3.connect(store.store_path())) as database:
        database.execute(f"PRAGMA user_version = {store.VERSION + 1}")
    before = store.store_path().read_bytes()
    with pytest.raises(FqgviewError, match="newer fqgview"):
        store.mark(["b"], True)
    assert store.store_path().read_bytes() == before


def test_a_full_disk_is_reported_and_loses_nothing(monkeypatch):
    class Cramped(sqlite3.Connection):
        def __init__(self, *arguments, **options):
            super().__init__(*arguments, **options)
            self.execute("PRAGMA max_page_count = 1")

    store.mark(["kept"], True)
    monkeypatch.setattr(sqlite3, "connect", partial(sqlite3.connect, factory=Cramped))
    with pytest.raises(FqgviewError, match="full"):
        store.mark(map(str, range(10_000)), True)
    assert store.read_marks(["kept", "0"]) == {"kept": True}


def test_two_writers_that_are_killed_keep_all_that_they_finished():
    writers = {
        name: subprocess.Popen([sys.executable, "-c", WRITER, name], stdout=subprocess.PIPE) for name in "ab"
    }
    for name, writer in writers.items():
        with writer:
            finished = [int(writer.stdout.readline()) for _ in range(5)]
            writer.kill()
        writers[name] = [f"{name}.{batch}.{n}" for batch in finished for n in range(50)]
    assert all(len(store.read_marks(keys)) == 250 for keys in writers.values())


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no file modes")
def test_the_store_is_private():
    store.mark(["a"], True)
    assert store.store_path().stat().st_mode & 0o077 == 0


def test_edits_are_found_without_the_first_message(tmp_path):
    store.save_topic_edits(["a", "b"], [tmp_path], EDITS)
    assert store.topic_edits(["b"]) == EDITS


def test_two_edited_threads_that_merge_keep_the_edits_of_both(tmp_path):
    other = NamedTopic("parking", frozenset({"c"}))
    store.save_topic_edits(["a"], [tmp_path], EDITS)
    store.save_topic_edits(["b"], [tmp_path], TopicEdits(None, (other,)))
    merged = store.topic_edits(["a", "b", "c"])
    assert merged.named == (*EDITS.named, other)
    store.save_topic_edits(["a", "b", "c"], [tmp_path], merged)
    assert store.topic_edits(["a"]) == store.topic_edits(["b"]) == merged


def test_a_mark_holds_when_the_body_is_decoded_differently():
    store.mark(["0123456789abcdef-00000000"], True)
    assert store.read_marks(["0123456789abcdef-11111111"]) == {"0123456789abcdef-11111111": True}
