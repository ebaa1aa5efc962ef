"""Whatever happens to the mail, a refreshed index equals a fresh one."""

import os
import sqlite3
from contextlib import closing

import pytest
from crasher import double_or_crash
from mailbuilder import mail, mbox, write

from fqgview import limits
from fqgview.errors import FqgviewError, Problem
from fqgview.library.forgetting import forget
from fqgview.library.index import damage, indexing, refreshing, scanning
from fqgview.library.index.pool import WorkerPool
from fqgview.library.library import Library
from fqgview.library.model import Sort
from fqgview.library.search import ranking


def note(n):
    parent = f"{n - 1}@x" if n % 3 else None
    return mail(f"Note number{n}.", subject=f"Matter {n // 3}", id=f"{n}@x", parent=parent, date=n)


def contents(library):
    ids = library.search()
    conversations = list(map(library.conversation, ids))
    searches = [library.search(f"number{n} ") for n in range(12)]
    return conversations, library.rows(ids), library.folders(), searches


CHANGES = {
    "appended": lambda folder: write(folder, {"Inbox": mbox(*map(note, [0, 1, 2, 3, 4, 9]))}),
    "compacted": lambda folder: write(folder, {"Inbox": mbox(*map(note, [0, 2, 4]))}),
    "renamed": lambda folder: (folder / "Inbox").rename(folder / "Archive"),
    "deleted": lambda folder: (folder / "Inbox").unlink(),
    "flagged": lambda folder: (folder / "M/new/5").rename(folder / "M/cur/5:2,S"),
    "read in an mbox": lambda folder: write(
        folder, {"Inbox": mbox(*(b"Status: RO\n" + note(n) for n in range(5)))}
    ),
    "delivered": lambda folder: write(folder, {"M/new/7": note(7)}),
}


@pytest.fixture
def library(tmp_path):
    write(tmp_path, {"Inbox": mbox(*map(note, range(5))), "M/new/5": note(5), "M/cur/6:2,": note(6)})
    with Library([tmp_path]) as library:
        library.refresh()
        yield library


@pytest.mark.parametrize("change", CHANGES)
def test_a_change_is_noticed_and_only_new_mail_is_decoded(change, library, tmp_path, monkeypatch):
    before, decoded, extract = contents(library), [], indexing.extract_all
    monkeypatch.setattr(indexing, "extract_all", lambda mails: decoded.extend(mails) or extract(mails))
    assert not library.refresh()
    CHANGES[change](tmp_path)
    assert library.refresh()
    assert len(decoded) == (change in ("appended", "delivered"))
    refreshed = contents(library)
    assert forget(tmp_path) and library.refresh()
    assert before != refreshed == contents(library)


def test_a_rewrite_that_keeps_size_and_time_is_noticed(library, tmp_path):
    status = (tmp_path / "M/new/5").stat()
    write(tmp_path, {"M/new/5": note(5).replace(b"number5", b"number8")})
    os.utime(tmp_path / "M/new/5", ns=(status.st_atime_ns, status.st_mtime_ns))
    assert library.refresh() and library.search("number8 ")


@pytest.mark.parametrize(
    "harm",
    [
        "PRAGMA user_version = 99",
        "DROP TABLE members",
        "UPDATE members SET key = 'x' || key",
        "UPDATE messages SET message = CAST(replace(message, 'Note', 'Nope') AS BLOB)",
    ],
)
def test_a_damaged_or_foreign_index_is_rebuilt(library, home, harm):
    before = contents(library)
    library.close()
    connection = sqlite3.connect(next(home.rglob("index.sqlite")))
    connection.executescript(harm)
    connection.close()
    assert contents(library) == before


def test_a_flipped_bit_in_a_conversations_id_is_noticed(library, home):
    before = contents(library)
    library.close()
    file, id = next(home.rglob("index.sqlite")), before[0][0].id.encode()
    file.write_bytes(file.read_bytes().replace(id, b"b" + id[1:], 1))
    library.refresh()
    assert contents(library) == before


def test_damage_to_the_search_terms_is_repaired_at_their_next_check(library, home, monkeypatch):
    monkeypatch.setattr(damage, "_SECONDS_BETWEEN_TERM_CHECKS", 0)
    before = contents(library)
    library.close()
    with closing(sqlite3.connect(next(home.rglob("index.sqlite")))) as connection, connection:
        connection.execute("UPDATE terms_data SET block = zeroblob(length(block)) WHERE id > 10")
    library.refresh()
    assert contents(library) == before


