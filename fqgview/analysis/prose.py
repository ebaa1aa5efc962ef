"""What the plugins of an analysis are given: the prose of a conversation, as stems and as arrays."""

from collections.abc import Callable, Container, Iterable
from functools import cached_property
from typing import Any, TypeVar

import numpy as np

from fqgview.analysis.arrays import Bools, Floats, Ints, Sparse, grouping, place_in_run, tally
from fqgview.analysis.cells import Cells
from fqgview.analysis.model import Understanding
from fqgview.analysis.patches.model import Series
from fqgview.analysis.patches.series import find_series
from fqgview.graph.model import Graph
from fqgview.text.cues import SENTENCE_CUES, Cue, cues_in
from fqgview.text.questions import is_question
from fqgview.text.terms import terms
from fqgview.text.words import words

# No real sentence is longer, and the cap bounds the work that any one of them can cause.
SENTENCE_CHARACTERS = 2_000

T = TypeVar("T")


class Prose:
    """Every list and array here has one item or row for each of `sentences`, unless it says otherwise."""

    def __init__(self, graph: Graph, without_posts: Container[int] = (), porter: bool = False) -> None:
        self.graph, self._porter = graph, porter
        self.sentences = tuple(
            sentence
            for sentence in graph.sentences
            if sentence.kind == "prose" and graph.fragments[sentence.fragment].post not in without_posts
        )
        self.texts = [sentence.text[:SENTENCE_CHARACTERS] for sentence in self.sentences]
        self.terms = [terms(text, graph.language, porter) for text in self.texts]
        self.fragment: Ints = np.array([sentence.fragment for sentence in self.sentences], np.intp)
        self.post: Ints = np.array([fragment.post for fragment in graph.fragments], np.intp)[self.fragment]
        # What the thread reader made of it. `analyse` sets this before it runs the summarizer.
        self.understanding: Understanding | None = None
        self._derived: dict[Callable[[Prose], Any], Any] = {}

    def __len__(self) -> int:
        return len(self.sentences)

    def once(self, derive: Callable[["Prose"], T]) -> T:
        """The result of `derive(self)`, worked out only once however many methods ask for it."""
        if derive not in self._derived:
            self._derived[derive] = derive(self)
        result: T = self._derived[derive]
        return result

    @cached_property
    def words(self) -> list[list[str]]:
        """All words, stop words too, in lower case."""
        return [words(text) for text in self.texts]

    @cached_property
    def cues(self) -> dict[Cue, Bools]:
        marked = dict(zip(SENTENCE_CUES, np.zeros((len(SENTENCE_CUES), len(self)), bool), strict=True))
        for place, sentence in enumerate(self.words):
            for cue in cues_in(sentence, self.graph.language):
                marked[cue][place] = True
        return marked

    @cached_property
    def is_question(self) -> Bools:
        return np.array(list(map(is_question, self.texts)), bool)

    @cached_property
    def paragraph(self) -> Ints:
        """Numbered from 0. A fragment starts a new one."""
        opens = np.array(["\n" in sentence.gap for sentence in self.sentences], bool)
        return np.cumsum(opens | (place_in_run(self.fragment) == 0), dtype=np.intp) - 1

    @cached_property
    def speaker(self) -> Ints:
        """A number for each author. Unknown authors count as different people."""
        first_post: dict[object, int] = {}
        numbers = [first_post.setdefault(post.author or post.index, post.index) for post in self.graph.posts]
        return np.array(numbers, np.intp)[self.post]

    @cached_property
    def with_porter_stems(self) -> "Prose":
        """The same sentences, stemmed as the papers stem them. Porter's algorithm is for English only."""
        return Prose(self.graph, porter=True) if self.graph.language == "en" else self

    @cached_property
    def series(self) -> Series | None:
        """The patches of the conversation, if it has any."""
        return find_series(self.graph)

    @cached_property
    def names(self) -> set[str]:
        """Those of the authors."""
        return {post.author.name for post in self.graph.posts if post.author}

    @cached_property
    def columns(self) -> dict[str, int]:
        """The column of each stem, in order of first use."""
        stems = dict.fromkeys(stem for sentence in self.terms for _, stem in sentence)
        return {stem: column for column, stem in enumerate(stems)}

    @cached_property
    def stem_uses(self) -> Cells:
        """Sentences by stems: how often each sentence uses each stem."""
        rows = np.repeat(np.arange(len(self)), [len(sentence) for sentence in self.terms])
        columns = np.array([self.columns[stem] for sentence in self.terms for _, stem in sentence], np.intp)
        return Cells.summed(rows, columns, np.ones(len(rows)), (len(self), len(self.columns)))[0]

    @cached_property
    def stem_count(self) -> Floats:
        """How many different stems each sentence has."""
        return self.stem_uses.by_row()

    @cached_property
    def stem_weights(self) -> Cells:
        """`stem_uses`, times log((sentences + 1) / sentences that use the stem)."""
        uses = self.stem_uses
        return uses.with_values(uses.value * np.log((len(self) + 1) / uses.by_column())[uses.column])

    @cached_property
    def directions(self) -> Cells:
        """`stem_weights` with each row scaled to length 1, so that products of rows are cosines."""
        return self.stem_weights.unit_rows()

    @cached_property
    def counts(self) -> Sparse:
        """`stem_uses` as a scipy matrix."""
        return self.stem_uses.sparse()

    @cached_property
    def tfidf(self) -> Sparse:
        """`stem_weights` as a scipy matrix."""
        return self.stem_weights.sparse()

    @cached_property
    def by_fragment(self) -> Sparse:
        """Fragments by sentences: `by_fragment @ counts` counts the stems of each fragment."""
        return grouping(self.fragment, len(self.graph.fragments))

    @cached_property
    def answers(self) -> Sparse:
        """Fragments by fragments: 1 where the row answers the column."""
        edges, size = self.graph.edges, len(self.graph.fragments)
        return tally([edge.source for edge in edges], [edge.target for edge in edges], (size, size))

    def uses(self, texts: Iterable[str]) -> Floats:
        """For each stem, 1 if any of the texts uses it."""
        used = np.zeros(len(self.columns))
        found = (terms(text[:SENTENCE_CHARACTERS], self.graph.language, self._porter) for text in texts)
        stems = (stem for own in found for _, stem in own)
        used[[self.columns[stem] for stem in stems if stem in self.columns]] = 1
        return used
