"""A saved or opened attachment is labelled as coming from outside, in each system's way."""

import ctypes
import re
import sys
from types import SimpleNamespace

import pytest
from mailbuilder import multipart, write

from fqgview import api
from fqgview.services import attachments

FILE = "Content-Type: text/plain; name=terms.txt\nContent-Disposition: attachment\n\nThe terms."


@pytest.fixture(params=[attachments.save_attachment, attachments.copy_to_open])
def written_on(request, tmp_path, monkeypatch):
    folder = write(tmp_path / "mail", {"1.eml": multipart("mixed", "\nSee the file.", FILE)})
    with api.open_mail(folder) as mail:
        ((message,),) = (each.messages for each in mail.conversations())

    def run(platform):
        monkeypatch.setattr(attachments, "sys", SimpleNamespace(platform=platform))
        return request.param((folder,), message, 0, tmp_path)

    return run


def test_windows_gets_the_mark_of_the_web(written_on):
    file = written_on("win32")
    with file.with_name(f"{file.name}:Zone.Identifier").open("rb") as stream:  # Elsewhere, a file.
        assert stream.read() == b"[ZoneTransfer]\r\nZoneId=3\r\n"


@pytest.mark.skipif(sys.platform == "win32", reason="needs a C library")
def test_macos_gets_the_quarantine_flag(written_on, monkeypatch):
    calls = []
    monkeypatch.setattr(
        ctypes, "CDLL", lambda _: SimpleNamespace(setxattr=lambda *given: calls.append(given))
    )
    file = written_on("darwin")
    ((path, name, value, size, *_),) = calls
    assert (path, name, size.value) == (bytes(file), b"com.apple.quarantine", len(value))
    assert re.fullmatch(rb"0081;[0-9a-f]{8};fqgview;", value)