def test_a_fault_of_the_program_is_reported_and_costs_no_index(library, home, monkeypatch):
    monkeypatch.setattr(ranking, "_HOLDERS", "no such syntax")
    files = list(home.rglob("index.sqlite"))
    with pytest.raises(FqgviewError, match="syntax error"):
        library.search("note", sort=Sort.RELEVANCE)
    assert list(home.rglob("index.sqlite")) == files


def test_an_index_of_another_layout_is_removed(library, home):
    write(home, {"cache/index/0123456789abcdef0123/index.sqlite": b"words of old mail"})
    library.refresh()
    assert len(list(home.rglob("index.sqlite"))) == 1


def test_only_the_places_that_a_watcher_names_are_looked_at(library, tmp_path):
    write(tmp_path, {"M/new/7": note(7), "M/new/8": note(8), "M/tmp/9": note(9), "notes.txt": b"Milk"})
    assert not library.refresh(places=[tmp_path / "notes.txt", tmp_path / "M/tmp/9"])
    assert library.refresh(places=[tmp_path / "M/new/7"])
    assert [bool(library.search(f"number{n} ")) for n in (7, 8, 9)] == [True, False, False]


@pytest.mark.parametrize(
    ("before", "after", "added", "read"),
    [
        ({}, {}, 2, 3),
        ({}, {27: "0001"}, 2, 5),
        ({}, {27: "0004"}, 0, 3),
        ({}, {27: "0008"}, 1, 3),
        ({27: "0008"}, {}, 1, 5),
        ({0: "0008"}, {}, 1, 31),
        ({0: "0008", 5: "0008"}, {0: "0008", 5: "0008"}, 1, 2),
    ],
    ids=["appended", "read", "starred", "deleted", "undeleted", "first undeleted", "still deleted"],
)
def test_a_large_mbox_is_read_from_its_first_change_on(tmp_path, monkeypatch, before, after, added, read):
    def notes(count, flags):
        headers = ({"X-Mozilla-Status": flags.get(n, "0000")} for n in range(count))
        return [mail("Pad. " * 9000, subject=str(n), headers=fields) for n, fields in enumerate(headers)]

    def contents(library):
        library.refresh()
        return library.rows(library.search()), library.search("is:starred")

    with Library([write(tmp_path, {"Inbox": mbox(*notes(30, before))})]) as library:
        library.refresh()
        seen, usual = [], indexing.checksum
        monkeypatch.setattr(indexing, "checksum", lambda data: seen.append(data) or usual(data))
        write(tmp_path, {"Inbox": mbox(*(changed := notes(30 + added, after)))})
        refreshed = contents(library)
        assert len(seen) == read
        assert library.raw(library.conversation(*library.search("subject:29")).messages[0]) == changed[29]
    forget(tmp_path)
    with Library([tmp_path]) as library:
        assert contents(library) == refreshed


def test_folders_open_together_share_their_mail_and_keep_their_own_conversations(tmp_path, monkeypatch):
    write(tmp_path, {"Inbox": mbox(note(0), note(2)), "Sent": mbox(note(1), note(0))})
    decoded, extract = [], indexing.extract_all
    monkeypatch.setattr(indexing, "extract_all", lambda mails: decoded.extend(mails) or extract(mails))
    found = []
    for names in ["Inbox"], ["Inbox", "Sent"], ["Sent"], ["Inbox"]:
        with Library([tmp_path / name for name in names]) as library:
            library.refresh()
            first = library.conversation(library.find_message("0@x")).messages[0]
            found.append((library.counts(), library.folders(), len(first.sources)))
    assert len(decoded) == 3
    assert found[:3] == [((2, 2), ["Inbox"], 1), ((3, 1), ["Inbox", "Sent"], 2), ((2, 1), ["Sent"], 1)]
    assert found[3] == found[0]


