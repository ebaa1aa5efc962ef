import json
import sqlite3
import subprocess
import sys
from contextlib import closing
from functools import partial

import pytest

from fqgview.errors import FqgviewError
from fqgview.library.model import Flag
from fqgview.userdata import backup, store
from fqgview.userdata.database import damage_notes, store_path
from fqgview.userdata.flags import FlagMarks, flag_change
from fqgview.userdata.model import Change, MarkKind, UserMark
from fqgview.userdata.tables import VERSION
from fqgview.userdata.topic_edits import NamedTopic, TopicEdits

EDITS = TopicEdits(3, (NamedTopic("quincewood", frozenset({"a", "b"})),))
PARKING = NamedTopic("parking", frozenset({"c"}))
WRITER = """
import itertools, sys
from fqgview.userdata import store
from fqgview.userdata.model import Change, MarkKind, UserMark
for batch in itertools.count():
    marks = (UserMark.new(MarkKind.STAR, [f"{sys.argv[1]}.{batch}.{n}"], ()) for n in range(50))
    store.apply(Change(tuple(marks)))
    print(batch, flush=True)
"""


def mark(keys, read):
    return store.apply(flag_change(Flag.READ, read, keys))


def read(keys):
    marks = FlagMarks(Flag.READ, keys)
    return [marks.is_set(key, None) for key in keys]


def note(text, key="a"):
    return UserMark.new(MarkKind.NOTE, [key], (), text, ["anchor"])


def notes():
    return [found.value for found in store.marks_of(MarkKind.NOTE)]


def test_the_latest_mark_holds():
    mark(["a", "b"], True)
    mark(["b"], False)
    assert read(["a", "b", "c"]) == [True, False, None]


def test_undoing_restores_exactly_what_was_there_and_can_be_undone():
    first = note("first")
    store.apply(Change((first,)))
    mark(["a"], False)
    flags = flag_change(Flag.READ, True, ["a", "b"]).flags
    redo = store.apply(store.apply(Change((note("second"),), (first,), flags)))
    assert (store.marks_of(MarkKind.NOTE), read(["a", "b"])) == ([first], [False, None])
    store.apply(redo)
    assert (notes(), read(["a", "b"])) == (["second"], [True, True])


def test_edits_are_found_by_any_of_their_messages(tmp_path):
    store.save_topic_edits(["b", "c"], [tmp_path], EDITS)
    assert store.topic_edits(["a", "b", "c", "d"]) == store.topic_edits(["c"]) == EDITS
    assert store.topic_edits(["x"]) == TopicEdits()


def test_two_edited_threads_that_merge_keep_the_edits_of_both(tmp_path):
    store.save_topic_edits(["a"], [tmp_path], EDITS)
    store.save_topic_edits(["b"], [tmp_path], TopicEdits(None, (PARKING,)))
    merged = store.topic_edits(["a", "b", "c"])
    assert merged == TopicEdits(3, (*EDITS.named, PARKING))
    store.save_topic_edits(["a", "b", "c"], [tmp_path], TopicEdits(4, merged.named), merged)
    assert store.topic_edits(["a", "b"]) == TopicEdits(4, merged.named)


def test_two_windows_that_name_topics_of_one_thread_keep_both_names(tmp_path):
    store.save_topic_edits(["a"], [tmp_path], EDITS, before=TopicEdits())
    store.save_topic_edits(["a"], [tmp_path], TopicEdits(None, (PARKING,)), before=TopicEdits())
    assert store.topic_edits(["a"]) == TopicEdits(3, (*EDITS.named, PARKING))


def test_a_newer_store_is_refused_and_left_alone():
    mark(["a"], True)
    with closing(sqlite3.connect(store_path())) as database:
        database.execute(f"PRAGMA user_version = {VERSION + 1}")
    before = store_path().read_bytes()
    with pytest.raises(FqgviewError, match="newer fqgview"):
        mark(["b"], True)
    assert store_path().read_bytes() == before


def test_a_full_disk_is_reported_and_loses_nothing(monkeypatch):
    class Cramped(sqlite3.Connection):
        def __init__(self, *arguments, **options):
            super().__init__(*arguments, **options)
            self.execute("PRAGMA max_page_count = 1")

    mark(["kept"], True)
    monkeypatch.setattr(sqlite3, "connect", partial(sqlite3.connect, factory=Cramped))
    with pytest.raises(FqgviewError, match="full"):
        mark(map(str, range(10_000)), True)
    assert read(["kept", "0"]) == [True, None] and not damage_notes()


