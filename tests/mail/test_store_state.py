"""Flags, deletions, drafts and junk, as each mail program keeps them.

The files in thunderbird/ were written by Thunderbird 153, as it synchronised invented mail over IMAP.
"""

import json
from pathlib import Path

import pytest
from mailbuilder import mail, mbox, write
from outlookbuilder import item, msg_file

from fqgview.errors import FqgviewError
from fqgview.library.index import resuming
from fqgview.library.library import Library
from fqgview.mail.stores.mork import CUT, read_tables
from fqgview.mail.stores.names import FolderRole, folder_role
from fqgview.mail.stores.reader import refuse_to_overwrite_mail

THUNDERBIRD = Path(__file__).with_name("thunderbird")
RECEIVED = {"Received": "from mx.example.net by mail.example.org"}
TENT = "Tent poles (bent) $5"


def note(name, **headers):
    return mail(f"About {name}.", subject=name, id=f"{name}@x", date=9, headers=headers)


def saved(name):
    return (THUNDERBIRD / name).read_bytes()


class Store:
    def __init__(self, folder, library):
        self.folder, self.library = folder, library

    def write(self, files):
        for name, data in files.items():  # One by one, since a state file must not be older than its mail.
            write(self.folder, {name: data})
        self.library.refresh()
        return self

    def messages(self, query=""):
        return [m for id in self.library.search(query) for m in self.library.conversation(id).messages]

    def subjects(self, query=""):
        return {message.subject for message in self.messages(query)}


@pytest.fixture
def store(tmp_path):
    with Library([tmp_path]) as library:
        yield Store(tmp_path, library)


@pytest.fixture(params=["small", "large"])
def any_size(request, monkeypatch):
    """A large mbox is read again only from its first change on."""
    monkeypatch.setattr(resuming, "_LEAST_BYTES", 0 if request.param == "large" else 10**9)


def test_thunderbirds_reading_starring_and_deleting_are_followed(store, any_size):
    store.write({"INBOX": saved("INBOX"), "INBOX.msf": saved("downloading.msf")})
    assert len(store.subjects()) == 8  # The summary lists only two so far.
    assert store.subjects("-is:unread") == {"Ferry times"}
    store.write({"INBOX.msf": saved("flagged.msf")})
    assert store.subjects("-is:unread") == {"Blue folder", "Kiln", "Raffle"}
    assert store.subjects("is:starred") == {"Hall keys", "Kiln", "No id"}
    store.write({"INBOX.msf": saved("deleted.msf")})
    assert store.subjects() == {"Ferry times", "Blue folder", TENT, "Hall keys", "No id"}
    store.write({"INBOX": saved("INBOX") + mbox(note("New"))})  # It comes long before the summary has it.
    assert store.subjects("is:unread") == {"Ferry times", TENT, "Hall keys", "No id", "New"}
    store.write({"INBOX.msf": saved("flagged.msf")})
    assert len(store.subjects()) == 9


@pytest.mark.parametrize("summary", [b"", b"not Mork", saved("flagged.msf")[:700], bytes(range(256)) * 9])
def test_a_summary_that_cannot_be_read_loses_no_mail(store, summary):
    assert len(store.write({"INBOX": saved("INBOX"), "INBOX.msf": summary}).subjects()) == 8


def test_the_old_summary_of_a_local_folder_hides_nothing(store):
    local = saved("deleted.msf").replace(b"onlineName", b"otherName")
    assert len(store.write({"INBOX": saved("INBOX"), "INBOX.msf": local}).subjects()) == 8


def test_thunderbirds_maildir_has_a_summary_too(store):
    files = {"INBOX/cur/17.eml": mail("Keys.", subject="Hall keys", id="t4$x@example.org", date=9)}
    assert store.write(files | {"INBOX.msf": saved("flagged.msf")}).subjects("is:starred") == {"Hall keys"}


def test_a_change_that_was_given_up_or_is_half_written_does_not_count():
    text = (
        "< <(a=c)> (80=rows)(81=list)(82=word)> <(90=caf$E9 \\)\\\n!)>"
        "{1:^80 {(k^81:c)(s=9)} [1(^82^90)] [2(^82=two)] [3(^82=three)]}"
        "@$${1{@ {1:^80 {(k^81:c)} -3 } @$$}1}@"
        "@$${2{@ [1:^80(^82=given up)] @$$}~~}@"
        "@$${3{@ [2:^80(^82=half written)]"
    )
    assert read_tables(text, ["word"]) == {
        "list": [{"word": "café )!"}, {"word": "two"}, {"word": "three", CUT: "1"}]
    }


def test_mh_sequences_are_followed(store):
    files = {f"inbox/{n}": note(f"n{n}") for n in range(1, 6)} | {"inbox/#6": note("gone")}
    store.write(files | {"inbox/.mh_sequences": b"cur: 1\nunseen: 2-3\n 5\nflagged: 4\n"})
    assert (store.subjects("is:unread"), store.subjects("is:starred")) == ({"n2", "n3", "n5"}, {"n4"})
    store.write({"inbox/.mh_sequences": b""})
    assert (store.subjects("is:unread"), len(store.subjects())) == (set(), 5)


