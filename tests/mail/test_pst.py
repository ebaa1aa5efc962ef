"""No free library writes .pst files, so these tests put a stand-in for pypff's objects in its place."""

import sys
from types import SimpleNamespace as Stub

import pytest
from outlookbuilder import item

from fqgview.errors import Problem, UnreadableError
from fqgview.mail.decode.mime import decode
from fqgview.mail.stores import pst
from fqgview.mail.stores.pst import PstSource

HEAD = b"!BDN\0\0\0\0SM\x17\0"


def stored(source):
    def record_set(part):
        entries = [Stub(entry_type=t, value_type=kind, data=d) for t, (kind, d) in part.properties.items()]
        return Stub(entries=entries)

    return Stub(
        record_sets=[record_set(source)],
        recipients=Stub(record_sets=list(map(record_set, source.recipients))) if source.recipients else None,
        number_of_attachments=len(source.attachments),
        get_attachment=lambda index: stored(source.attachments[index]),
    )


def folder(identifier, name, messages=(), folders=()):
    def get_message(index):
        if messages[index] is None:
            raise OSError("pypff_get: unable to read item. libpff_read: bad checksum.")
        return stored(messages[index])

    return Stub(
        identifier=identifier,
        name=name,
        number_of_sub_folders=len(folders),
        get_sub_folder=folders.__getitem__,
        number_of_sub_messages=len(messages),
        get_sub_message=get_message,
    )


@pytest.fixture
def path(tmp_path):
    (tmp_path / "archive").write_bytes(HEAD + bytes(600))
    return tmp_path / "archive"


def test_folders_are_walked_past_damage_and_items_that_are_not_mail(path, monkeypatch):
    reply = item(subject="\x01\x05Re: Keys", recipients=[item(name="Bo Ek", recipient_type=1)], flags=1)
    forward = item(subject="Fw: Map", attachments=[item(name="Map", attachment_method=5)])
    inbox = folder(0x42, "Inbox", [None, reply], [folder(0x62, "Trips", [forward])])
    contacts = folder(0x82, "Contacts", [item(**{"class": "IPM.Contact"})])
    top = folder(0x22, "Top of Personal Folders", folders=[inbox, contacts, folder(0xA3, "Unread", [reply])])
    file = Stub(
        name_to_id_map=None,
        root_folder=folder(0x122, None, folders=[top]),
        message_store=stored(item(top_folder=bytes(20) + b"\x22\0\0\0")),
    )
    monkeypatch.setitem(sys.modules, "pypff", Stub(open_file_object=lambda stream: file))

    damaged, first, second, unopened = PstSource().read(path)

    assert damaged == Problem("Inbox message 1", "damaged message: unable to read item")
    assert (first.folder, first.read, decode(first.data).subject) == ("Inbox", True, "Re: Keys")
    assert decode(first.data).to[0].name == "Bo Ek"
    assert (second.folder, second.read) == ("Inbox/Trips", False)
    assert "attached message 'Map'" in unopened.reason


def test_an_attached_message_is_read_as_a_forward(path, monkeypatch):
    forward = item(subject="Fw: Map", attachments=[item(name="Map", attachment_method=5)])
    root = folder(0x122, None, folders=[folder(0x22, "Top", [forward])])
    file = Stub(root_folder=root, name_to_id_map=None, message_store=stored(item()))
    monkeypatch.setitem(sys.modules, "pypff", Stub(open_file_object=lambda stream: file))
    monkeypatch.setattr(pst, "attached_message", lambda _: stored(item(subject="Map", body="Turn left.")))
    (message,) = (decode(found.data) for found in PstSource().read(path))
    assert "> Turn left." in message.body and message.attachments[0].name == "Map.eml"


def test_without_the_extra_the_file_is_recognised_and_the_remedy_named(path, monkeypatch):
    monkeypatch.setitem(sys.modules, "pypff", None)
    assert PstSource().recognises(path, HEAD)
    assert not PstSource().recognises(path, b"!BDN is how this note starts")
    with pytest.raises(UnreadableError, match="pip install libpff-python"):
        list(PstSource().read(path))


def test_a_file_that_libpff_refuses(path):
    pytest.importorskip("pypff")
    with pytest.raises(UnreadableError, match="damaged Outlook data file"):
        list(PstSource().read(path))
