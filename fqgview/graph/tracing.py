"""Traces each quoted voice of one message to its origin, recovering what has none."""

import re
from collections import Counter
from collections.abc import Sequence

from fqgview.graph.corpus import Corpus
from fqgview.graph.drafts import Draft
from fqgview.graph.matching import Matcher
from fqgview.graph.model import Alteration
from fqgview.graph.overrules import overrule
from fqgview.graph.recovery import new_stretches, recover
from fqgview.graph.sifting import NEW, Sifter
from fqgview.graph.speakers import Speakers, fits, identify
from fqgview.mail.phrases import any_phrase
from fqgview.quoting.lines import OWN, Line, Origin, label
from fqgview.quoting.voices import Body
from fqgview.quoting.zones import SAID, Zone
from fqgview.quoting.zoning import label_zones, stretches

_ADDED_IN_TRANSIT = (Zone.DISCLAIMER, Zone.FOOTER, Zone.NOTICE, Zone.ARMOUR)
_INLINE_CUE = re.compile(any_phrase("inline_cues"), re.IGNORECASE)
_ANSWER_TAG = re.compile(r"\s*(?:\[[A-Z][\w .]{0,20}\]|[A-Z]{2,3}:\s|=+>|\*\*\*?\s|-+>)")


class Tracer:
    def __init__(
        self,
        draft: Draft,
        body: Body,
        ancestors: Sequence[Draft],
        missing_parent: str | None,
        corpus: Corpus,
        speakers: Speakers,
        language: str,
    ) -> None:
        self.matcher = Matcher(corpus, ancestors)
        self.speaker_of: dict[int, Draft] = {OWN: draft}
        self.alterations: dict[int, list[Alteration]] = {}
        self._draft, self._body, self._ancestors = draft, body, ancestors
        self._missing_parent, self._speakers, self._language = missing_parent, speakers, language

    def trace(self) -> None:
        body = self._body
        self.matcher.match(body.lines)
        overrule(body, self._draft, self.matcher)
        self._quoted = self.matcher.units(line for line in body.lines if line.voice != OWN)
        self._runs = stretches(body)
        self._known_words = len(self.matcher.corpus.words)
        self._direct = min((voice for voice in self._runs if body.voices[voice].depth == 1), default=None)
        # Deepest first: those were written first, and answers found in them pass upward.
        for voice in sorted(range(1, len(body.voices)), key=lambda voice: -body.voices[voice].depth):
            if voice in self._runs:
                self._trace_voice(voice)

    def _trace_voice(self, voice: int) -> None:
        runs, matcher = self._runs[voice], self.matcher
        lines = [line for run in runs for line in run]
        claim = self._body.voices[voice].origin or Origin()
        expected = self._expected(voice)
        if not matcher.is_verbatim(lines):
            if len(matcher.corpus.words) > self._known_words:
                self._match_again(runs)
            label_zones(runs, self._body.voices[voice])
        votes = self._eligible_votes(voice, lines)
        named = self._speakers.named_by(claim)
        size = sum(len(line.words) for line in lines if line.zone in SAID)
        origin = identify(claim, votes, size, expected, named)
        if not matcher.is_verbatim(lines):
            near = [d for d in (origin, *named[:3], *self._nearby(claim)) if d and fits(d, claim)]
            for run in runs:
                matcher.match_short(run, near, origin)
            origin = origin or identify(claim, self._eligible_votes(voice, lines), size, expected, named)
        if not matcher.is_verbatim(lines) or (origin is None and not matcher.votes(lines)):
            origin = self._sift(voice, origin, claim)
        origin = origin or self._most_quoted(lines)
        if origin:
            self.speaker_of[voice] = origin
        if origin and not origin.is_present and fits(origin, claim):
            self._speakers.learn(origin, claim)
            if voice == self._direct and self._missing_parent:
                self._speakers.by_missing_id.setdefault(self._missing_parent, origin)

    def _expected(self, voice: int) -> Draft | None:
        if voice != self._direct:
            return None
        return (
            self._speakers.by_missing_id.get(self._missing_parent)
            if self._missing_parent
            else self._draft.parent
        )

    def _nearby(self, claim: Origin) -> list[Draft]:
        """Where an unattributed quote of a word or two may be from."""
        return [] if claim.author or self._missing_parent else [*self._ancestors[:5], *self._speakers.latest]

    def _match_again(self, runs: list[list[Line]]) -> None:
        """A deeper voice of this same body may have brought the text in."""
        for run in runs:
            if all(max(line.found, default=-1) < 0 for line in run):
                self.matcher.match(run)

    def _eligible_votes(self, voice: int, lines: list[Line]) -> Counter[Draft]:
        """A reply may echo the message that it quotes, but it is not that message."""
        votes = self.matcher.votes(lines)
        size = sum(len(line.words) for line in lines)
        for deeper, speaker in self.speaker_of.items():
            if deeper != OWN and self._body.voices[deeper].above == voice and votes[speaker] < 0.8 * size:
                del votes[speaker]
        return votes

    def _most_quoted(self, lines: list[Line]) -> Draft | None:
        votes = self.matcher.votes(lines)
        return votes.most_common(1)[0][0] if votes else None

    def _sift(self, voice: int, origin: Draft | None, claim: Origin) -> Draft | None:
        marked = self._body.voices[voice].marked
        sifter = Sifter(self.matcher, origin, self._quoted, not marked, self._language)
        runs = self._runs[voice] = [self._sifted(sifter, run) for run in self._runs[voice]]
        self.alterations[voice] = sifter.alterations
        lines = [line for run in runs for line in run]
        new = [stretch for run in runs for stretch in new_stretches(run)]
        if origin and origin.is_present:
            has_original = any(unit.draft is origin for unit in self.matcher.units(lines))
            if has_original or self._follows_bare_attribution(voice, origin):
                self._place_additions(voice, new)
                return origin
            origin = None
        if not any(line.zone in SAID and line.words for stretch in new for line in stretch):
            return origin
        if origin is None and self._is_console(voice, lines, claim):
            self._hand_up(voice, [lines], with_marks=True)
            return None
        return self._recover(origin or self._start_recovery(claim), runs)

    def _sifted(self, sifter: Sifter, run: list[Line]) -> list[Line]:
        sifted = sifter.sift(run)
        if len(sifted) > len(run):
            start = self._body.lines.index(run[0])
            self._body.lines[start : start + len(run)] = sifted
        return sifted

    def _follows_bare_attribution(self, voice: int, origin: Draft) -> bool:
        """Whether the writer deleted all of the quote and typed under what introduced it."""
        return (
            not self._body.voices[voice].marked
            and origin is self._draft.parent
            and origin.has_said_anything()
        )

    def _is_console(self, voice: int, lines: list[Line], claim: Origin) -> bool:
        if claim != Origin() or not self._body.voices[voice].marked or self._missing_parent:
            return False
        worded = [line for line in lines if line.words]
        return all(line.zone is Zone.CODE and NEW in line.found for line in worded)

    def _place_additions(self, voice: int, new: list[list[Line]]) -> None:
        """Text that the present original lacks is an answer typed into the quote, or from elsewhere."""
        new = [kept for stretch in new if (kept := [x for x in stretch if x.zone not in _ADDED_IN_TRANSIT])]
        if not self._body.voices[voice].marked:
            self._hand_up(voice, new)
            return
        new = [stretch for stretch in new if any(line.zone in SAID and line.words for line in stretch)]
        expects_answers = voice == self._direct and self._announces_answers()
        answers = [s for s in new if voice == self._direct and self._is_answer(s, expects_answers)]
        if strays := [stretch for stretch in new if stretch not in answers]:
            self._recover(self._start_recovery(Origin()), strays)
            inserted = (stretch for stretch in strays if self._is_inside_quote(voice, stretch))
            self.alterations[voice] += (Alteration("", " ".join(x.text for x in s).strip()) for s in inserted)
        self._hand_up(voice, answers)

    def _is_inside_quote(self, voice: int, stretch: list[Line]) -> bool:
        run = next(run for run in self._runs[voice] if stretch[0] in run)
        return sum(bool(line.words) for line in run) > sum(bool(line.words) for line in stretch)

    def _announces_answers(self) -> bool:
        said = [
            line.text for line in self._body.lines if line.voice == OWN and line.zone in SAID and line.words
        ]
        return not said or bool(_INLINE_CUE.search(" ".join(said[:3])))

    def _is_answer(self, stretch: list[Line], expects_answers: bool) -> bool:
        first = next(line for line in stretch if line.words)
        assert self._direct is not None
        return bool(_ANSWER_TAG.match(first.text)) or (
            expects_answers and self._is_inside_quote(self._direct, stretch)
        )

    def _hand_up(self, voice: int, new: list[list[Line]], with_marks: bool = False) -> None:
        above = self._body.voices[voice].above
        new = [stretch for stretch in new if any(line.words for line in stretch)]
        for stretch in new:
            label(stretch, Zone.CODE if with_marks else Zone.PROSE)
            for line in stretch:
                line.voice, line.found = above, [-1] * len(line.words)
                line.text = f"> {line.text}" if with_marks and line.text else line.text
        if new:
            self._runs = stretches(self._body)
            label_zones(self._runs[above], self._body.voices[above])

    def _start_recovery(self, claim: Origin) -> Draft:
        draft = Draft(None, claim.author, claim.dates, first_quoter=self._draft)
        self._speakers.add(draft)
        return draft

    def _recover(self, draft: Draft, runs: list[list[Line]]) -> Draft:
        recover(draft, runs, self.matcher, self._language)
        return draft
