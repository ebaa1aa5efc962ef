import gzip
import io
import zipfile

import pytest
from mailbuilder import mail, mbox, write

from fqgview.library.library import Library
from fqgview.mail.attachments import save_attachment
from fqgview.mail.stores.installed import find_stores
from fqgview.mail.stores.mbox import split_mbox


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
