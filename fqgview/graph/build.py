"""Builds the fragment quotation graph of a conversation (Carenini, Ng and Zhou 2007, section 3)."""

from collections.abc import Callable, Sequence
from functools import cache

from fqgview import limits
from fqgview.graph.assembly import assemble
from fqgview.graph.authors import unify_authors
from fqgview.graph.corpus import Corpus
from fqgview.graph.drafts import Draft
from fqgview.graph.model import Graph
from fqgview.graph.ordering import by_date, header_ancestors, tracing_order
from fqgview.graph.parents import infer_parent
from fqgview.graph.passages import lay_out, mark_cuts
from fqgview.graph.repeats import label_repeated_closings
from fqgview.graph.speakers import Speakers
from fqgview.graph.tracing import Tracer
from fqgview.mail.message import Message
from fqgview.mail.subjects import title
from fqgview.quoting.lines import OWN
from fqgview.quoting.voices import Body, split_voices
from fqgview.quoting.zones import Zone
from fqgview.quoting.zoning import label_zones, stretches
from fqgview.text.language import detect_language
from fqgview.text.words import words

_LANGUAGE_SAMPLE_LINES = 300


def build_graph(messages: Sequence[Message], id: str = "") -> Graph:
    limits.require(len(messages), limits.CONVERSATION_MESSAGES, "messages in a conversation")
    size = sum(len(message.body) for message in messages)
    limits.require(size, limits.CONVERSATION_CHARACTERS, "characters in a conversation")
    messages = by_date(messages)
    words_of = cache(words)  # Most lines are quoted again and again.
    bodies = [_zoned(message, words_of) for message in messages]
    label_repeated_closings(messages, bodies)
    language = _language(bodies)
    references = header_ancestors(messages)
    corpus, speakers = Corpus(), Speakers()
    traced: dict[int | None, Draft] = {}
    present: list[Draft] = []
    for number in tracing_order(bodies, references):
        message, body = messages[number], bodies[number]
        draft = Draft(message, message.sender, (message.date,) if message.date else ())
        ancestors = [traced[other] for other in references[number] if other in traced]
        missing_parent = message.references[-1] if references[number][:1] == [None] else None
        draft.parent = traced.get(references[number][0]) if references[number] else None
        tracer = Tracer(draft, body, ancestors, missing_parent, corpus, speakers, language)
        tracer.trace()
        lay_out(draft, body, tracer, language)
        if draft.parent is None:
            draft.parent = speakers.by_missing_id.get(missing_parent or "")
            draft.parent = draft.parent or infer_parent(draft, body, present, speakers)
            _hang_under(draft, ancestors)
        speakers.add(draft)
        present.append(traced.setdefault(number, draft))
        body.lines.clear()
    drafts = [*present, *speakers.recovered]
    mark_cuts(drafts)
    unify_authors(drafts)
    subject = next(
        (title(draft.message.subject) for draft in present if draft.message and draft.message.subject), ""
    )
    return assemble(present, speakers.recovered, id, subject, language)


def _zoned(message: Message, words_of: Callable[[str], list[str]]) -> Body:
    body = split_voices(message.body, message.sender)
    label_zones(stretches(body).get(OWN, []), body.voices[OWN])
    for line in body.lines:
        if line.text:
            line.words = words_of(line.text)
    return body


def _language(bodies: Sequence[Body]) -> str:
    lines = [
        line for body in bodies[:40] for line in body.lines[:80] if line.text and line.zone is Zone.PROSE
    ]
    lines.sort(key=lambda line: line.voice != OWN)
    return detect_language("\n".join(line.text[:500] for line in lines[:_LANGUAGE_SAMPLE_LINES]))


def _hang_under(draft: Draft, ancestors: Sequence[Draft]) -> None:
    """Where the quotes lead to no present message, the nearest one in the References is the ancestor."""
    top, seen = draft, {draft}
    while top.parent and not top.parent.is_present and top.parent not in seen:
        top = top.parent
        seen.add(top)
    if ancestors and top.parent is None:
        top.parent = ancestors[0]
