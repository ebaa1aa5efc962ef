"""Notes how the messages in one body stand to each other: which answers which, and which forwards which."""

from fqgview.graph.drafts import Draft
from fqgview.graph.matching.claims import enclosed_by_date, is_forwarded
from fqgview.graph.matching.traced import TracedBody
from fqgview.graph.matching.tracing import Tracer
from fqgview.mail.subjects import has_reply_prefix, subject_key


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
