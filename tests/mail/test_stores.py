import gzip
import io
import os
import sys
import tarfile
import zipfile

import pytest
from mailbuilder import mail, mbox, write

from fqgview.library.library import Library
from fqgview.mail.attachments import save_attachment
from fqgview.mail.stores.folders import is_skipped, walk
from fqgview.mail.stores.installed import find_stores
from fqgview.mail.stores.mbox import split_mbox
from fqgview.mail.stores.reader import StoreReader


def note(name, body=None, **headers):
    headers = {key.replace("_", "-"): value for key, value in headers.items()}
    return mail(body or f"About {name}.", subject=name, id=f"{name}@x", date=9, headers=headers)


def zipped(files):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return buffer.getvalue()


@pytest.fixture
def store(tmp_path):
    """Opens files, and gives the library and its messages by subject."""
    with Library([tmp_path]) as library:

        def read(files):
            write(tmp_path, files)
            library.refresh()
            return library, {
                m.subject: m for id in library.search() for m in library.conversation(id).messages
            }

        yield read


@pytest.mark.parametrize(
    "separator",
    [
        b"From ",
        b"From - Mon Mar  3 09:00:00 2025",
        b"From 1712@xxx Mon Mar 03 09:00:00 +0000 2025",
        b"From ada",
    ],
)
@pytest.mark.parametrize("line_end", [b"\n", b"\r\n"])
def test_mbox_separators_and_from_lines(store, separator, line_end):
    body = "Hello.\n\nFrom here on it is uphill.\n\n>From the top you see the sea.\n\n>>From a quote."
    data = b"".join(separator + b"\n" + note(name, body) + b"\n" for name in "ab")
    _, messages = store({"box": data.replace(b"\n", line_end)})
    assert [m.body for m in messages.values()] == [body.replace(">From", "From")] * 2


def test_a_pasted_patch_does_not_split_its_message():
    patch = f"Try this.\n\nFrom {'a' * 40} Mon Sep 17 00:00:00 2001\nFrom: Ada <a@x>\nSubject: [PATCH] Fix\n"
    assert len(list(split_mbox([mbox(note("a", patch), note("b"))]))) == 2


def test_maildir_plus_plus_with_flags_and_unfinished_deliveries(store):
    files = {
        "M/cur/1:2,S": note("a"),
        "M/new/2": note("b"),
        "M/tmp/3": note("c"),
        "M/.Club.Trips/cur/4": note("d"),
    }
    library, messages = store(files)
    assert {subject: m.read for subject, m in messages.items()} == {"a": True, "b": False, "d": False}
    assert [folder.partition("/")[2] for folder in library.folders()] == ["M", "M/Club/Trips"]


def test_thunderbird_skips_what_was_deleted(store):
    inbox = mbox(note("a", X_Mozilla_Status="0001"), note("b", X_Mozilla_Status="0009"))
    below = mbox(note("c", X_Mozilla_Status2="00200000"), note("d", X_Mozilla_Status="0000"))
    library, messages = store({"Inbox": inbox, "Inbox.msf": b"// <!-- <mdb:mork:z", "Inbox.sbd/Club": below})
    assert {subject: m.read for subject, m in messages.items()} == {"a": True, "d": False}
    assert [folder.partition("/")[2] for folder in library.folders()] == ["Inbox", "Inbox/Club"]
    assert library.problems() == []


def test_takeout_labels_are_folders_also_inside_the_zip(store):
    box = mbox(note("a", X_Gmail_Labels="Inbox,Unread,Club"), note("b", X_Gmail_Labels="Opened,Club"))
    library, messages = store(
        {"t.zip": zipped({"Takeout/Mail/All.mbox": box, "Takeout/index.html": b"<html>"})}
    )
    assert {subject: m.read for subject, m in messages.items()} == {"a": False, "b": True}
    counts = {name.rpartition("/")[2]: len(library.search(folder=name)) for name in library.folders()}
    assert counts == {"Club": 2, "Inbox": 1}


def test_content_decides_and_not_the_name(store):
    library, messages = store({"a.eml": mbox(note("a"), note("b")), "c.jpg": gzip.compress(note("c"))})
    assert (sorted(messages), library.problems()) == (["a", "b", "c"], [])


