"""Builds small invented messages."""

from dataclasses import replace

from fqgview.graph.build import build_graph
from fqgview.graph.model import Aside
from fqgview.mail.decode.mime import decode


def mail(
    body,
    *,
    sender="Ada Renner <ada@example.org>",
    subject="Plans",
    id=None,
    parent=None,
    date=None,
    headers=None,
):
    """`id` and `parent` are Message-IDs without brackets; `date` is a header value, or an hour of one day."""
    if isinstance(date, int):
        date = f"Mon, 03 Mar 2025 {date:02}:00:00 +0000"
    fields = {
        "From": sender,
        "Subject": subject,
        "Date": date,
        "Message-ID": id and f"<{id}>",
        "In-Reply-To": parent and f"<{parent}>",
        "Content-Type": "text/plain; charset=utf-8",
        **(headers or {}),
    }
    return ("".join(f"{name}: {value}\n" for name, value in fields.items() if value) + f"\n{body}\n").encode()


def multipart(kind, *parts, **fields):
    """Each part is its header, a blank line and its body."""
    body = "".join(f"--b\n{part}\n" for part in parts) + "--b--"
    return mail(body, headers={"Content-Type": f"multipart/{kind}; boundary=b"}, **fields)


def graph_of(*mails):
    return build_graph([replace(decode(data), key=f"{number:06}") for number, data in enumerate(mails)])


def quoted(text, mark="> "):
    return "\n".join((mark + line).rstrip() for line in text.split("\n"))


def said(graph, hidden=False):
    return [s.text for s in graph.sentences if graph.fragments[s.fragment].hidden == hidden]


def asides(graph):
    return [(str(b.zone), b.text) for post in graph.posts for b in post.blocks if isinstance(b, Aside)]


def mbox(*mails):
    return b"".join(b"From - Mon Mar  3 09:00:00 2025\n" + data + b"\n" for data in mails)


def write(folder, files):
    """`files` maps relative paths to bytes."""
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)
    return folder
