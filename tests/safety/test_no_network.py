"""Watches the system calls of the real program on mail that points at a server and at a local file."""

import re
import select
import socket
import sys
from pathlib import Path

import pytest
from htmlbuilder import html_mail, invitation, png
from mailbuilder import mail

CALLS = "%network,%file"


@pytest.fixture
def server():
    with socket.create_server(("127.0.0.1", 0)) as listening:
        yield listening


@pytest.fixture
def folder(tmp_path, server):
    url = f"http://127.0.0.1:{server.getsockname()[1]}"
    bait = tmp_path / "bait.png"
    bait.touch()
    markup = f"<img src='{url}/a.png'><img src='{bait.as_uri()}'><img src='{bait}'>"
    page = (
        f'<link rel="stylesheet" href="{url}/b.css"><style>@import "{url}/c.css"; '
        f"p {{ background: url({url}/d.png) }}</style><iframe src='{url}/e'></iframe>"
        f"<script src='{url}/f.js'></script><p>Look at this picture.</p>{markup}"
    )
    folder = tmp_path / "mail"
    folder.mkdir()
    names = {"sender": f'"{markup}" <ada@example.org>', "subject": markup}
    drawing = (
        f"<svg xmlns='http://www.w3.org/2000/svg'><image href='{url}/g.png'/><image href='{bait}'/></svg>"
    )
    html = f"<img src=cid:real><img src=cid:svg><a href='{url}/h'>A link</a>{page}"
    pictures = {"real": png(40, 30), "svg": drawing.encode()}
    (folder / "1.eml").write_bytes(html_mail(html, pictures=pictures, id="1@x", date=9, **names))
    event = [f"DTSTART;TZID=../../../..{bait}:20250710T190000", f"LOCATION:{markup}", f"ATTACH:{url}/i"]
    zone = f"BEGIN:VTIMEZONE\nTZID:../../../..{bait}\nTZURL:{url}/j\nEND:VTIMEZONE\n"
    (folder / "3.eml").write_bytes(invitation(*event, zone=zone, parent="1@x", date=11, **names))
    (folder / "2.eml").write_bytes(mail(f"> Look at this picture.\n\n{page}", parent="1@x", date=10, **names))
    return folder


def leaks(calls, server):
    connections, _, _ = select.select([server], [], [], 0)
    return [call for call in calls if re.search(r"AF_INET|bait\.png", call)] + connections


def test_the_watch_sees_a_connection(traced, server):
    connect = f"import socket; socket.create_connection({server.getsockname()})"
    found = leaks(traced(CALLS, sys.executable, "-c", connect), server)
    assert server in found and len(found) > 1


def test_the_command_line(traced, server, folder, program, tmp_path):
    calls = traced(
        CALLS, program, "export", folder, "--format", "html", "--whole-thread", "-o", tmp_path / "out.html"
    )
    assert "Look at this picture." in (tmp_path / "out.html").read_text()
    assert leaks(calls, server) == []


def test_the_window(traced, server, folder, tmp_path):
    output = tmp_path / "exports"
    output.mkdir()
    calls = traced(CALLS, sys.executable, Path(__file__).with_name("show_and_export.py"), folder, output)
    assert len(list(output.iterdir())) == 7
    assert "Look at this picture." in (output / "export.html").read_text()
    assert leaks(calls, server) == []