def test_what_cannot_be_read_is_listed_with_its_reason(store):
    files = {
        "good.eml": note("a"),
        "empty.eml": b"",
        "cut.gz": gzip.compress(mbox(note("b", "Words. " * 3000)))[:-20],
        "picture.eml": b"\x89PNG",
        "old.tar": b"x" * 600,
        "notes.txt": b"Note: buy milk.\n",
    }
    library, messages = store(files)
    reasons = {problem.where[-9:].rpartition("/")[2]: problem.reason for problem in library.problems()}
    assert list(messages) == ["a"] and len(reasons) == 4
    assert (
        "empty" in reasons["empty.eml"] and "damaged" in reasons["cut.gz"] and "unpack" in reasons["old.tar"]
    )


def test_the_stores_of_installed_clients_are_found(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    for folder in (
        ".thunderbird/x.work/ImapMail",
        "snap/thunderbird/common/.thunderbird/y.home/Mail",
        ".var/app/org.mozilla.Thunderbird/.thunderbird/z.club/Mail",
        "Library/Mail/V10",
        ".local/share/evolution/mail/local",
        "Maildir",
    ):
        (tmp_path / folder).mkdir(parents=True)
    thunderbirds = ["Thunderbird: work", "Thunderbird (snap): home", "Thunderbird (flatpak): club"]
    assert [store.label for store in find_stores()] == [*thunderbirds, "Apple Mail", "Evolution", "Maildir"]


@pytest.mark.parametrize("name", ["../../x", "/etc/x", "..\\..\\x", "..", "", "C:x", "a\0b", "x" * 999])
def test_an_attachment_stays_in_the_chosen_folder_and_overwrites_nothing(tmp_path, name):
    saved = [save_attachment(tmp_path, name, content) for content in (b"1", b"2")]
    assert [(path.resolve().parent, path.read_bytes()) for path in saved] == [
        (tmp_path, b"1"),
        (tmp_path, b"2"),
    ]


def read(folder, name, data, **options):
    return list(StoreReader().read(write(folder, {name: data}) / name, os.path.normpath(name), **options))


def emlx(flags):
    plist = f'<?xml version="1.0"?><plist><dict><key>flags</key><integer>{flags}</integer></dict></plist>'
    return b"%d\n" % len(note("a")) + note("a") + plist.encode()


@pytest.mark.parametrize(
    ("name", "data", "flags"),
    [
        ("M/cur/1:2,ST", note("a"), None),
        ("M/cur/1!2,FS", note("a"), (True, True)),
        ("M/cur/1;2,T", mbox(note("a")), None),
        ("1.emlx", emlx(3), None),
        ("1.emlx", emlx(16), (False, True)),
        ("box", mbox(note("a", X_Status="AD")), None),
        ("box", mbox(note("a", Status="RO", X_Status="F")), (True, True)),
        ("box", mbox(note("a", Status="Received", X_Status="DELIVERED")), (False, False)),
        ("box", mbox(note("a", X_Evolution="00000001-0012")), None),
        ("box", mbox(note("a", X_Mozilla_Status="0005")), (True, True)),
        ("box", mbox(note("a", X_Gmail_Labels="Starred,Unread")), (False, True)),
        ("box", mbox(note("a", X_Gmail_Labels="=?UTF-8?Q?Non_lus,Bo=C3=AEte?=")), (False, False)),
        ("box", mbox(note("a", X_Gmail_Labels="=?UTF-8?B?A?=")), (False, False)),
    ],
    ids=lambda value: "" if isinstance(value, bytes) else None,
)
def test_flags_for_read_starred_and_deleted(tmp_path, name, data, flags):
    assert [(raw.read, raw.starred) for raw in read(tmp_path, name, data)] == ([flags] if flags else [])


@pytest.mark.parametrize(
    ("name", "folder", "is_read"),
    [("M/cur/17!2,S", "M", True), ("Saved/a.eml", "Saved", False), ("inbox/12", "inbox", False)],
)
def test_a_file_of_one_message_may_start_with_from(tmp_path, name, folder, is_read):
    (raw,) = read(tmp_path, name, mbox(note("a")))
    assert (raw.data.strip(), raw.folder, raw.read) == (note("a").strip(), folder, is_read)


def test_a_maildir_file_is_never_split_and_an_mbox_named_after_its_year_is_a_folder(tmp_path):
    two = mbox(note("a"), note("b"))
    assert [raw.folder for raw in read(tmp_path, "M/new/1741000000.M1P2.host", two)] == ["M"]
    assert [raw.folder for raw in read(tmp_path, "Old/2024", two)] == ["Old/2024"] * 2


@pytest.mark.parametrize("line_end", [b"\n", b"\r\n"])
def test_an_mbox_can_be_read_from_any_message_on(tmp_path, line_end):
    data = mbox(note("a", "Long.\n" * 300_000), note("b"), note("c")).replace(b"\n", line_end)
    mails = read(tmp_path, "box", data)
    assert [data[raw.start : raw.start + 6] for raw in mails] == [b"From -"] * 3
    assert read(tmp_path, "box", data, start=mails[1].start) == mails[1:]
    assert [raw.start for raw in read(tmp_path, "box", b"\n" + data)] == [None] * 3


@pytest.mark.parametrize("escape", [b">", b">>", b""])
def test_a_separator_that_is_repeated(tmp_path, escape):
    separator = b"From - Mon Mar  3 09:00:00 2025\n"
    data = b"".join(separator + escape + separator + note(name) + b"\n" for name in "ab")
    assert [raw.data for raw in read(tmp_path, "box", data)] == [note("a"), note("b")]


def test_a_tgz_is_read_with_its_folders(tmp_path):
    files = {"Inbox/1.eml": note("a"), "Lists/choir": mbox(note("b")), "x.pst": b"!BDN", "a.txt": b"Milk"}
    with tarfile.open(fileobj=(buffer := io.BytesIO()), mode="w:gz") as archive:
        for name, data in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(data)
            archive.addfile(member, io.BytesIO(data))
    first, second, problem = read(tmp_path, "old.tgz", buffer.getvalue())
    assert (first.folder, second.folder, problem.where) == ("old/Inbox", "old/Lists/choir", "x.pst")
    assert "damaged" in read(tmp_path, "cut.tgz", buffer.getvalue()[:150])[-1].reason


@pytest.mark.parametrize("name", ["a.olm", "renamed.zip"])
def test_an_outlook_for_mac_archive_is_reported(tmp_path, name):
    (problem,) = read(tmp_path, name, zipped({"Local/com.microsoft.__Messages/Inbox/m.xml": b"<emails/>"}))
    assert "Outlook for Mac" in problem.reason


def test_when_macos_refuses_apple_mail_the_remedy_is_named(tmp_path, monkeypatch):
    def refuse(path):
        raise PermissionError(1, "Operation not permitted")

    (tmp_path / "Library/Mail").mkdir(parents=True)
    monkeypatch.setenv("HOME", str(tmp_path))
    (store,) = find_stores()
    with monkeypatch.context() as macos:
        macos.setattr(sys, "platform", "darwin")
        macos.setattr(os, "scandir", refuse)
        (apple,), (other,) = walk(store.path), walk(tmp_path)
    assert "Full Disk Access" in apple.reason and other.reason == "Operation not permitted"


def test_folders_are_walked_once_each_where_all_inode_numbers_are_the_same(tmp_path, monkeypatch):
    write(tmp_path, {"a/1": b"", "b/2": b""})
    (tmp_path / "b/loop").symlink_to(tmp_path)
    real_stat = os.stat
    with monkeypatch.context() as drive:
        drive.setattr(os, "stat", lambda path: os.stat_result((real_stat(path).st_mode, *[0] * 9)))
        found = [path for path, _ in walk(tmp_path)]
    assert found == [str(tmp_path / "a/1"), str(tmp_path / "b/2")]


def test_a_single_path_is_skipped_just_where_a_walk_skips_it(tmp_path):
    write(tmp_path, dict.fromkeys(["M/cur/1", "M/new/2", "M/tmp/3", "tmp/4", ".git/5", "._x/6"], b""))
    kept = [str(file) for file in sorted(tmp_path.rglob("[0-9]")) if not is_skipped(file.parent)]
    assert kept == [path for path, _ in walk(tmp_path)] and len(kept) == 3
