"""What must hold for any bytes, for each parser. Most may refuse an input with UnreadableError."""

from collections import Counter
from datetime import UTC, datetime, timedelta
from functools import cache

from fqgview import paths
from fqgview.errors import UnreadableError
from fqgview.graph.build import build_graph
from fqgview.graph.model import Said
from fqgview.library.library import Library
from fqgview.library.search.hits import locate
from fqgview.library.search.query import parse
from fqgview.mail.decode.html.render import render_html
from fqgview.mail.decode.mime import attachment_content, decode
from fqgview.mail.message import Message, Person
from fqgview.mail.outlook.rtf import rtf_to_html
from fqgview.mail.stores.mbox import split_mbox
from fqgview.present.pages.summary import SummaryPage
from fqgview.present.pages.thread import thread_cards
from fqgview.text.words import words

NEXT_MESSAGE = "\f"
PEOPLE = Person("Ada Renner", "ada@example.org"), Person("Bo Ek", "bo@example.org"), None


def mbox(data):
    """Only separators are dropped, and it does not matter where the chunks end."""
    messages = list(split_mbox([data]))
    size = len(data) % 997 + 7
    assert list(split_mbox(data[at : at + size] for at in range(0, len(data), size))) == messages
    lost = Counter(map(bytes.strip, data.split(b"\n")))
    lost.subtract(line.strip() for message in messages for line in message.split(b"\n"))
    assert all(not line or line.startswith((b"From", b">From ")) for line in +lost), +lost


def mime(data):
    """Nothing is refused, all text can be stored, and each attachment can be saved or says why not."""
    try:
        message = decode(data)
    except UnreadableError as error:
        raise AssertionError("a message was refused") from error
    people = [message.sender, *message.to, *message.cc, *message.bcc]
    names = [attachment.name for attachment in message.attachments]
    " ".join([message.subject, message.body, message.unseen, *map(str, people), *names]).encode()
    assert all(0 <= span.start <= span.end <= len(message.body) for span in message.spans)
    for number, attachment in enumerate(message.attachments[:10]):
        assert len(attachment_content(data, number)) == attachment.size


def html(data):
    """Each span lies in the text, and begins and ends on a word."""
    body, unseen = render_html(data.decode(errors="replace"))
    (body.text + unseen).encode()
    for span in body.spans:
        covered = body.text[span.start : span.end]
        assert len(covered) == span.end - span.start and covered == covered.strip(), span


def cards(data):
    """Any HTML can be drawn: each sentence is in a row, and each range lies in its row's text."""
    graph = build_graph([decode(b"Content-Type: text/html\n\n" + data)])
    rows = [part for card in thread_cards(graph) for row in card for part in (row, *row.folded)]
    SummaryPage(graph)
    for row in rows:
        assert all(0 <= s.start <= s.end <= len(row.text) for s in (*row.spans, *row.marks, *row.links)), row
    drawn = {span.sentence for row in rows for span in row.spans}
    assert all(each.index in drawn for each in graph.sentences if words(each.text)), graph.sentences


def calendar(data):
    """Any event can be worded."""
    thread_cards(build_graph([decode(b"Content-Type: text/calendar\n\n" + data)]))


def tnef(data):
    mime(b"Content-Type: application/ms-tnef\n\n" + data)


def rtf(data):
    rtf_to_html(data).encode()


def quoting(data):
    """No word of a body is lost, and the graph is well-formed."""
    start = datetime(2025, 3, 3, tzinfo=UTC)
    graph = build_graph(
        [
            Message(
                subject="Plans",
                sender=PEOPLE[number % len(PEOPLE)],
                date=start + timedelta(hours=number),
                body=body,
                message_id=str(number),
                references=(str(number - 1),) if len(body) % 2 else (),
                key=str(number),
            )
            for number, body in enumerate(data.decode(errors="ignore").split(NEXT_MESSAGE))
        ]
    )
    for post in graph.posts:
        assert post.parent is None or post.parent < post.index
        assert post.message or (post.fragments and post.quoted_by)
        assert [block.fragment for block in post.blocks if isinstance(block, Said)] == list(post.fragments)
        if post.message:
            shown = (
                graph.text_of(graph.fragments[b.fragment]) if isinstance(b, Said) else b.text
                for b in post.blocks
            )
            lost = Counter("".join(words(post.message.body))) - Counter("".join(words(" ".join(shown))))
            assert not lost, lost
    assert all(fragment.sentences for fragment in graph.fragments)
    ancestors = []
    for fragment, parents in enumerate(graph.parents):
        assert all(parent < fragment for parent in parents)
        further = set().union(*(ancestors[parent] for parent in parents))
        assert further.isdisjoint(parents), "not transitively reduced"
        ancestors.append(further | set(parents))


def search(data):
    """Any text is a valid query."""
    library, graph = _demo()
    text = data.decode(errors="surrogateescape")  # As it would come from a command line.
    library.rows(library.search(text))
    locate(parse(text), graph)


@cache
def _demo():
    library = Library([paths.resource("demo")])
    library.refresh()
    return library, build_graph(library.conversation(library.search()[0]).messages)


TARGETS = {
    target.__name__: target for target in (mbox, mime, html, cards, calendar, tnef, rtf, quoting, search)
}
