"""Decides which message each one replies to, and which forwards which."""

from collections import Counter
from collections.abc import Sequence

from fqgview.graph.drafts import Draft, QuoteDraft
from fqgview.graph.matching.claims import enclosed_by_date, is_forwarded
from fqgview.graph.matching.speakers import Speakers, agrees_in_time
from fqgview.graph.matching.traced import TracedBody
from fqgview.graph.matching.tracing import Tracer
from fqgview.graph.ordering import cited_ids
from fqgview.mail.people import name_words, same_person
from fqgview.mail.subjects import has_reply_prefix, subject_key
from fqgview.quoting.lines import OWN
from fqgview.text.words import words

_MOST_CANDIDATES = 30


def infer_parent(
    draft: Draft, body: TracedBody, earlier: Sequence[Draft], speakers: Speakers
) -> Draft | None:
    """For a message whose headers name no present parent."""
    if not draft.has_said_anything() and any(voice.is_enclosed for voice in body.voices[2:]):
        return None  # A digest answers none of its posts.
    return _quoted(draft, earlier) or _attributed(body, speakers) or _addressed(draft, earlier)


def relate_speakers(draft: Draft, body: TracedBody, tracer: Tracer) -> None:
    """A recovered message replies to the one that it quotes, or else to the enclosed one before it."""
    assert draft.message is not None
    for voice, speaker in sorted(tracer.speaker_of.items())[1:]:
        above = body.voices[voice].above
        while above not in tracer.speaker_of:
            above = body.voices[above].above
        quoter = tracer.speaker_of[above]
        if quoter is speaker:
            continue
        if not quoter.is_present and quoter.parent is None:
            quoter.parent = speaker
        if above == body.voices[voice].above and is_forwarded(body, voice, draft.message):
            speaker.forwarded_by[quoter] = None
        if voice in tracer.unanswered:
            speaker.may_hold_answers_of[quoter] = None
    latest: dict[str, Draft] = {}
    for voice in enclosed_by_date(body.voices):
        origin = body.voices[voice].origin
        if origin and voice in tracer.speaker_of:
            speaker, matter = tracer.speaker_of[voice], subject_key(origin.subject)
            is_answer = not origin.subject or has_reply_prefix(origin.subject)
            if is_answer and not (speaker.is_present or speaker.parent) and latest.get(matter) is not speaker:
                speaker.parent = latest.get(matter)
            latest[matter] = speaker


def name_recovered_ancestors(draft: Draft, speakers: Speakers) -> None:
    """Give recovered ancestors their Message-IDs: a chain of them runs parallel to the References."""
    assert draft.message is not None
    ancestor = draft.parent
    for reference in cited_ids(draft.message):
        if ancestor is None or ancestor.is_present:
            return
        if speakers.by_missing_id.setdefault(reference, ancestor) is not ancestor:
            return
        ancestor = ancestor.parent


def attach_by_references(lineage: Sequence[Draft]) -> None:
    """Give the top of a recovered chain a parent. `lineage` is a message and its known ancestors."""
    top, seen = lineage[0], {lineage[0]}
    for ancestor in lineage[1:]:
        while top.parent and not top.parent.is_present and top.parent not in seen:
            seen.add(top := top.parent)
        if top.parent is None and ancestor not in seen:
            top.parent = ancestor


def _quoted(draft: Draft, earlier: Sequence[Draft]) -> Draft | None:
    """The latest present message that the draft quotes directly, or else the recovered one it quotes most."""
    quotes = [item for item in draft.items if isinstance(item, QuoteDraft)]
    passages = [passage for quote in quotes for passage in quote.passages if passage.speaker]
    top = min((passage.depth for passage in passages), default=0)
    sizes: Counter[Draft] = Counter()
    for passage in passages:
        if passage.depth == top and passage.speaker:
            sizes[passage.speaker] += sum(unit.size for unit in passage.units)
    # An unattributed quote of nothing in the conversation is more often from a manual than from mail.
    known = [speaker for speaker in sizes if speaker.is_present or speaker.author or speaker.parent]
    if present := [speaker for speaker in known if speaker.is_present]:
        return max(present, key=earlier.index) if len(present) > 1 else present[0]
    return max(known, key=sizes.__getitem__, default=None)


def _attributed(body: TracedBody, speakers: Speakers) -> Draft | None:
    """The message that an attribution names, even if nothing of it is quoted."""
    for voice in body.voices[1:]:
        if voice.above == OWN and voice.origin:
            named = speakers.named_by(voice.origin)
            if named and (agrees_in_time(named[0], voice.origin) or not voice.origin.dates):
                return named[0]
    return None


def _addressed(draft: Draft, earlier: Sequence[Draft]) -> Draft | None:
    """With no quote to go by: the latest message by somebody whom it greets or is sent to."""
    message = draft.message
    assert message is not None
    if message.references:
        return None
    candidates = earlier[-_MOST_CANDIDATES:]
    if not (has_reply_prefix(message.subject) or message.thread_keys):
        subject = subject_key(message.subject)
        candidates = [
            d for d in candidates if d.message and _same_matter(subject_key(d.message.subject), subject)
        ]
    opening = set(words(message.body[:200])[:8])

    def likelihood(other: Draft) -> tuple[bool, bool, bool]:
        author = other.author
        if author is None or (draft.author and same_person(author, draft.author)):
            return False, False, False
        return (
            True,
            bool(opening & name_words(author)),
            any(same_person(author, to) for to in message.to[:20]),
        )

    return max(reversed(candidates), key=likelihood, default=None)


def _same_matter(earlier: str, key: str) -> bool:
    """Of two subject keys. A gateway's tag, as in "EXTERNAL: RE: Plans", can hide a reply's prefix."""
    return earlier == key or bool(earlier and key.endswith(earlier))
