"""Turns a traced body into its draft's items, and notes what stands next to what."""

from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from fqgview.graph.drafts import Draft, DraftEdge, Passage, QuoteDraft, Unit, joined_across_struck
from fqgview.graph.matching.claims import enclosure_of
from fqgview.graph.matching.traced import Run, TracedBody, TracedLine
from fqgview.graph.matching.tracing import Tracer
from fqgview.quoting.lines import INTRODUCTIONS, OWN, Origin, Zone
from fqgview.quoting.pieces import cut_pieces

_FARTHEST_NEIGHBOUR = 200


def lay_out(draft: Draft, body: TracedBody, tracer: Tracer, language: str) -> None:
    """Fill in the draft's units, quotes and links, and add what its writer wrote to the index."""
    passages: list[Passage] = []
    written: list[Unit] = []
    groups = list(_groups(body.lines))
    last_own = max(
        (n for n, (is_quote, lines) in enumerate(groups) if not is_quote and _has_prose(lines)), default=0
    )
    for number, (is_quote, lines) in enumerate(groups):
        if is_quote:
            quote = _quote(lines, body, tracer)
            draft.items.append(quote)
            passages += quote.passages
            written += _introductions(draft, lines)
        else:
            for line in lines:
                if line.initials:  # It was no quote prefix after all.
                    line.text = line.raw.strip()
            pieces = cut_pieces(lines, language, draft.author if number == last_own else None)
            units = [Unit.of(piece, draft, draft) for piece in joined_across_struck(pieces, draft.struck)]
            draft.items += units
            written += units
            if said := [unit for unit in units if unit.is_said]:
                passages.append(Passage(0, draft, said))
    if draft.message and draft.message.unseen:
        draft.items.append(unseen := Unit(draft, Zone.UNSEEN, draft.message.unseen, "\n\n"))
        written.append(unseen)
    tracer.matcher.index.add(written)
    draft.links = list(_links(passages))


def _has_prose(lines: Run) -> bool:
    return any(line.text and line.zone is Zone.PROSE for line in lines)


def _groups(lines: Sequence[TracedLine]) -> Iterator[tuple[bool, Run]]:
    """Own text and quotes in turn. An introduction goes with the quote that it introduces."""
    is_quote, following = [], False
    for line in reversed(lines):
        if line.text and not (line.voice == OWN and line.zone in INTRODUCTIONS):
            following = line.voice != OWN
        is_quote.append(following or (line.voice != OWN and bool(line.raw.strip())))
    for quoted, group in groupby(zip(reversed(is_quote), lines, strict=True), key=lambda pair: pair[0]):
        yield quoted, [line for _, line in group]


def _introductions(draft: Draft, lines: Run) -> Iterator[Unit]:
    """Attributions and header blocks, for the index: a later quote may wrap them beyond recognition."""
    for is_new, group in groupby(lines, key=lambda line: line.zone in INTRODUCTIONS and None in line.places):
        if is_new:
            yield Unit(draft, Zone.HEADERS, "\n".join(line.text for line in group), "\n")


def _quote(lines: Run, body: TracedBody, tracer: Tracer) -> QuoteDraft:
    text = "".join([(" " if line.continues else "\n") + line.raw.rstrip() for line in lines]).lstrip("\n ")
    shown = [line for line in lines if line.raw.strip()] or lines
    quote = QuoteDraft(text.rstrip(), [], [], (shown[0].start, shown[-1].start + len(shown[-1].raw.rstrip())))
    quoted = (line for line in lines if line.words and line.voice != OWN and line.zone not in INTRODUCTIONS)
    for voice, run in groupby(quoted, key=lambda line: line.voice):
        speaker = tracer.speaker_of.get(voice)
        counts = tracer.matcher.units(run)
        # A word or two at the edge of a run can match the next sentence by chance.
        units = [
            unit
            for unit, count in counts.items()
            if unit.is_said and (count >= min(3, unit.size) or (len(counts) == 1 and unit.draft is speaker))
        ]
        depth, dates = body.voices[voice].depth, (body.voices[voice].origin or Origin()).dates
        quote.passages.append(Passage(depth, speaker, units, enclosure_of(body.voices, voice), dates))
        squeezed = "".join(text.split()).replace(">", "") if tracer.alterations.get(voice) else ""
        for alteration in list(tracer.alterations.get(voice, ())):
            if "".join(alteration.quoted.split()).replace(">", "")[:20] in squeezed:
                quote.alterations.append(alteration)
                tracer.alterations[voice].remove(alteration)
    for voice in sorted({line.voice for line in lines}):
        hop = tracer.speaker_of.get(voice)
        if voice != OWN and hop and all(passage.speaker is not hop for passage in quote.passages):
            quote.passages.append(Passage(body.voices[voice].depth, hop, []))
    return quote


def _links(passages: list[Passage]) -> Iterator[DraftEdge]:
    """Join the writer's passages, and those of recovered messages, to the quotes directly above and below."""
    passages = [passage for passage in passages if passage.units]
    for number, passage in enumerate(passages):
        if passage.depth and (passage.speaker is None or passage.speaker.is_present):
            continue
        sources = [unit for unit in passage.units if unit.draft is passage.speaker]
        above = _neighbours(passage, passages[max(0, number - _FARTHEST_NEIGHBOUR) : number][::-1], True)
        below = _neighbours(passage, passages[number + 1 : number + 1 + _FARTHEST_NEIGHBOUR], False)
        if above:
            yield DraftEdge(sources, above, "above", weak=False)
        if below:
            yield DraftEdge(sources, below, "below", weak=bool(above))


def _neighbours(passage: Passage, outward: list[Passage], is_above: bool) -> list[Unit]:
    """What the quote next to a passage holds. Its deeper levels are reached through the shallowest."""
    block = []
    for other in outward:
        if other.depth <= passage.depth or (passage.depth and other.enclosure != passage.enclosure):
            break
        block.append(other)
    top = min((other.depth for other in block), default=0)
    if is_above and block and block[0].depth > top and _is_cut_short(block[0], block[1:]):
        return block[0].units
    return [unit for other in block if other.depth == top or other is block[0] for unit in other.units]


def _is_cut_short(inner: Passage, outer: list[Passage]) -> bool:
    """Whether a quote inside a quote stops where the outer message went on quoting."""
    quoter = next(other.speaker for other in outer if other.depth < inner.depth)
    quotes = (item for item in quoter.items if isinstance(item, QuoteDraft)) if quoter else ()
    return any(inner.units[-1] in passage.units[:-1] for quote in quotes for passage in quote.passages)


def set_cuts(drafts: Sequence[Draft]) -> None:
    """A fragment ends wherever some quotation starts or stops."""
    following: dict[Unit, Unit] = {}
    for draft in drafts:
        following |= dict(pairwise(unit for unit in draft.units() if unit.is_said and unit.size))
    quotes = (item for draft in drafts for item in draft.items if isinstance(item, QuoteDraft))
    for passage in (passage for quote in quotes for passage in quote.passages):
        held = set(passage.units)
        continued = {following.get(unit) for unit in passage.units}
        for unit in passage.units:
            unit.cut_before |= unit not in continued
            unit.cut_after |= following.get(unit) not in held