def test_two_writers_that_are_killed_keep_all_that_they_finished():
    writers = {
        name: subprocess.Popen([sys.executable, "-c", WRITER, name], stdout=subprocess.PIPE) for name in "ab"
    }
    for name, writer in writers.items():
        with writer:
            finished = [int(writer.stdout.readline()) for _ in range(5)]
            writer.kill()
        writers[name] = [f"{name}.{batch}.{n}" for batch in finished for n in range(50)]
    assert all(len(store.marks_on(keys, MarkKind.STAR)) == 250 for keys in writers.values())


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no file modes")
def test_the_store_and_a_saved_file_are_private(tmp_path):
    mark(["a"], True)
    backup.save_marks(tmp_path / "marks.json")
    assert not any(file.stat().st_mode & 0o077 for file in (store_path(), tmp_path / "marks.json"))


def test_a_mark_holds_when_the_body_is_decoded_differently():
    mark(["0123456789abcdef-00000000"], True)
    assert read(["0123456789abcdef-11111111"]) == [True]


def test_a_store_with_a_bad_page_is_kept_aside_and_the_rest_of_it_is_saved():
    written = [f"Note number {n:03} {'.' * 200}" for n in range(200)]
    store.apply(Change(tuple(note(text, str(n)) for n, text in enumerate(written))))
    mark(["a"], True)
    data = store_path().read_bytes()
    page = data.index(b"Note number 100") // 4096 * 4096
    store_path().write_bytes(damaged := data[:page] + bytes(4096) + data[page + 4096 :])
    assert 180 < len(saved := notes()) < 200 and {written[0], written[-1]} <= set(saved)
    assert read(["a"]) == [True]
    (kept,) = store_path().parent.glob("damaged-*")
    assert kept.read_bytes() == damaged and str(kept) in damage_notes()[0]


@pytest.mark.parametrize("change", ["ALTER TABLE user_marks RENAME COLUMN made TO x", "DROP TABLE holders"])
def test_an_error_of_sql_in_a_healthy_store_is_reported_and_sets_nothing_aside(change):
    store.apply(Change((note("kept"),)))
    with closing(sqlite3.connect(store_path())) as database:
        database.execute(change)
    before = store_path().read_bytes()
    with pytest.raises(FqgviewError, match="no such"):
        store.marks_on(["a"], MarkKind.NOTE)
    assert store_path().read_bytes() == before and not damage_notes()


def test_a_second_damaged_store_does_not_replace_the_first():
    for rubbish in b"first" * 100, b"second" * 100:
        store_path().write_bytes(rubbish)
        mark(["a"], True)
    assert [file.read_bytes()[:5] for file in sorted(store_path().parent.glob("damaged-*"))] == [
        b"first",
        b"secon",
    ]


def test_loading_a_saved_file_adds_to_the_marks_and_can_be_undone(tmp_path):
    file = tmp_path / "marks.json"
    store.apply(Change((saved := note("Grüße\nfrom the file"),)))
    mark(["a", "b"], True)
    backup.save_marks(file)
    store_path().unlink()
    store.apply(Change((note("written since"),)))
    mark(["b"], False)
    undo = backup.load_marks(file)
    assert not backup.load_marks(file)
    assert (notes(), read(["a", "b"])) == ([saved.value, "written since"], [True, False])
    store.apply(undo)
    assert (notes(), read(["a", "b"])) == (["written since"], [None, False])


def test_loading_does_not_double_a_note_that_new_mail_has_taken_over(tmp_path):
    store.apply(Change((saved := note("Once"),)))
    backup.save_marks(file := tmp_path / "marks.json")
    store.extend({saved: ["b"]})
    assert not backup.load_marks(file) and notes() == ["Once"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_saved_file_loads_after_an_editor_has_saved_it_anew(tmp_path, encoding):
    store.apply(Change((note("Grüße"),)))
    backup.save_marks(file := tmp_path / "marks.json")
    file.write_text(file.read_text("utf-8"), encoding, newline="\r\n")
    store_path().unlink()
    backup.load_marks(file)
    assert notes() == ["Grüße"]


@pytest.mark.parametrize(
    ("spoil", "reason"),
    [
        (lambda text: text[:-20], "damaged"),
        (lambda text: "[1]", "not a file of"),
        (lambda text: text.replace('"second"', "2"), "damaged"),
        (lambda text: json.dumps(json.loads(text) | {"version": VERSION + 1}), "newer fqgview"),
    ],
)
def test_a_bad_file_is_refused_whole(tmp_path, spoil, reason):
    store.apply(Change((note("first"), note("second"))))
    backup.save_marks(file := tmp_path / "marks.json")
    file.write_text(spoil(file.read_text("utf-8")))
    store_path().unlink()
    with pytest.raises(FqgviewError, match=reason):
        backup.load_marks(file)
    assert notes() == []
