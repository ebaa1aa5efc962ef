"""Which attachments are drawn, previewed or opened, and where Apple Mail keeps them."""

import pytest
from htmlbuilder import html_mail, png
from mailbuilder import multipart

from fqgview.errors import UnreadableError
from fqgview.mail.decode.mime import attachment_content, decode
from fqgview.mail.file_types import Preview, file_type, require_openable
from fqgview.mail.images import image_header


def attached(name, content):
    return decode(html_mail("See the file.", files={name: content})).attachments[0]


@pytest.mark.parametrize(
    ("name", "content", "kind"),
    [
        ("Offer.PDF", b"%PDF-1.7", ("PDF document", True, Preview.NONE)),
        ("photo.jpg", png(4, 3), ("Picture", True, Preview.PICTURE)),
        ("build.log", b"done", ("Log", True, Preview.TEXT)),
        ("taps.hex", b"00ff", ("HEX file", False, Preview.TEXT)),
        ("samples", b"\0\1\2", ("File", False, Preview.NONE)),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_plain_names_and_previews(name, content, kind):
    assert file_type(attached(name, content)) == kind


@pytest.mark.parametrize(
    "name",
    [
        "a.exe",
        "a.pdf.EXE",
        "a.exe. ",
        "a\u202efdp.scr",
        "a.bat:b",
        "a.py",
        "a.desktop",
        "a.html",
        "a.svg",
        "a.docm",
        "a",
    ],
)
def test_a_name_that_could_run_is_refused(name):
    with pytest.raises(UnreadableError, match="can only be saved"):
        require_openable(attached(name, b"hello"), b"hello")


@pytest.mark.parametrize("content", [b"MZ\x90\0", b"\x7fELF\2", b"#!/bin/sh\n", b"\n[Desktop Entry]\n"])
def test_a_program_under_a_document_name_is_refused(content):
    require_openable(attached("offer.pdf", b"%PDF"), b"%PDF")
    with pytest.raises(UnreadableError, match="can only be saved"):
        require_openable(attached("offer.pdf", content), content)


def test_a_header_that_is_cut_off_is_no_picture():
    jpeg = bytes.fromhex("ffd8 ffe0 0004 0000 ff ffc2 000b 08 0003 0004")
    for picture in (png(4, 3)[:24], jpeg, b"GIF89a\4\0\3\0"):
        assert image_header(picture)[1:] == (4, 3)
        assert not any(image_header(picture[:length]) for length in range(len(picture)))


@pytest.fixture
def apple(tmp_path):
    """A message whose attachment, MIME section 2.2, lies in a folder beside its own."""
    absent = "Content-Disposition: attachment; filename=../../secret\nX-Apple-Content-Length: 77\n"
    inner = f"Content-Type: multipart/mixed; boundary=c\n\n--c\n\nMore.\n--c\n{absent}\n\n--c--"
    (folder := tmp_path / "Attachments" / "12" / "2.2").mkdir(parents=True)
    data, emlx = multipart("mixed", "\nThe map.", inner), tmp_path / "Messages" / "12.partial.emlx"
    return folder, lambda: attachment_content(data, 0, [emlx])


def test_apple_mail_keeps_an_attachment_under_its_section_number(apple):
    folder, read = apple
    (folder / "Karte.png").write_bytes(b"the map")
    assert read() == b"the map"


def test_a_file_that_the_system_keeps_private_is_refused_with_the_reason(apple, monkeypatch):
    def deny(path):
        raise PermissionError(13, "Permission denied")

    folder, read = apple
    (folder / "Karte.png").write_bytes(b"the map")
    monkeypatch.setattr(type(folder), "read_bytes", deny)
    with pytest.raises(UnreadableError, match="Permission denied"):
        read()


def test_a_link_in_its_place_is_not_followed(apple, tmp_path):
    folder, read = apple
    (tmp_path / "secret").write_bytes(b"private")
    (folder / "map.png").symlink_to(tmp_path / "secret")
    with pytest.raises(UnreadableError, match="has not downloaded"):
        read()