def test_protons_labels_are_folders(store):
    own = "Q2hvaXI=="
    files = {
        "labels.json": json.dumps({"Payload": [{"ID": own, "Name": "Choir", "Path": "Clubs/Choir"}]}).encode()
    }
    for name, labels in {"a": ["0", "5", own], "spam": ["4", "5", own], "draft": ["1", "3", "5"]}.items():
        metadata = json.dumps({"Payload": {"LabelIDs": labels, "Unread": name == "spam"}})
        files |= {f"{name}.eml": note(name), f"{name}.metadata.json": metadata.encode()}
    store.write(files)
    assert {(m.subject, m.read, m.discarded) for m in store.messages()} == {
        ("a", True, False),
        ("spam", False, True),
    }
    assert store.subjects("in:choir") == {"a"}
    assert store.library.problems() == []


def emlx(data, flags):
    return b"%d\n%s<?xml?><plist><key>flags</key><integer>%d</integer></plist>\n" % (len(data), data, flags)


@pytest.mark.parametrize(
    "files",
    [
        {"Box/cur/1741600800.a;2,DS": note("x")},
        {"Entwürfe": mbox(note("x"))},
        {".Drafts/cur/1741600800.a;2,S": note("x")},
        {"Unsent Messages": mbox(note("x", **{"X-Mozilla-Draft-Info": "internal/draft"}))},
        {"All.mbox": mbox(note("x", **{"X-Gmail-Labels": "Important,Drafts,Opened"}))},
        {"Box": mbox(note("x", **{"X-Status": "T"}))},
        {"Messages/1.emlx": emlx(note("x"), 0x41)},
    ],
)
def test_a_draft_is_left_out(store, files):
    assert store.write(files | {"other.eml": note("other")}).subjects() == {"other"}
    assert store.library.problems() == []


@pytest.mark.parametrize(
    "files",
    [
        {"Drafts/1.eml": note("x", **RECEIVED)},
        {"Drafts/1.msg": msg_file(item(subject="x", body="The third draft of the lease.", flags=1))},
        {"Sent/cur/1741600800.a;2,DS": note("x")},
        {"1.eml": note("x", **RECEIVED, **{"X-Unsent": "1"})},
    ],
)
def test_mail_that_was_sent_is_no_draft_wherever_it_lies(store, files):
    assert [(m.subject, m.flaws) for m in store.write(files).messages()] == [("x", ())]


def test_a_saved_draft_says_what_it_is_and_is_never_a_reply(store):
    drafts = {"Plans": "new.msg", "RE: other": "reply.msg"}
    store.write(
        {name: msg_file(item(subject=subject, body="Yes.", flags=8)) for subject, name in drafts.items()}
    )
    assert [(m.subject, m.flaws) for m in store.messages()] == [
        ("Plans", ("this is a draft, which was not sent",))
    ]
    assert [(Path(p.where).name, p.reason) for p in store.library.problems()] == [
        ("reply.msg", "an unsent draft")
    ]


def test_a_file_of_drafts_is_not_overwritten(tmp_path):
    write(tmp_path, {"Drafts": mbox(note("x", **{"X-Status": "T"}))})
    with pytest.raises(FqgviewError, match="holds mail"):
        refuse_to_overwrite_mail(tmp_path / "Drafts")


@pytest.mark.parametrize(
    ("folder", "role"),
    [
        ("home/Mail/INBOX.Junk", FolderRole.JUNK),
        ("[Gmail]/Papierkorb", FolderRole.TRASH),
        ("Trash/Old club", FolderRole.TRASH),
        ("ada/deleted_items", FolderRole.TRASH),
        ("Sent-1", FolderRole.SENT),
        ("sent-mail-2019", FolderRole.SENT),
        ("Junk E-mail.mbox", FolderRole.JUNK),
        ("junk/mail/Inbox", None),
        ("Drafts of the lease", None),
    ],
)
def test_the_role_of_a_folder(folder, role):
    assert folder_role(folder) is role


def test_a_request_asks_nothing_once_its_last_copy_is_in_the_trash(tmp_path, export):
    request = mail(
        "Bo, could you return the hall keys by Friday?",
        date=9,
        headers={"To": "Bo Ek <bo@example.org>", "Delivered-To": "bo@example.org"},
    )
    write(tmp_path, {"Inbox/1.eml": request, "Trash/1.eml": request})
    assert len(export(tmp_path, "--query=is:asked")) == 1
    (tmp_path / "Inbox/1.eml").unlink()
    assert (len(export(tmp_path, "--query=is:asked")), len(export(tmp_path, "--query=keys"))) == (0, 1)


@pytest.mark.parametrize(
    "separator",
    [
        "From - ada@example.org  Mon Mar 10 2025 11:00:00 GMT+0100 (Central European Time)",
        "From - Sat Apr 12 2025 15:59:28",
        "From ada@example.org Mon, 10 Mar 2025 11:00:00 +0100",
        "From Ada Renner 2025-03-10T11:00:00Z",
        "From ada@example.org 10.03.2025",
    ],
)
def test_any_date_will_do_in_a_separator(store, separator):
    pasted = b"From the log of 3 March 2025 at 10:00:\nFrom: cy@example.org\nSubject: Not a message\n\n"
    box = b"".join(separator.encode() + b"\n" + note(name) + b"\n" + pasted for name in "ab")
    assert store.write({"Inbox": box}).subjects() == {"a", "b"}
