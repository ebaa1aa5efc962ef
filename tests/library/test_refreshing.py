"""Whatever happens to the mail, a refreshed index equals a fresh one."""

import os
import sqlite3

import pytest
from crasher import double_or_crash
from mailbuilder import mail, mbox, write

from fqgview.library.index import indexing, storage
from fqgview.library.index.pool import DecoderPool
from fqgview.library.library import Library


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
    before, decoded, digest = contents(library), [], indexing.digest_all
    monkeypatch.setattr(indexing, "digest_all", lambda mails: decoded.extend(mails) or digest(mails))
    assert not library.refresh()
    CHANGES[change](tmp_path)
    assert library.refresh()
    assert len(decoded) == (change in ("appended", "delivered"))
    refreshed = contents(library)
    assert storage.forget(tmp_path) and library.refresh()
    assert before != refreshed == contents(library)


def test_a_rewrite_that_keeps_size_and_time_is_noticed(library, tmp_path):
    status = (tmp_path / "M/new/5").stat()
    write(tmp_path, {"M/new/5": note(5).replace(b"number5", b"number8")})
    os.utime(tmp_path / "M/new/5", ns=(status.st_atime_ns, status.st_mtime_ns))
    assert library.refresh() and library.search("number8 ")


@pytest.mark.parametrize(
    "damage",
    [
        "PRAGMA user_version = 99",
        "DROP TABLE members",
        "UPDATE members SET key = 'x' || key",
        "UPDATE texts SET body = 'Forged.'",
    ],
)
def test_a_damaged_or_foreign_index_is_rebuilt(library, home, damage):
    before = contents(library)
    library.close()
    connection = sqlite3.connect(next(home.rglob("index.sqlite")))
    connection.executescript(damage)
    connection.close()
    assert contents(library) == before


def test_a_flipped_bit_in_a_conversations_id_is_noticed(library, home):
    before = contents(library)
    library.close()
    file, id = next(home.rglob("index.sqlite")), before[0][0].id.encode()
    file.write_bytes(file.read_bytes().replace(id, b"b" + id[1:], 1))
    library.refresh()
    assert contents(library) == before


def test_conversations_can_be_read_while_indexing_goes_on(tmp_path):
    write(tmp_path, {"Inbox": mbox(*(mail(f"Note {n}.", subject=str(n)) for n in range(1200)))})
    counts = []
    with Library([tmp_path]) as library, Library([tmp_path]) as reader:
        library.refresh(lambda _: counts.append(len(reader.search())), list_early=True)
    assert 0 < counts[0] < counts[-1] == 1200


def test_a_message_that_crashes_its_worker_is_the_only_loss():
    with DecoderPool(2) as workers:
        results = dict(workers.map(double_or_crash, [("first", [1, 0, 3]), ("second", [4])]))
    assert results == {"first": [2, "it crashed the process that was decoding it", 6], "second": [8]}
