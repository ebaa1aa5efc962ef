"""Traces each quoted voice of one message to its origin, recovering what has none."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from itertools import groupby

from fqgview.graph.drafts import Draft, Unit
from fqgview.graph.matching.additions import announces_answers, is_console, sort_additions
from fqgview.graph.matching.classify_quotes import NEW, Sifter
from fqgview.graph.matching.corpus import Corpus
from fqgview.graph.matching.matcher import FIRM_WORDS, Matcher
from fqgview.graph.matching.speakers import Speakers, fits, identify
from fqgview.graph.model import Alteration
from fqgview.graph.recovery import new_stretches, recover
from fqgview.graph.zone_corrections import overrule
from fqgview.quoting.lines import OWN, Line, Origin, label
from fqgview.quoting.voices import Body
from fqgview.quoting.zones.model import BOILERPLATE, SAID, Zone
from fqgview.quoting.zones.zoning import label_zones, stretches

_ADDED_IN_TRANSIT = (*BOILERPLATE, Zone.NOTICE, Zone.ARMOUR, Zone.HEADERS)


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
        self._runs = stretches(body)
        self._known_words = len(self.matcher.corpus.words)
        self._direct = min((voice for voice in self._runs if body.voices[voice].depth == 1), default=None)
        # Deepest first: those were written first, and answers found in them pass upward.
        for voice in sorted(range(1, len(body.voices)), key=lambda voice: -body.voices[voice].depth):
            if voice in self._runs:
                self._trace_voice(voice)

    @cached_property
    def _quoted(self) -> Counter[Unit]:
        return self.matcher.units(line for line in self._body.lines if line.voice != OWN)

    def _trace_voice(self, voice: int) -> None:
        runs, matcher = self._runs[voice], self.matcher
        lines = [line for run in runs for line in run]
        claim = self._body.voices[voice].origin or Origin()
        expected = self._expected(voice)
        if not (is_verbatim := matcher.is_verbatim(lines)):
            if len(matcher.corpus.words) > self._known_words:
                self._match_again(runs)
            label_zones(runs, self._body.voices[voice])
        votes = matcher.votes(lines)
        size = votes.total() if is_verbatim else sum(len(line.words) for line in lines if line.zone in SAID)
        named = self._speakers.named_by(claim)
        origin = identify(claim, self._eligible(votes, voice, lines), size, expected, named)
        if not is_verbatim:
            near = [d for d in (origin, *named[:3], *self._nearby(claim)) if d and fits(d, claim)]
            for run in runs:
                matcher.match_short(run, near, origin)
            votes = matcher.votes(lines)
            origin = origin or identify(claim, self._eligible(votes, voice, lines), size, expected, named)
            is_verbatim = matcher.is_verbatim(lines)
        origin = origin and self._speakers.stand_ins.get(origin, origin)
        if not is_verbatim or (origin is None and not votes):
            origin = self._sift(voice, origin, claim)
            self._learn_boilerplate(lines)
        origin = origin or self._most_quoted(lines)
        if origin:
            self.speaker_of[voice] = origin
        if origin and not origin.is_present and fits(origin, claim):
            self._speakers.learn(origin, claim)
            if voice == self._direct and self._missing_parent:
                self._speakers.by_missing_id.setdefault(self._missing_parent, origin)

    def _learn_boilerplate(self, lines: list[Line]) -> None:
        """A list's footer may be in no original, but it is in every later quote, which then traces whole."""
        for zone, group in groupby(lines, key=lambda line: line.zone):
            run = list(group)
            if zone in BOILERPLATE and any(min(line.found, default=0) < 0 for line in run):
                self.matcher.corpus.add([Unit(self._draft, zone, "\n".join(x.text for x in run), "\n")])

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

    def _eligible(self, votes: Counter[Draft], voice: int, lines: list[Line]) -> Counter[Draft]:
        """A reply may echo the message that it quotes, but it is not that message."""
        votes = votes.copy()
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
        runs = [self._sifted(sifter, run) for run in self._runs[voice]]
        self.alterations[voice] = sifter.alterations
        is_complete = origin is not None and origin.is_present
        if marked and (is_complete or (claim == Origin() and not self._missing_parent)):
            self._hand_up(voice, list(filter(is_console, runs[bool(claim.author) :])), with_marks=True)
            runs = [run for run in runs if run[0].voice == voice]
        stub = origin if origin and origin.is_stub else None
        if origin and is_complete:
            if self._is_really(voice, origin, runs):
                self._place_additions(voice, runs)
                return origin
            origin = None
            sifter.alterations.clear()
        if any(line.zone in SAID and NEW in line.found for run in runs for line in run):
            origin = origin or self._start_recovery(claim, stub)
            recover(origin, runs, self.matcher, self._language)
        return origin

    def _sifted(self, sifter: Sifter, run: list[Line]) -> list[Line]:
        sifted = sifter.sift(run)
        if len(sifted) > len(run):
            start = self._body.lines.index(run[0])
            self._body.lines[start : start + len(run)] = sifted
        return sifted

    def _is_really(self, voice: int, origin: Draft, runs: list[list[Line]]) -> bool:
        """Whether the voice is that present message with additions, and not an absent one that echoes it."""
        lines = [line for run in runs for line in run]
        traced = self.matcher.votes(lines)[origin]
        if origin is self._draft.parent:
            # With nothing traced, the writer deleted the quote and typed under what introduced it.
            return traced > 0 or (not self._body.voices[voice].marked and origin.has_said_anything())
        new = sum(len(line.words) for line in lines if NEW in line.found and line.zone in SAID)
        if voice == self._direct and self._missing_parent:
            return traced >= 2 * new
        return traced >= (new if self._body.voices[voice].marked else min(new, FIRM_WORDS))

    def _place_additions(self, voice: int, runs: list[list[Line]]) -> None:
        """Text that the present original lacks is an answer typed into the quote, or from elsewhere."""
        if not self._body.voices[voice].marked:
            new = (stretch for run in runs for stretch in new_stretches(run))
            self._hand_up(voice, [[x for x in stretch if x.zone not in _ADDED_IN_TRANSIT] for stretch in new])
            return
        is_direct = voice == self._direct
        additions = sort_additions(runs, is_direct, is_direct and announces_answers(self._body.lines))
        self.alterations[voice] += additions.alterations
        if additions.strays:
            recover(self._start_recovery(Origin()), additions.strays, self.matcher, self._language)
        self._hand_up(voice, additions.answers)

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

    def _start_recovery(self, claim: Origin, stub: Draft | None = None) -> Draft:
        draft = Draft(None, claim.author, claim.dates, first_quoter=self._draft)
        if stub:
            draft.author, draft.dates, draft.parent = stub.author, stub.dates, stub
            self._speakers.stand_ins[stub] = draft
        self._speakers.add(draft)
        return draft
