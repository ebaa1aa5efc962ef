"""The evidence on whether two sentences share a topic: the future work of Joty et al. (2010)."""

import re
from functools import cache

import numpy as np
from scipy import sparse

from fqgview.analysis.arrays import DECIMALS, Bools, Floats, Ints, Sparse, ratio, tally, unit_rows
from fqgview.analysis.prose import Prose
from fqgview.text.cues import Cue
from fqgview.text.terms import stemmer
from fqgview.text.word_classes import WordClass, words_of_class
from fqgview.text.words import words
from fqgview.topics.cut import products
from fqgview.topics.distance import FARTHEST, REPLY, distances

# A neighbour's words count this much less for each sentence, paragraph, fragment and cue word between.
FADING = 0.6
CONTEXT_SENTENCES = 4
FAINT_WORD = 0.3

# Reply prefixes in any language, and list tags.
_SUBJECT_TRIMMINGS = re.compile(r"^(?:\s*(?:\w{1,6}\s?[:：]|\[[^\[\]]*\]))+")


class PairEvidence:
    """Compares any sentences with a fixed set of them, the landmarks."""

    def __init__(self, prose: Prose, marks: Ints) -> None:
        self.prose, self.marks = prose, marks
        vectors = _topical(prose)
        contexts = unit_rows(_nearness(prose) @ vectors)
        self.contexts = products(contexts, marks)
        self.usual = contexts @ contexts.mean(axis=0)
        self.messages = products(unit_rows(prose.by_post @ vectors), prose.post[marks])
        self.distances = distances(prose.graph, prose.fragment[marks])
        self.mentions, self.names = _mentions(prose)
        self.parent = np.array([-1 if p.parent is None else p.parent for p in prose.graph.posts])[prose.post]
        self.subject = _subjects(prose)[prose.post]

    def of(self, rows: Ints) -> dict[str, Floats | Bools]:
        """Each feature as a matrix of these sentences by the landmarks."""
        prose, marks = self.prose, self.marks

        def same(values: Ints, of_marks: Ints | None = None) -> Bools:
            equal: Bools = values[rows, None] == (values if of_marks is None else of_marks)[marks]
            return equal

        cosines = self.contexts(rows)
        one_message = same(prose.post)
        posts, post_of_row = np.unique(prose.post[rows], return_inverse=True)
        names_a_mark = self.mentions[prose.paragraph[rows]] @ self.names[prose.post[marks]].T
        named_by_a_mark = self.names[prose.post[rows]] @ self.mentions[prose.paragraph[marks]].T
        return {
            "cohesion": np.sqrt(cosines),
            "distinctive cohesion": self._beyond_usual(rows, cosines),
            "cohesion of messages": np.sqrt(self.messages(posts))[post_of_row] * ~one_message,
            "distance": np.log1p(np.arange(FARTHEST + 1) / REPLY)[self.distances[prose.fragment[rows]]],
            "reply": same(prose.post, self.parent) | same(self.parent, prose.post),
            "same message": one_message,
            "same speaker": same(prose.speaker) & ~one_message,
            "name mentioned": ((names_a_mark + named_by_a_mark).toarray() > 0) & ~same(prose.speaker),
            "subject changed": ~same(self.subject),
        }

    def _beyond_usual(self, rows: Ints, cosines: Floats) -> Floats:
        """The cosine of two contexts after the mean context, which tells no topics apart, is taken off."""
        row, mark, mean = self.usual[rows, None], self.usual[self.marks], self.usual.mean()

        def scale(usual: Floats) -> Floats:
            return ratio(1, np.sqrt(np.maximum(0, np.round(1 - 2 * usual + mean, DECIMALS))))

        beyond: Floats = (cosines - (row - mean) - mark) * scale(row) * scale(mark)
        return beyond


def _topical(prose: Prose) -> Sparse:
    """Tf-idf, in which words that can tie no sentences to a topic count little."""
    vague_stems = _vague_stems(prose.graph.language)
    vague = prose.uses(prose.names) + [stem in vague_stems for stem in prose.columns]
    once = prose.counts.sign().sum(axis=0) == 1
    return unit_rows(prose.tfidf @ sparse.diags_array(FAINT_WORD ** (np.sign(vague) + once)))


@cache
def _vague_stems(language: str) -> frozenset[str]:
    return frozenset(map(stemmer(language), words_of_class(WordClass.VAGUE, language)))


def _nearness(prose: Prose) -> Sparse:
    """Sentences by sentences: how much of the context of one the other is."""
    size = len(prose)
    breaks = prose.paragraph + prose.fragment + np.cumsum(prose.cues[Cue.SHIFT])
    other = np.arange(size)[:, None] + np.arange(-CONTEXT_SENTENCES, CONTEXT_SENTENCES + 1)
    rows, columns = np.nonzero((other >= 0) & (other < size))
    others = other[rows, columns]
    apart = abs(rows - others) + abs(breaks[rows] - breaks[others])
    weights = FADING**apart * (prose.post[rows] == prose.post[others])
    nearness = sparse.csr_array((weights, (rows, others)), shape=(size, size))
    nearness.eliminate_zeros()
    return nearness


def _mentions(prose: Prose) -> tuple[Sparse, Sparse]:
    """The names that each paragraph mentions, and those of the author of each post."""
    posts = prose.graph.posts
    columns: dict[str, int] = {}
    own = [
        (post.index, columns.setdefault(name, len(columns)))
        for post in posts
        if post.author
        for name in words(post.author.name)[:3]
        if len(name) > 2
    ]
    said = [
        (sentence, columns[word.lower()])
        for sentence, terms in enumerate(prose.terms)
        for word, _ in terms
        if word[0].isupper() and word.lower() in columns
    ]
    sentences, names = np.array(said, np.intp).reshape(-1, 2).T
    mentions = tally(prose.paragraph[sentences], names, (len(prose), len(columns)))
    authors = tally([post for post, _ in own], [name for _, name in own], (len(posts), len(columns)))
    return mentions, authors


def _subjects(prose: Prose) -> Ints:
    """For each post, a number for its subject. A recovered post has that of the conversation."""
    numbers: dict[str, int] = {}
    subjects = (post.message.subject if post.message else prose.graph.subject for post in prose.graph.posts)
    keys = ("".join(words(_SUBJECT_TRIMMINGS.sub("", subject))) for subject in subjects)
    return np.array([numbers.setdefault(key, len(numbers)) for key in keys], np.intp)