@pytest.mark.parametrize("how", ["missing", "unmounted"])
def test_an_unavailable_folder_keeps_its_mail_and_stops_no_other(tmp_path, monkeypatch, how):
    write(tmp_path, {"disk/M/0.eml": note(0), "here/3.eml": note(3)})
    with Library([tmp_path / "disk", tmp_path / "here"]) as library:
        library.refresh()
        (tmp_path / "disk").rename(tmp_path / "away")
        if how == "unmounted":
            (tmp_path / "disk").mkdir()
            monkeypatch.setattr(scanning, "_device", lambda _: 7)
        write(tmp_path, {"here/6.eml": note(6)})
        library.refresh()
        assert library.counts() == (3, 3)
        assert library.problems() == [Problem(str(tmp_path / "disk"), scanning.UNAVAILABLE)]


@pytest.mark.parametrize("target", ["disk", "disk/0.eml"])
def test_mail_behind_a_link_is_unavailable_while_its_disk_is_away(tmp_path, target):
    write(tmp_path, {"disk/0.eml": note(0), "here/3.eml": note(3)})
    (tmp_path / "here/link").symlink_to(tmp_path / target)
    with Library([tmp_path / "here"]) as library:
        library.refresh()
        (tmp_path / "disk").rename(tmp_path / "away")
        library.refresh()
        assert library.counts() == (2, 2)
        assert library.problems() == [Problem(str(tmp_path / "here/link"), scanning.UNAVAILABLE)]
        (tmp_path / "disk").mkdir()
        library.refresh()
        assert (library.counts(), library.problems()) == ((1, 1), [])


@pytest.mark.parametrize("table", ["roots", "fingerprints"])
def test_a_zeroed_block_in_a_table_with_no_index_is_repaired(library, home, table):
    before = library.folders(), library.find_message("0@x")
    library.close()
    file = next(home.rglob("index.sqlite"))
    with closing(sqlite3.connect(file)) as database:
        (page,) = database.execute("SELECT rootpage FROM sqlite_master WHERE name = ?", [table]).fetchone()
        (page_size,) = database.execute("PRAGMA page_size").fetchone()
    with file.open("r+b") as stream:
        stream.seek(page * page_size - 4096)
        stream.write(bytes(4096))
    library.refresh()
    assert all(before) and (library.folders(), library.find_message("0@x")) == before


def test_a_message_that_was_read_in_part_says_so_itself(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "TEXT_CHARACTERS", 10)
    with Library([write(tmp_path, {"0.eml": note(0)})]) as library:
        library.refresh()
        (message,) = library.conversation(*library.search()).messages
        assert "over the limit of 10 characters" in message.flaws[0] and not library.problems()


def test_conversations_can_be_read_while_indexing_goes_on(tmp_path):
    write(tmp_path, {"Inbox": mbox(*(mail(f"Note {n}.", subject=str(n)) for n in range(1200)))})
    counts = []
    with Library([tmp_path]) as library, Library([tmp_path]) as reader:
        library.refresh(lambda _: counts.append(len(reader.search())), list_early=True)
    assert 0 < counts[0] < counts[-1] == 1200


def test_a_message_that_crashes_its_worker_is_the_only_loss():
    with WorkerPool(2) as workers:
        results = dict(workers.map(double_or_crash, [("first", [1, 0, 3]), ("second", [4])]))
    assert results == {"first": [2, "it crashed the process that was working on it", 6], "second": [8]}


def test_workers_that_are_not_forked_index_the_same(tmp_path, monkeypatch):
    monkeypatch.setattr(refreshing, "_LEAST_BYTES_FOR_WORKERS", 0)
    monkeypatch.setattr(refreshing, "_MOST_FILES_FOR_FORKING", 0)
    with Library([write(tmp_path, {"Inbox": mbox(*map(note, range(6)))})]) as library:
        library.refresh(workers=2)
        assert library.counts() == (6, 2)


def test_the_search_terms_stay_in_few_segments(tmp_path, monkeypatch):
    def segments():
        return library._db.execute("SELECT count(DISTINCT segid) FROM terms_idx").fetchone()[0]

    monkeypatch.setattr(indexing, "_BATCH_ITEMS", 10)
    with Library([write(tmp_path, {"Inbox": mbox(*map(note, range(100)))})]) as library:
        library.refresh()
        assert segments() == 1
        for n in range(100, 112):
            write(tmp_path, {f"{n}.eml": note(n)})
            library.refresh()
        assert segments() <= 5
