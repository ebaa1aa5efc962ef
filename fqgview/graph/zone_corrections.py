"""Corrects what a body alone suggested about its own text, now that the originals are known."""

import re
from itertools import groupby, pairwise

from fqgview.graph.drafts import Draft
from fqgview.graph.matching.matcher import LONG_RUN_WORDS, Matcher
from fqgview.graph.matching.traced import Run, TracedBody, TracedLine
from fqgview.mail.people import may_be_same_person
from fqgview.quoting.lines import BOILERPLATE, INTRODUCTIONS, OWN, SAID, Zone, label, paragraphs
from fqgview.quoting.zones.shapes import reads_as_prose

_LINK_PART = re.compile(r"[<>@]|://|\S{30}")


def correct_zones(body: TracedBody, draft: Draft, matcher: Matcher) -> None:
    """Move lines between the writer's voice and the quotes, where their traced words show a mistake."""
    _return_false_orphans(body, matcher)
    _adopt_orphans(body.lines)
    _rejoin_displayed(body)
    _fold_copies(body, draft, matcher)
    _fold_quoted_code(body, draft, matcher)


def _return_false_orphans(body: TracedBody, matcher: Matcher) -> None:
    """What looked like the end of a wrapped line is an answer if the original goes on otherwise."""
    for before, line in pairwise(body.lines):
        if line.wrapped and line.raw.strip() == line.text.strip() and line.places and before.places:
            unit = matcher.index.unit_at(before.places[-1])
            if unit and unit.draft.is_present and not any(line.places) and not _LINK_PART.search(line.text):
                while body.voices[line.voice].prefixed:
                    line.move_to(body.voices[line.voice].above)
                line.wrapped = False


def _adopt_orphans(lines: Run) -> None:
    """An unprefixed line that carries on a quote, as the original does, is part of the quote."""
    for step, ordered in (1, lines), (-1, lines[::-1]):
        for quoted, line in pairwise(ordered):
            if line.voice == OWN != quoted.voice and line.places and quoted.places and all(line.places):
                first, second = (quoted, line)[::step]
                last = first.places[-1]
                if last and second.places[0] == last + 1 and line.zone not in INTRODUCTIONS:
                    line.move_to(quoted.voice)
                    line.wrapped, line.zone = step == 1, Zone.PROSE


def _rejoin_displayed(body: TracedBody) -> None:
    """In a quote, lines with one prefix more are no deeper quote if their message has them just there.

    They are its writer's own console, list or citation.
    """
    worded = [line for line in body.lines if line.words]
    runs = [list(run) for _, run in groupby(worded, key=lambda line: line.voice)]
    for step, ordered in (1, runs), (-1, runs[::-1]):
        for outer, run in pairwise(ordered):
            voice = body.voices[run[0].voice]
            if (
                voice.origin is None
                and outer[0].voice != OWN
                and voice.depth > body.voices[outer[0].voice].depth
            ):
                first, second = (outer, run)[::step]
                last = first[-1].places[-1]
                if last and second[0].places[0] == last + 1 and all(all(line.places) for line in run):
                    for line in run:
                        line.move_to(outer[0].voice)


def _fold_copies(body: TracedBody, draft: Draft, matcher: Matcher) -> None:
    """Somebody else's sentences are a quote even with no prefix on them."""
    voices: dict[Draft, int] = {}
    for paragraph in paragraphs([line for line in body.lines if not line.text or _is_own(line)]):
        places = [place for line in paragraph for place in line.places]
        if len(places) < LONG_RUN_WORDS or not matcher.in_long_runs.issuperset(places):
            continue
        unit = matcher.units(paragraph).most_common(1)[0][0]
        if unit.zone in BOILERPLATE:
            label(paragraph, unit.zone)
        elif unit.zone is Zone.PROSE and (
            len(places) > 3 * LONG_RUN_WORDS or any(reads_as_prose(x.text) for x in paragraph)
        ):
            source = unit.draft
            if not may_be_same_person(source.author, draft.author) or (
                source.is_present and source.author != draft.author
            ):
                voices[source] = voices.get(source) or body.add_voice(OWN, prefixed=True)
                for line in paragraph:
                    line.move_to(voices[source])


def _is_own(line: TracedLine) -> bool:
    return line.voice == OWN and line.zone in SAID


def _fold_quoted_code(body: TracedBody, draft: Draft, matcher: Matcher) -> None:
    """A ">" before code that an earlier message has is a quote prefix after all."""
    for is_doubtful, run in groupby(body.lines, key=lambda line: line.maybe_quoted and line.voice == OWN):
        if is_doubtful:
            lines = list(run)
            matcher.match_short(lines, [draft.parent] if draft.parent else [], draft.parent)
            if any(line.places for line in lines) and all(all(line.places) for line in lines):
                voice = body.add_voice(OWN, prefixed=True)
                for line in lines:
                    line.move_to(voice)
