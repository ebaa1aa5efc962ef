"""Builds graphs and selections directly, with no mail behind them."""

from datetime import UTC, datetime

from fqgview.analysis.model import Analysis, Clue, Topic
from fqgview.graph.model import Edge, Fragment, Graph, Post, Quote, Said, Sentence
from fqgview.mail.message import Attachment, Message, Person
from fqgview.present.selection import Selection


def shaped(size, links):
    """A graph of one-fragment posts, from (reply, answered) pairs."""
    posts = tuple(Post(n, str(n), None, None, None, None, (Said(n),), range(n, n + 1)) for n in range(size))
    fragments = tuple(Fragment(n, n, range(n, n + 1), True) for n in range(size))
    sentences = tuple(Sentence(n, n, f"Point {n}.", "prose", "") for n in range(size))
    return Graph("id", "", "en", posts, fragments, sentences, tuple(Edge(a, b, "above") for a, b in links))


def conversation(text="Friday"):
    """Ada asks, Bo's answer is known only from Cy's quote, and Cy adds code. `text` is in every field."""
    ada, bo, cy = (Person(f"{name} {text}", f"{name.lower()}@example.org") for name in ("Ada", "Bo", "Cy"))
    nine, eight = (datetime(2025, 3, 3, hour, tzinfo=UTC) for hour in (9, 8))
    first = Message(text, ada, to=(bo,), date=nine, message_id="a@example.org", sources=(text,))
    last = Message(text, cy, date=eight, attachments=(Attachment(text, "text/csv", 5),))
    posts = (
        Post(0, "a", first, ada, nine, None, (Said(0),), range(1)),
        Post(1, "b", None, bo, datetime(2025, 3, 3, 10), 0, (Said(1),), range(1, 2), quoted_by=(2,)),
        Post(2, "c", last, cy, eight, 1, (Quote(text, (1,), (1,)), Said(2)), range(2, 3)),
    )
    fragments = (
        Fragment(0, 0, range(2), False),
        Fragment(1, 1, range(2, 3), True),
        Fragment(2, 2, range(3, 4), False),
    )
    sentences = (
        Sentence(0, 0, "When?", "prose", ""),
        Sentence(1, 0, "Left out.", "prose", " "),
        Sentence(2, 1, text, "prose", ""),
        Sentence(3, 2, f"x = 1\n  {text}", "code", ""),
    )
    edges = (Edge(1, 0, "above"), Edge(2, 1, "below", weak=True))
    analysis = Analysis(
        Graph("c1", text, "en", posts, fragments, sentences, edges),
        ranking=(2, 0, 1, 3),
        topics=(Topic(0, "dates"), Topic(1, text)),
        topic_of=(0, 0, 1, None),
        clues=((Clue("When", (1,), ("when",)),), (), (), ()),
        reasons=((),) * 4,
    )
    return Selection(analysis, frozenset({0, 2, 3}), with_brief=False)
