"""Builds invented HTML mail, pictures and invitations."""

import struct
import zlib
from email import message_from_bytes, policy

from mailbuilder import mail

# Ways to keep a text from its reader.
HIDING = [
    '<div style="display: none">{}</div>',
    '<div style="DISPLAY:NONE !important"><p>{}</p></div>',
    '<span style="font-size:0">{}</span>',
    '<span style="font-size:1px">{}</span>',
    '<p style="visibility:hidden">{}</p>',
    '<p style="opacity:0">{}</p>',
    '<font color="white">{}</font>',
    '<p style="color:#fefefe">{}</p>',
    '<p style="color:transparent">{}</p>',
    '<table bgcolor="#003366"><tr><td style="color:rgb(0,51,102)">{}</td></tr></table>',
    '<div style="height:0;overflow:hidden">{}</div>',
    '<div style="position:absolute;left:-9999px">{}</div>',
    "<p hidden>{}</p>",
    "<style>.a p {{ display: none }}</style><div class=a><p>{}</p></div>",
]


def png(width, height, colour=b"\xd0\x20\x20", *, rows=None):
    """With `rows`, it holds only so many, whatever height it declares."""

    def chunk(kind, data):
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    pixels = zlib.compress((b"\0" + colour * width) * (height if rows is None else rows))
    header = chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0))
    return b"\x89PNG\r\n\x1a\n" + header + chunk(b"IDAT", pixels) + chunk(b"IEND", b"")


def html_mail(html, *, pictures=None, files=None, **fields):
    """`pictures` maps content IDs to bytes, and `files` maps names to bytes."""
    message = message_from_bytes(mail("", **fields), policy=policy.default)
    message.set_content(html, subtype="html")
    for name, content in (pictures or {}).items():
        message.add_related(content, "image", "png", cid=f"<{name}>")
    for name, content in (files or {}).items():
        message.add_attachment(content, "application", "octet-stream", filename=name)
    return bytes(message)


def invitation(*lines, method="REQUEST", uid="choir-practice@example.org", zone="", **fields):
    event = "\n".join(["BEGIN:VEVENT", f"UID:{uid}", "SUMMARY:Choir practice", *lines, "END:VEVENT"])
    text = f"BEGIN:VCALENDAR\nMETHOD:{method}\n{zone}{event}\nEND:VCALENDAR"
    return mail(text, headers={"Content-Type": "text/calendar; charset=utf-8"}, **fields)
