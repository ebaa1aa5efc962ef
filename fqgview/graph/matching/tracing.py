"""Traces each quoted voice of one message to its origin, recovering what has none."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from itertools import groupby

from fqgview.graph.drafts import Draft, Unit
from fqgview.graph.matching.additions import announces_answers, is_console, sort_additions
from fqgview.graph.matching.classify_quotes import QuoteClassifier
from fqgview.graph.matching.matcher import LONG_RUN_WORDS, Matcher
from fqgview.graph.matching.speakers import Speakers, fits, identify
from fqgview.graph.matching.traced import Run, TracedBody
from fqgview.graph.matching.word_index import WordIndex
from fqgview.graph.model import Alteration
from fqgview.graph.recovery import new_stretches, recover
from fqgview.graph.zone_corrections import correct_zones
from fqgview.quoting.lines import OWN, Origin, label
from fqgview.quoting.zones.model import BOILERPLATE, SAID, Zone
from fqgview.quoting.zones.zoning import label_zones, stretches

_ADDED_IN_TRANSIT = (*BOILERPLATE, Zone.NOTICE, Zone.ARMOUR, Zone.HEADERS)


class Tracer:
    """Finds the message behind each quoted voice of one body.

    After `trace()`, `speaker_of` gives each voice's draft, text that no message had is in recovered drafts,
    and answers that were typed into a quote are in the voice of the one who typed them. `ancestors` are the
    present messages that the reply headers name, and `missing_parent` is the parent's ID if it is absent.
    """

    def __init__(
        self,
        draft: Draft,
        body: TracedBody,
        ancestors: Sequence[Draft],
        missing_parent: str | None,
        index: WordIndex,
        speakers: Speakers,
        language: str,
    ) -> None:
        self.matcher = Matcher(index, ancestors)
        self.speaker_of: dict[int, Draft] = {OWN: draft}
        self.alterations: dict[int, list[Alteration]] = {}
        self._draft, self._body, self._ancestors = draft, body, ancestors
        self._missing_parent, self._speakers, self._language = missing_parent, speakers, language

    def trace(self) -> None:
        body = self._body
        self.matcher.match(body.lines)
        correct_zones(body, self._draft, self.matcher)
        self._runs = stretches(body)
        self._known_words = len(self.matcher.index.words)
        self._direct = min((voice for voice in self._runs if body.voices[voice].depth == 1), default=None)
        # Deepest first: those were written first, and answers found in them pass upward.
        for voice in sorted(range(1, len(body.voices)), key=lambda voice: -body.voices[voice].depth):
            if voice in self._runs:
                self._trace_voice(voice)

    @cached_property
    def _quoted(self) -> Counter[Unit]:
        return self.matcher.units(line for line in self._body.lines if line.voice != OWN)

    def _trace_voice(self, voice: int) -> None:
        """Identify the voice. Zoning and classifying are spared where it is a verbatim quote."""
        runs, matcher = self._runs[voice], self.matcher
        lines = [line for run in runs for line in run]
        claim = self._body.voices[voice].origin or Origin()
        expected = self._expected(voice)
        if not (is_verbatim := matcher.is_verbatim(lines)):
            if len(matcher.index.words) > self._known_words:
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
        origin = origin and self._speakers.recovered_for_stub.get(origin, origin)
        if not is_verbatim or (origin is None and not votes):
            runs = self._classify(voice, origin)
            origin = self._explain_new_text(voice, runs, origin, claim)
            lines = [line for run in runs for line in run]
            self._learn_boilerplate(lines)
        origin = origin or self._most_quoted(lines)
        if origin:
            self.speaker_of[voice] = origin
        if origin and not origin.is_present and fits(origin, claim):
            self._speakers.learn(origin, claim)
            if voice == self._direct and self._missing_parent:
                self._speakers.by_missing_id.setdefault(self._missing_parent, origin)

    def _learn_boilerplate(self, lines: Run) -> None:
        """Index a footer that no original has, so that the later quotes that carry it trace whole."""
        for zone, group in groupby(lines, key=lambda line: line.zone):
            run = list(group)
            if zone in BOILERPLATE and any(None in line.places for line in run):
                self.matcher.index.add([Unit(self._draft, zone, "\n".join(x.text for x in run), "\n")])

    def _expected(self, voice: int) -> Draft | None:
        """The message that the reply headers say this voice is."""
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

    def _match_again(self, runs: list[Run]) -> None:
        """Look the runs up once more: a deeper voice of this body may have brought their text in."""
        for run in runs:
            if not any(any(line.places) for line in run):
                self.matcher.match(run)

    def _eligible(self, votes: Counter[Draft], voice: int, lines: Run) -> Counter[Draft]:
        """The votes, less those for a message that this voice quotes in turn and only echoes."""
        votes = votes.copy()
        size = sum(len(line.words) for line in lines)
        for deeper, speaker in self.speaker_of.items():
            if deeper != OWN and self._body.voices[deeper].above == voice and votes[speaker] < 0.8 * size:
                del votes[speaker]
        return votes

    def _most_quoted(self, lines: Run) -> Draft | None:
        votes = self.matcher.votes(lines)
        return votes.most_common(1)[0][0] if votes else None

    def _classify(self, voice: int, origin: Draft | None) -> list[Run]:
        """Put the classifier's records in the place of the voice's lines."""
        marked = self._body.voices[voice].marked
        classifier = QuoteClassifier(self.matcher, origin, self._quoted, not marked, self._language)
        runs, lines, start = self._runs[voice], self._body.lines, 0
        for number, run in enumerate(runs):
            start = lines.index(run[0], start)
            lines[start : start + len(run)] = runs[number] = classifier.classify(run)
        self.alterations[voice] = classifier.alterations
        return runs

    def _explain_new_text(
        self, voice: int, runs: list[Run], origin: Draft | None, claim: Origin
    ) -> Draft | None:
        """Give the voice's new lines to its quoter or to a recovered message, and return its origin."""
        marked = self._body.voices[voice].marked
        is_complete = origin is not None and origin.is_present
        if marked and (is_complete or (claim == Origin() and not self._missing_parent)):
            self._give_to_quoter(voice, list(filter(is_console, runs[bool(claim.author) :])), with_marks=True)
            runs = [run for run in runs if run[0].voice == voice]
        stub = origin if origin and origin.is_stub else None
        if origin and is_complete:
            if self._is_that_message(voice, origin, runs):
                self._place_additions(voice, runs)
                return origin
            origin = None
            self.alterations[voice].clear()
        if any(line.zone in SAID and line.is_new for run in runs for line in run):
            origin = origin or self._start_recovery(claim, stub)
            recover(origin, self._draft, runs, self.matcher, self._language)
        return origin

    def _is_that_message(self, voice: int, origin: Draft, runs: list[Run]) -> bool:
        """Whether the voice is that present message with additions, and not an absent one that echoes it.

        It is if enough of its words trace to the message: any, where the reply headers name it as the
        parent, and two thirds, where they name an absent one.
        """
        lines = [line for run in runs for line in run]
        traced = self.matcher.votes(lines)[origin]
        if origin is self._draft.parent:
            # With nothing traced, the writer deleted the quote and typed under what introduced it.
            return traced > 0 or (not self._body.voices[voice].marked and origin.has_said_anything())
        new = sum(len(line.words) for line in lines if line.is_new and line.zone in SAID)
        if voice == self._direct and self._missing_parent:
            return traced >= 2 * new
        return traced >= (new if self._body.voices[voice].marked else min(new, LONG_RUN_WORDS))

    def _place_additions(self, voice: int, runs: list[Run]) -> None:
        """Text that the present original lacks is an answer typed into the quote, or from elsewhere."""
        if not self._body.voices[voice].marked:
            new = (stretch for run in runs for stretch in new_stretches(run))
            self._give_to_quoter(
                voice, [[x for x in stretch if x.zone not in _ADDED_IN_TRANSIT] for stretch in new]
            )
            return
        is_direct = voice == self._direct
        additions = sort_additions(runs, is_direct, is_direct and announces_answers(self._body.lines))
        self.alterations[voice] += additions.alterations
        if additions.strays:
            recover(
                self._start_recovery(Origin()), self._draft, additions.strays, self.matcher, self._language
            )
        self._give_to_quoter(voice, additions.answers)

    def _give_to_quoter(self, voice: int, new: list[Run], with_marks: bool = False) -> None:
        """Move lines to the voice that quotes this one. `with_marks` gives a console its prompts back."""
        above = self._body.voices[voice].above
        new = [stretch for stretch in new if any(line.words for line in stretch)]
        for stretch in new:
            label(stretch, Zone.CODE if with_marks else Zone.PROSE)
            for line in stretch:
                line.move_to(above)
                line.places = [None] * len(line.words)
                line.text = f"> {line.text}" if with_marks and line.text else line.text
        if new:
            self._runs = stretches(self._body)
            label_zones(self._runs[above], self._body.voices[above])

    def _start_recovery(self, claim: Origin, stub: Draft | None = None) -> Draft:
        """A new recovered message. With a stub, it holds the text that the stub has lost."""
        draft = Draft(None, claim.author, claim.dates, first_quoter=self._draft)
        if stub:
            draft.author, draft.dates, draft.parent = stub.author, stub.dates, stub
            self._speakers.recovered_for_stub[stub] = draft
        self._speakers.add(draft)
        return draft
