"""Traces each quoted voice of one message to its origin, recovering what has none."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from itertools import groupby

from fqgview.graph.drafts import Draft, Unit
from fqgview.graph.matching.additions import added_banner, sort_additions
from fqgview.graph.matching.citations import (
    PrefixUse,
    first_source,
    may_be_cited,
    says_something,
    use_of_prefix,
)
from fqgview.graph.matching.claims import claim_of, is_reply, tracing_order_of_voices
from fqgview.graph.matching.classify_quotes import QuoteClassifier
from fqgview.graph.matching.inline_answers import find_answers
from fqgview.graph.matching.matcher import LONG_RUN_WORDS, Matcher
from fqgview.graph.matching.speakers import Speakers, fits, identify, undisguise
from fqgview.graph.matching.traced import Run, TracedBody, assign_places
from fqgview.graph.matching.voice_runs import VoiceRuns
from fqgview.graph.matching.word_index import WordIndex
from fqgview.graph.model import Alteration
from fqgview.graph.ordering import cited_ids
from fqgview.graph.recovery import new_stretches, recover
from fqgview.graph.zone_corrections import correct_zones
from fqgview.mail.people import same_person
from fqgview.quoting.lines import BOILERPLATE, OWN, SAID, Origin, Zone, label
from fqgview.quoting.zones.zoning import label_zones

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
        assert draft.message is not None
        self.matcher = Matcher(index, ancestors)
        self.speaker_of: dict[int, Draft] = {OWN: draft}
        self.alterations: dict[int, list[Alteration]] = {}
        self.unanswered: set[int] = set()  # Voices whose quoter announces answers in them that are not found.
        self._draft, self._message, self._body, self._ancestors = draft, draft.message, body, ancestors
        self._missing_parent, self._speakers, self._language = missing_parent, speakers, language

    def trace(self) -> None:
        body = self._body
        self.matcher.match(body.lines)
        correct_zones(body, self._draft, self.matcher)
        self._runs = VoiceRuns(body)
        self._known_words = len(self.matcher.index.words)
        voices = tracing_order_of_voices(body.voices)
        direct = [
            v
            for v in voices
            if self._runs[v] and body.voices[v].depth == 1 and not body.voices[v].is_enclosed
        ]
        self._direct = min(direct, key=lambda voice: (body.voices[voice].origin is None, voice), default=None)
        for voice in voices:
            if self._runs[voice]:
                self._trace_voice(voice)
            if voice not in self.speaker_of:
                self._keep_hop(voice)

    @cached_property
    def _quoted(self) -> Counter[Unit]:
        return self.matcher.units(line for line in self._body.lines if line.voice != OWN)

    def _trace_voice(self, voice: int) -> None:
        """Identify the voice. Zoning and classifying are spared where it is a verbatim quote."""
        runs, lines, matcher = self._runs[voice], self._runs.lines(voice), self.matcher
        claim = claim_of(self._body, voice, self._message)
        expected = self._expected(voice)
        if not (is_verbatim := matcher.is_verbatim(lines)):
            if len(matcher.index.words) > self._known_words:
                self._match_again(runs)
            label_zones(runs, self._body.voices[voice])
        votes = matcher.votes(lines)
        size = votes.total() if is_verbatim else sum(len(line.words) for line in lines if line.zone in SAID)
        stated = self._body.voices[voice].origin or Origin()
        # Most voices are all one message's words, and then nobody need be looked up by name.
        is_plain = is_verbatim and len(votes) == 1 and fits(next(iter(votes)), stated)
        named = [] if is_plain else self._named_by(stated)
        named = [draft for draft in named if not self._is_other_absent(draft, voice)]
        origin = identify(stated, self._eligible(votes, voice, lines), size, expected, named)
        if not is_verbatim:
            near = [d for d in (origin, *named[:3], *self._nearby(stated)) if d and fits(d, stated)]
            for run in runs:
                matcher.match_short(run, near, origin)
            votes = matcher.votes(lines)
            origin = origin or identify(stated, self._eligible(votes, voice, lines), size, expected, named)
            is_verbatim = matcher.is_verbatim(lines)
        if votes and not (origin or is_verbatim) and self._only_resembles(voice, votes.most_common(1)[0][0]):
            assign_places(lines, [None] * sum(len(line.words) for line in lines))
        if origin and origin.is_present and len(votes) > 1:
            matcher.prefer(runs, origin)
        origin = origin and self._speakers.recovered_for_stub.get(origin, origin)
        if not is_verbatim or (origin is None and not votes):
            self._classify(voice, origin)
            if any(line.is_new for line in self._runs.lines(voice)):
                origin = self._explain_new_text(voice, origin, claim)
            elif origin and origin.is_present and not self._is_that_message(voice, origin):
                origin = None
            lines = self._runs.lines(voice)
            self._learn_boilerplate(lines)
        if origin := origin or self._most_quoted(lines):
            self._credit(voice, origin, stated, claim)

    def _credit(self, voice: int, origin: Draft, stated: Origin, claim: Origin) -> None:
        """Give the voice its message, which may learn its author or its Message-ID from this body."""
        self.speaker_of[voice] = origin
        undisguise(origin, stated)
        if not origin.is_present and fits(origin, stated):
            self._speakers.learn(origin, claim)
            if voice == self._direct and self._missing_parent:
                self._speakers.by_missing_id.setdefault(self._missing_parent, origin)

    def _named_by(self, claim: Origin) -> list[Draft]:
        """The drafts that fit a claim, less those that this body quotes under another date."""
        origins = ((self._body.voices[voice].origin, draft) for voice, draft in self.speaker_of.items())
        others = {
            draft for origin, draft in origins if origin and origin.dates and origin.dates != claim.dates
        }
        return [draft for draft in self._speakers.named_by(claim) if not (claim.dates and draft in others)]

    def _is_other_absent(self, draft: Draft, voice: int) -> bool:
        """Whether the reply headers rule out a recovered message, as for two patches sent in one minute."""
        if voice != self._direct or not self._missing_parent:
            return False
        ids = {id for id, known in self._speakers.by_missing_id.items() if known is draft}
        return bool(ids) and ids.isdisjoint(cited_ids(self._message))

    def _only_resembles(self, voice: int, draft: Draft) -> bool:
        """Whether the voice is another message that reuses the draft's words, as a monthly order does."""
        stated = self._body.voices[voice].origin
        if not (stated and stated.author and draft.author and same_person(draft.author, stated.author)):
            return False
        return self._is_other_absent(draft, voice) or bool(stated.subject and not fits(draft, stated))

    def _keep_hop(self, voice: int) -> None:
        """Somebody who passed a message on without a word still had a part in the conversation."""
        voices, claim = self._body.voices, self._body.voices[voice].origin
        passed_on = [voices[deeper] for deeper in self.speaker_of if deeper and voices[deeper].above == voice]
        if not (passed_on and claim and claim.author and claim.dates):
            return
        # Under an attribution with prefixes, the quoter has more likely trimmed the words away.
        if claim.subject or not voices[voice].prefixed:
            named = self._named_by(claim)
            known = identify(claim, Counter(), 0, self._expected(voice), named)
            self.speaker_of[voice] = known or self._start_recovery(claim)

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
        if self._missing_parent:
            return self._speakers.by_missing_id.get(self._missing_parent)
        return self._draft.parent

    def _nearby(self, claim: Origin) -> list[Draft]:
        """Where an unattributed quote of a word or two may be from."""
        if claim.author or self._missing_parent:
            return []
        return [*self._ancestors[:5], *self._speakers.latest, *self._speakers.recovered[-5:]]

    def _match_again(self, runs: list[Run]) -> None:
        """Look the runs up once more: a deeper voice of this body may have brought their text in."""
        for run in runs:
            if not any(any(line.places) for line in run):
                self.matcher.match(run)

    def _eligible(self, votes: Counter[Draft], voice: int, lines: Run) -> Counter[Draft]:
        """The votes, less those for a message that this voice only echoes."""
        votes = votes.copy()
        size = sum(len(line.words) for line in lines)
        for deeper, speaker in self.speaker_of.items():
            if deeper != OWN and self._body.voices[deeper].above == voice and votes[speaker] < 0.8 * size:
                del votes[speaker]
        for draft, count in votes.most_common(3):
            if 2 * count < size and self._is_other_absent(draft, voice):
                del votes[draft]
        return votes

    def _most_quoted(self, lines: Run) -> Draft | None:
        votes = self.matcher.votes(lines)
        return votes.most_common(1)[0][0] if votes else None

    def _classify(self, voice: int, origin: Draft | None) -> None:
        prefixed = self._body.voices[voice].prefixed
        classifier = QuoteClassifier(self.matcher, origin, self._quoted, not prefixed, self._language)
        self._runs.substitute(voice, list(map(classifier.classify, self._runs[voice])))
        self.alterations[voice] = classifier.alterations

    def _explain_new_text(self, voice: int, origin: Draft | None, claim: Origin) -> Draft | None:
        """Give the voice's new lines to a quoter or to a recovered message, and return its origin."""
        is_complete = origin is not None and origin.is_present
        has_answers = self._return_answers(voice, claim)
        if self._body.voices[voice].prefixed and (is_complete or self._body.voices[voice].origin is None):
            self._return_citations(voice, is_complete)
        stub = origin if origin and origin.is_stub else None
        if origin and is_complete:
            if self._is_that_message(voice, origin):
                self._place_additions(voice, origin)
                return origin
            origin = None
            self.alterations[voice].clear()
        lines = self._runs.lines(voice)
        is_vouched_for = (
            origin or stub or claim != Origin() or (voice == self._direct and not self._draft.parent)
        )
        if origin is None and self.matcher.votes(lines):  # Scraps among another message's words are damage.
            is_vouched_for = False
        if any(line.zone in SAID and line.is_new for line in lines) and (
            is_vouched_for or says_something(lines)
        ):
            origin = origin or self._start_recovery(claim, stub)
            recover(origin, self._draft, self._runs[voice], self.matcher, self._language)
            quoter = next(self._runs.quoters(voice))
            if not has_answers and quoter.announces_answers and quoter.said[-1].start < lines[0].start:
                self.unanswered.add(voice)
        return origin

    def _return_answers(self, voice: int, claim: Origin) -> bool:
        """Give tagged and coloured answers to those who typed them, and say whether there were any."""
        if self._body.voices[voice].is_enclosed:
            return False
        quoters = list(self._runs.quoters(voice))
        if owners := find_answers(self._runs[voice], claim.author, quoters, self._message.spans):
            self._runs.move_words(voice, owners)
        return bool(owners)

    def _return_citations(self, voice: int, is_complete: bool) -> None:
        """Give the quoter the prefixed lines that quote no message."""
        voices = self._body.voices
        above = voices[voice].above
        # A level is skipped in ">> Heading", or where a log marks a line with ">>".
        while above != OWN and not (voices[above].origin or self._runs.borders(voice, above)):
            above = voices[above].above
        replies = is_reply(self._body, above, self._message)
        quotes_elsewhere = any(other.above == above and other.origin for other in voices[1:])
        has_parent = above == OWN and self._draft.parent is not None
        may_be_mail = replies and not (is_complete or quotes_elsewhere or has_parent)
        found: dict[PrefixUse, Run] = {use: [] for use in PrefixUse}
        cited: Run = []
        for run in self._runs[voice][voices[voice].origin is not None :]:
            if self._cites_source(run):
                cited += run
            else:
                found[use_of_prefix(run, *self._runs.neighbours(run, above), may_be_mail, replies)] += run
        self._runs.move(cited, OWN)
        self._runs.move(found[PrefixUse.DISPLAY], above)
        self._runs.move(found[PrefixUse.LITERAL], above, with_prefix=True)

    def _cites_source(self, run: Run) -> bool:
        """Whether the writer, whose parent is present, shows these lines from a page that they link to."""
        if self._draft.parent is None or not self._runs.neighbours(run, OWN)[0] or not may_be_cited(run):
            return False
        return self._first_source < run[0].start

    @cached_property
    def _first_source(self) -> float:
        return first_source(self._body.lines)

    def _is_that_message(self, voice: int, origin: Draft) -> bool:
        """Whether the voice is that present message with additions, and not an absent one that echoes it.

        It is if enough of its words trace to the message: any, where the reply headers name it as the
        parent, and two thirds, where they name an absent one.
        """
        lines = self._runs.lines(voice)
        traced = self.matcher.votes(lines)[origin]
        if origin is self._draft.parent:
            # With nothing traced, the writer deleted the quote and typed under what introduced it.
            return traced > 0 or (not self._body.voices[voice].prefixed and origin.has_said_anything())
        new = sum(len(line.words) for line in lines if line.is_new and line.zone in SAID)
        if voice == self._direct and self._missing_parent:
            return traced >= 2 * new
        return traced >= (new if self._body.voices[voice].prefixed else min(new, LONG_RUN_WORDS))

    def _place_additions(self, voice: int, origin: Draft) -> None:
        """Text that the present original lacks is a banner, an answer, or from elsewhere."""
        runs, quoter = self._runs[voice], next(self._runs.quoters(voice))
        if not runs or self._body.voices[voice].is_enclosed:
            return
        if quoter.said:
            label(added_banner(runs[0], self.matcher, origin), Zone.NOTICE)
        if not self._body.voices[voice].prefixed:
            new = (line for run in runs for stretch in new_stretches(run) for line in stretch)
            self._runs.move((line for line in new if line.zone not in _ADDED_IN_TRANSIT), quoter.voice)
            return
        is_direct = voice == self._direct
        additions = sort_additions(runs, is_direct, is_direct and quoter.hints_at_answers)
        self.alterations[voice] += additions.alterations
        if additions.strays:
            recover(
                self._start_recovery(Origin()), self._draft, additions.strays, self.matcher, self._language
            )
        self._runs.move((line for answer in additions.answers for line in answer), quoter.voice)

    def _start_recovery(self, claim: Origin, stub: Draft | None = None) -> Draft:
        """A new recovered message. With a stub, it holds the text that the stub has lost."""
        draft = Draft(None, claim.author, claim.dates, first_quoter=self._draft, headers=claim)
        if stub:
            draft.author, draft.dates, draft.parent = stub.author, stub.dates, stub
            self._speakers.recovered_for_stub[stub] = draft
        self._speakers.add(draft)
        return draft
