"""Builds the fragment quotation graph of a conversation (Carenini, Ng and Zhou 2007, section 3)."""

import gc
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache

from fqgview import limits
from fqgview.graph.assembly import assemble
from fqgview.graph.drafts import Draft
from fqgview.graph.matching.speakers import Speakers, unify_authors
from fqgview.graph.matching.traced import TracedBody, traced_copy
from fqgview.graph.matching.tracing import Tracer
from fqgview.graph.matching.word_index import WordIndex, require_words
from fqgview.graph.model import Graph
from fqgview.graph.ordering import by_date, cited_ids, header_ancestors, tracing_order
from fqgview.graph.parents import (
    attach_by_references,
    infer_parent,
    name_recovered_ancestors,
    relate_speakers,
)
from fqgview.graph.passages import lay_out, set_cuts
from fqgview.graph.repeats import label_repeated_closings
from fqgview.mail.message import Message
from fqgview.mail.subjects import title
from fqgview.quoting.lines import OWN, Origin, Zone
from fqgview.quoting.voices import split_voices
from fqgview.quoting.zones.software import label_link_previews
from fqgview.quoting.zones.zoning import label_zones, stretches
from fqgview.text.language import detect_language
from fqgview.text.words import words

_LANGUAGE_SAMPLE_LINES = 300


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Nearly all that a build allocates lives to its end, so looking for garbage only costs time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@_collector_paused()
def build_graph(messages: Sequence[Message], id: str = "") -> Graph:
    """The graph of one conversation's messages, which may come in any order.

    Each body is zoned on its own. Then, in an order that puts text before its quotes, each is traced against
    the words of those before it and laid out as a draft. Last, the drafts are cut into fragments and joined.
    """
    _check_size(messages)
    messages = by_date(messages)
    bodies = list(_zoned_bodies(messages))
    label_repeated_closings(messages, bodies)
    language = _language(bodies)
    references = header_ancestors(messages)
    index, speakers = WordIndex(), Speakers()
    traced: dict[int, Draft] = {}
    present: list[Draft] = []
    for number in tracing_order(bodies, references):
        message, body = messages[number], bodies[number]
        draft = Draft(
            message, (body.voices[OWN].origin or Origin()).author, (message.date,) if message.date else ()
        )
        cited = [None if other is None else traced.get(other) for other in references[number]]
        ancestors = list(filter(None, cited))
        missing_parent = cited_ids(message)[0] if references[number][:1] == [None] else None
        draft.parent = cited[0] if cited else None
        tracer = Tracer(draft, body, ancestors, missing_parent, index, speakers, language)
        tracer.trace()
        lay_out(draft, body, tracer, language)
        relate_speakers(draft, body, tracer)
        if draft.parent is None:
            draft.parent = speakers.by_missing_id.get(missing_parent or "")
            draft.parent = draft.parent or infer_parent(draft, body, present, speakers)
            name_recovered_ancestors(draft, speakers)
        speakers.add(draft)
        present.append(traced.setdefault(number, draft))
        body.lines.clear()
    for number, draft in traced.items():
        places = zip(cited_ids(messages[number]), references[number], strict=True)
        known = (speakers.by_missing_id.get(name) if at is None else traced[at] for name, at in places)
        attach_by_references([draft, *filter(None, known)])
    drafts = [*present, *speakers.recovered]
    set_cuts(drafts)
    unify_authors(drafts)
    subject = next(
        (title(draft.message.subject) for draft in present if draft.message and draft.message.subject), ""
    )
    return assemble(present, speakers.recovered, id, subject, language)


def _check_size(messages: Sequence[Message]) -> None:
    limits.require(len(messages), limits.CONVERSATION_MESSAGES, "messages in a conversation")
    characters = sum(len(message.body) for message in messages)
    limits.require(characters, limits.CONVERSATION_CHARACTERS, "characters in a conversation")
    lines = sum(message.body.count("\n") + 1 for message in messages)
    limits.require(lines, limits.CONVERSATION_LINES, "lines in a conversation")


def _zoned_bodies(messages: Sequence[Message]) -> Iterator[TracedBody]:
    words_of, written = cache(words), 0  # Most lines are quoted again and again.
    for message in messages:
        body = _zoned(message, words_of)
        written += sum(len(line.words) for line in body.lines if line.voice == OWN)
        require_words(written)  # Before the slow steps.
        yield body


def _zoned(message: Message, words_of: Callable[[str], list[str]]) -> TracedBody:
    body = split_voices(message.body, message.sender, message.to, message.subject)
    label_link_previews(body.lines, message.spans)
    label_zones(stretches(body).get(OWN, []), body.voices[OWN])
    return traced_copy(body, words_of)


def _language(bodies: Sequence[TracedBody]) -> str:
    lines = [
        line for body in bodies[:40] for line in body.lines[:80] if line.text and line.zone is Zone.PROSE
    ]
    lines.sort(key=lambda line: line.voice != OWN)
    return detect_language("\n".join(line.text[:500] for line in lines[:_LANGUAGE_SAMPLE_LINES]))
