"""Freezes the drafts into a graph, with its edges transitively reduced."""

import hashlib
import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from typing import Literal

from fqgview import limits
from fqgview.graph.drafts import Draft, DraftEdge, QuoteDraft, Unit
from fqgview.graph.model import (
    Aside,
    Basis,
    Block,
    BodyRange,
    Edge,
    Fragment,
    Graph,
    Post,
    Quote,
    Said,
    Sentence,
)
from fqgview.graph.ordering import dependency_order
from fqgview.mail.people import name_words
from fqgview.quoting.lines import Zone
from fqgview.text.words import words


def assemble(
    present: Sequence[Draft], recovered: Sequence[Draft], id: str, subject: str, language: str
) -> Graph:
    """The finished, immutable graph."""
    drafts = _reading_order(present, recovered)
    assembler = _Assembler(drafts)
    posts = tuple(map(assembler.post, drafts))
    links = (link for draft in drafts for link in draft.links)
    edges = connect(posts, links, assembler.fragment_of)
    return Graph(id, subject, language, posts, tuple(assembler.fragments), tuple(assembler.sentences), edges)


def _date(draft: Draft) -> datetime | None:
    """Of two readings, the one that is closest before the message that quotes it."""
    if len(draft.dates) < 2 or not (draft.first_quoter and draft.first_quoter.dates):
        return draft.dates[0] if len(draft.dates) == 1 else None
    limit = draft.first_quoter.dates[0].replace(tzinfo=None) + timedelta(days=1)
    earlier = [date for date in draft.dates if date.replace(tzinfo=None) <= limit]
    return max(earlier, key=lambda date: date.replace(tzinfo=None), default=None)


def _reading_order(present: Sequence[Draft], recovered: Sequence[Draft]) -> list[Draft]:
    """By date, but each after what it answers. A recovered message comes before its first quoter."""
    moments: dict[Draft, float] = {}
    latest = -math.inf
    for draft in present:
        latest = moments[draft] = max(latest, draft.dates[0].timestamp()) if draft.dates else latest
    for draft in recovered:
        quoter = draft.first_quoter
        assert quoter is not None
        moments[draft] = moments[quoter]
        if date := _date(draft):
            zone = date.tzinfo or (quoter.dates[0].tzinfo if quoter.dates else UTC)
            moments[draft] = min(moments[quoter], date.replace(tzinfo=zone).timestamp())
    needs: dict[Draft, set[Draft]] = defaultdict(set)
    for draft in (*present, *recovered):
        needs[draft].update([draft.parent] if draft.parent else [])
        for link in draft.links:
            for source in link.sources[:1]:
                needs[source.draft].update(unit.draft for unit in link.targets)
    for draft in recovered:
        assert draft.first_quoter is not None
        needs[draft.first_quoter].add(draft)
    return dependency_order(sorted([*recovered, *present], key=moments.__getitem__), needs)


