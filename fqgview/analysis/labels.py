"""Names each topic with the noun phrases that it uses often and the other topics do not."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence

from fqgview.analysis.prose import Prose
from fqgview.text.phrases import Phrase, noun_phrases
from fqgview.text.terms import terms

SAMPLE_SENTENCES = 300
LABEL_CHARACTERS = 36
# A second phrase is added if it scores at least this share of the first.
SECOND_PHRASE = 0.6
OPENING_WORDS = 4


def label_topics(prose: Prose, topics: Sequence[int]) -> list[str]:
    """A different label for each topic. The topics are numbered from 0."""
    members: list[list[int]] = [[] for _ in set(topics)]
    for sentence, topic in enumerate(topics):
        members[topic].append(sentence)
    spread = _spread(prose, range(len(prose)))
    names = {
        stem
        for post in prose.graph.posts
        if post.author
        for _, stem in terms(post.author.name, prose.graph.language)
    }
    subject = {stem for _, stem in terms(prose.graph.subject, prose.graph.language)}
    candidates = []
    for own in members:
        salience = {
            stem: 0 if stem in names else amount * (amount / spread[stem]) * (1.5 if stem in subject else 1)
            for stem, amount in _spread(prose, own).items()
        }
        candidates.append(_candidates(prose, own[:: math.ceil(len(own) / SAMPLE_SENTENCES)], salience))
    labels: dict[int, str] = {}
    taken: set[tuple[str, ...]] = set()
    uses: Counter[str] = Counter()
    for topic in sorted(range(len(members)), key=lambda topic: -len(members[topic])):
        chosen = _choose([(score, p) for score, p in candidates[topic] if p.stems not in taken])
        taken.update(phrase.stems for phrase in chosen)
        label = ", ".join(phrase.text for phrase in chosen) or _opening(prose.texts[members[topic][0]])
        uses[label] += 1
        labels[topic] = label if uses[label] == 1 else f"{label} ({uses[label]})"
    return [labels[topic] for topic in range(len(members))]


def _spread(prose: Prose, sentences: Sequence[int]) -> dict[str, float]:
    """How much each stem is used. Many uses in one message count less than one each in many."""
    posts = prose.post.tolist() if len(sentences) > 9 else prose.post
    uses = Counter((stem, posts[sentence]) for sentence in sentences for _, stem in prose.terms[sentence])
    spread: dict[str, float] = defaultdict(float)
    for (stem, _), count in uses.items():
        spread[stem] += math.sqrt(count)
    return spread


def _candidates(
    prose: Prose, sentences: Sequence[int], salience: dict[str, float]
) -> list[tuple[float, Phrase]]:
    """The phrases of the sentences with their scores, best first, each in its commonest spelling."""
    found = defaultdict(list)
    for sentence in sentences:
        for phrase in noun_phrases(prose.texts[sentence], prose.graph.language):
            found[phrase.stems].append(phrase)
    scored = []
    for stems, uses in found.items():
        weights = [salience.get(stem, 0) for stem in stems]
        if all(weights):
            evidence = sum(phrase.certainty for phrase in uses)
            score = (
                evidence**0.5
                * sum(w**0.5 for w in weights)
                * (1.4 if len(stems) > 1 else 1)
                / max(1, len(stems) - 1) ** 0.5
            )
            spelling = (
                Counter(phrase.text for phrase in uses).most_common(1)[0][0]
                if len(uses) > 1
                else uses[0].text
            )
            scored.append((score, Phrase(spelling, stems, evidence)))
    return sorted(scored, key=lambda candidate: -candidate[0])


def _choose(candidates: list[tuple[float, Phrase]]) -> list[Phrase]:
    if not candidates:
        return []
    best, first = candidates[0]
    for score, second in candidates[1:]:
        fits = len(first.text) + len(second.text) + 2 <= LABEL_CHARACTERS
        if fits and score >= SECOND_PHRASE * best and set(first.stems).isdisjoint(second.stems):
            return [first, second]
    return [first]


def _opening(text: str) -> str:
    return " ".join(text.split()[:OPENING_WORDS])[:LABEL_CHARACTERS]
