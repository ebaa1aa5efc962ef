import gzip
import re
import zipfile

import pytest
from mailbuilder import mail
from outlookbuilder import item, msg_file

from fqgview.cli import main
from fqgview.errors import FqgviewError
from fqgview.library.library import Library
from fqgview.mail.decode.mime import decode


def note(number, padding=0):
    body = f"This is note number {number}."
    return mail(body, subject=f"Note {number}", id=f"{number}@example.org", headers={"X-Pad": "x" * padding})


def mbox(numbers, padding=0):
    return b"".join(b"From - Mon Mar  3 09:00:00 2025\n" + note(n, padding) + b"\n" for n in numbers)


@pytest.fixture
def stores(tmp_path):
    """One message in each kind of store."""
    folder = tmp_path / "mail"
    for name in "cur", "new", "tmp":
        (folder / "Maildir" / name).mkdir(parents=True)
    (folder / "Maildir/new/1.example").write_bytes(note(1))
    (folder / "Inbox").write_bytes(mbox([2]))
    (folder / "old.mbox.gz").write_bytes(gzip.compress(mbox([3])))
    (folder / "4.emlx").write_bytes(b"%d\n%s" % (len(note(4)), note(4)))
    (folder / "5.msg").write_bytes(msg_file(item(subject="Note 5", body="This is note number 5.")))
    with zipfile.ZipFile(folder / "takeout.zip", "w") as archive:
        archive.writestr("All.mbox", mbox([6]))
    return folder


def snapshot(folder):
    return {
        path: (path.is_file() and path.read_bytes(), status.st_mode, status.st_mtime_ns, status.st_ctime_ns)
        for path in (folder, *folder.rglob("*"))
        for status in [path.stat()]
    }


@pytest.mark.parametrize("mode", [0o755, 0o555], ids=["writable", "read-only"])
def test_no_byte_name_or_time_changes(stores, mode, capfd):
    for path in snapshot(stores):
        path.chmod(mode)
    before = snapshot(stores)
    assert [main([command, str(stores)]) for command in ("index", "export", "forget")] == [0, 0, 0]
    assert capfd.readouterr().out.count('"message_id"') == 6
    assert snapshot(stores) == before


def test_mail_is_only_opened_for_reading_and_never_locked(stores, traced, program):
    calls = [c for c in traced("%file,flock,fcntl", program, "export", stores) if str(stores) in c]
    assert sum("O_RDONLY" in call and "O_DIRECTORY" not in call for call in calls) >= 6
    harmless = re.compile(
        r"\d+ +(execve|\w*(stat|access)\w*|readlink\w*|open\w*\(.*O_RDONLY|fcntl\(.*F_[GS]ETF[DL])"
    )
    assert [call for call in calls if not harmless.match(call) or "O_CREAT" in call] == []


def test_an_export_never_overwrites_mail(stores):
    before = snapshot(stores)
    for name in "Inbox", "Maildir/new/1.example", "5.msg", "takeout.zip":
        assert main(["export", str(stores), "-o", str(stores / name)]) == 1
    assert snapshot(stores) == before


def test_after_compaction_the_source_is_the_right_message_or_none(tmp_path):
    inbox = tmp_path / "Inbox"
    inbox.write_bytes(mbox([1, 2, 3]))
    with Library([inbox]) as library:
        library.refresh()
        first, second = (
            library.conversation(library.find_message(f"{n}@example.org")).messages[0] for n in (1, 2)
        )
        inbox.write_bytes(mbox([2, 3, 4]))
        assert decode(library.raw(second)).body == "This is note number 2."
        with pytest.raises(FqgviewError):
            library.raw(first)


@pytest.mark.parametrize("after", [range(60), range(1, 40, 3)], ids=["delivery", "compaction"])
def test_a_client_rewrites_the_file_while_it_is_indexed(tmp_path, after):
    inbox, padding, changes = tmp_path / "Inbox", 100_000, []
    inbox.write_bytes(mbox(range(40), padding))

    def rewrite_once(progress):
        if not changes and 0 < progress.done < progress.total:
            changes.append(inbox.write_bytes(mbox(after, padding)))

    with Library([inbox]) as library:
        library.refresh(rewrite_once)
        assert changes and library.refresh()
        messages = [message for id in library.search() for message in library.conversation(id).messages]
        assert library.problems() == []
    expected = [(f"Note {n}", f"This is note number {n}.") for n in after]
    assert sorted((message.subject, message.body) for message in messages) == sorted(expected)