class _Assembler:
    """Numbers the posts, fragments and sentences of drafts that are in reading order."""

    def __init__(self, drafts: Sequence[Draft]) -> None:
        self.fragments: list[Fragment] = []
        self.sentences: list[Sentence] = []
        self.fragment_of: dict[Unit, int] = {}
        self._index = {draft: number for number, draft in enumerate(drafts)}
        self._key_uses: Counter[str] = Counter()
        self._fragments_of = {draft: self._cut(draft) for draft in drafts}
        self._quoted_by: dict[int, dict[int, None]] = defaultdict(dict)
        self._blocks_of = {draft: tuple(self._blocks(draft)) for draft in drafts}

    def post(self, draft: Draft) -> Post:
        index = self._index[draft]
        parent = self._index[draft.parent] if draft.parent else index
        post = Post(
            index=index,
            key=self._key(draft),
            message=draft.message,
            author=draft.author,
            date=_date(draft),
            parent=parent if parent < index else None,
            blocks=self._blocks_of[draft],
            fragments=self._fragments_of[draft],
            quoted_by=tuple(self._quoted_by[index]),
        )
        if draft.is_present:
            return post
        return replace(
            post,
            subject=draft.headers.subject,
            to=draft.headers.to,
            cc=draft.headers.cc,
            forwarded_by=tuple(self._index[other] for other in draft.forwarded_by),
            may_hold_answers_of=tuple(self._index[other] for other in draft.may_hold_answers_of),
        )

    def _cut(self, draft: Draft) -> range:
        """Group the draft's sentences into fragments, and return their numbers."""
        groups: list[list[Unit]] = []
        is_open = is_cut = False
        for item in draft.items:
            if not (isinstance(item, Unit) and item.is_said):
                is_open = False
                continue
            # No quote can be traced to a wordless line, so it stays with the sentence before.
            if not is_open or (item.size and (is_cut or item.cut_before)):
                groups.append([])
            groups[-1].append(item)
            is_open, is_cut = True, item.cut_after if item.size else is_cut
        first = len(self.fragments)
        for index, units in enumerate(groups, first):
            start = len(self.sentences)
            for number, unit in enumerate(units, start):
                self.sentences.append(self._sentence(unit, number, index, unit.gap if number > start else ""))
                self.fragment_of[unit] = index
            self.fragments.append(
                Fragment(index, self._index[draft], range(start, len(self.sentences)), not draft.is_present)
            )
        return range(first, len(self.fragments))

    def _sentence(self, unit: Unit, index: int, fragment: int, gap: str) -> Sentence:
        text, struck = unit.standing_text()
        kind: Literal["prose", "code"] = "code" if unit.zone is Zone.CODE else "prose"
        return Sentence(index, fragment, text, kind, gap, self._source(unit), struck)

    def _source(self, unit: Unit) -> BodyRange | None:
        return BodyRange(self._index[unit.found_in], *unit.body_range) if unit.found_in else None

    def _blocks(self, draft: Draft) -> Iterator[Block]:
        last: Block | None = None
        for item in draft.items:
            block: Block
            if isinstance(item, QuoteDraft):
                block = self._quote(draft, item)
            elif item.is_said:
                block = Said(self.fragment_of[item])
            else:
                block = Aside(item.zone, item.text, self._source(item))
                if isinstance(last, Aside) and (zone := _common_zone(last.zone, item.zone)):
                    text = last.text + item.gap + item.text
                    block, last = Aside(zone, text, _joined(last.source, block.source)), None
            if last is not None and (last != block or not isinstance(block, Said)):
                yield last
            last = block
        if last is not None:
            yield last

    def _quote(self, draft: Draft, quote: QuoteDraft) -> Quote:
        passages = sorted(quote.passages, key=lambda passage: passage.depth)
        speakers = [speaker for x in passages for speaker in (x.speaker, *(unit.draft for unit in x.units))]
        posts = tuple(dict.fromkeys(self._index[speaker] for speaker in speakers if speaker))
        for post in posts:
            self._quoted_by[post][self._index[draft]] = None
        fragments = {self.fragment_of[unit] for passage in quote.passages for unit in passage.units}
        source = BodyRange(self._index[draft], *quote.body_range)
        dates = passages[0].dates if passages and passages[0].speaker else ()
        return Quote(quote.text, posts, tuple(sorted(fragments)), tuple(quote.alterations), source, dates)

    def _key(self, draft: Draft) -> str:
        if draft.message:
            return draft.message.key
        # Later quotes can add text to it, so author and date identify it where they are known.
        if draft.author and draft.dates:
            identity = [*sorted(name_words(draft.author)), f"{draft.dates[0]:%Y%m%d%H%M}"]
        else:
            identity = words(next((unit.text for unit in draft.units() if unit.is_said), ""))
        key = "r" + hashlib.sha256(" ".join(identity).encode()).hexdigest()[:19]
        self._key_uses[key] += 1
        return key if self._key_uses[key] == 1 else f"{key}-{self._key_uses[key]}"


def _joined(first: BodyRange | None, second: BodyRange | None) -> BodyRange | None:
    if first and second and first.post == second.post and first.end <= second.start:
        return replace(first, end=second.end)
    return first


def _common_zone(first: Zone, second: Zone) -> Zone | None:
    if first is second:
        return first
    return Zone.SIGNATURE if {first, second} == {Zone.SIGN_OFF, Zone.SIGNATURE} else None


def connect(
    posts: Sequence[Post], links: Iterable[DraftEdge], fragment_of: Mapping[Unit, int]
) -> tuple[Edge, ...]:
    """The edges that the links give. A post with none answers all of its parent's fragments."""
    post_of = [post.index for post in posts for _ in post.fragments]
    found: list[dict[int, Edge]] = [{} for _ in post_of]
    count = 0

    def add(sources: Iterable[int], targets: Sequence[int], basis: Basis, weak: bool) -> None:
        nonlocal count
        for source in sources:
            count += len(targets)
            limits.require(count, limits.CONVERSATION_LINKS, "links between fragments")
            for target in targets:
                known = found[source].get(target)
                # Only to earlier posts, so that there can be no cycle.
                if post_of[target] < post_of[source] and (known is None or known.weak > weak):
                    found[source][target] = Edge(source, target, basis, weak)

    def fragments(units: list[Unit]) -> tuple[int, ...]:
        return tuple(dict.fromkeys(fragment_of[unit] for unit in units))

    for bundle in dict.fromkeys((fragments(x.sources), fragments(x.targets), x.basis, x.weak) for x in links):
        add(*bundle)
    for post in posts:
        if not any(found[fragment] for fragment in post.fragments):
            add(post.fragments, _parent_fragments(posts, post), "header", weak=False)
    return tuple(_reduced(found))


def _parent_fragments(posts: Sequence[Post], post: Post) -> range:
    while post.parent is not None:
        post = posts[post.parent]
        if post.fragments:
            return post.fragments
    return range(0)


def _reduced(found: list[dict[int, Edge]]) -> Iterator[Edge]:
    """The transitive reduction, by bit sets of ancestors: networkx's takes the square of a long thread.

    A weak edge gives way where it would take the place of a strong one.
    """
    ancestors: list[int] = []
    for edges in found:
        reached, kept = 0, []
        strong = sum(1 << target for target, edge in edges.items() if not edge.weak)
        for target in sorted(edges, reverse=True):
            if not (reached >> target & 1 or (edges[target].weak and ancestors[target] & strong & ~reached)):
                kept.append(edges[target])
                reached |= ancestors[target] | 1 << target
        ancestors.append(reached if kept else 0)
        yield from reversed(kept)
