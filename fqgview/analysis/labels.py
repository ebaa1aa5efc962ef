"""Names each topic with the noun phrases that it uses often and the other topics do not."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from fqgview.analysis.arrays import Ints, best_first, grouping
from fqgview.analysis.prose import Prose
from fqgview.text.phrases import Phrase, noun_phrases

SAMPLE_SENTENCES = 24
LABEL_CHARACTERS = 36
OPENING_WORDS = 4
# Factors on the score of a word or phrase.
IN_SUBJECT = 2
IN_ANOTHER_LABEL = 0.4
SEVERAL_WORDS_FIRST = 3
SEVERAL_WORDS_SECOND = 1.4
# A second phrase is added if it scores at least this share of the first.
SECOND_PHRASE = 0.8


def label_topics(prose: Prose, topics: Sequence[int]) -> list[str]:
    """A different label for each topic. The topics are numbered from 0."""
    topic_of = np.array(topics, np.intp)
    sizes = np.bincount(topic_of)
    saliences = list(_saliences(prose, topic_of))
    labels = [""] * len(sizes)
    taken: set[str] = set()
    uses: Counter[str] = Counter()
    for topic in best_first(sizes).tolist():
        salience = {s: v * (IN_ANOTHER_LABEL if s in taken else 1) for s, v in saliences[topic].items()}
        texts = _most_telling(prose, np.flatnonzero(topic_of == topic).tolist(), salience)
        found = _phrases(texts, prose.graph.language)
        chosen = _choose([phrase for phrase in found if not taken.issuperset(phrase.stems)], salience)
        taken.update(stem for phrase in chosen for stem in phrase.stems)
        opening = " ".join(texts[0][0].split()[:OPENING_WORDS])[:LABEL_CHARACTERS]
        label = ", ".join(phrase.text for phrase in chosen) or opening
        uses[label] += 1
        labels[topic] = label if uses[label] == 1 else f"{label} ({uses[label]})"
    return labels


def _most_telling(prose: Prose, members: list[int], salience: dict[str, float]) -> list[tuple[str, int]]:
    """The sentences in which to look for phrases, with their posts. A repeated one stands once."""
    distinct = list({prose.texts[place]: place for place in reversed(members)}.values())[::-1]
    if len(distinct) > SAMPLE_SENTENCES:
        weights = ([salience[stem] for _, stem in prose.terms[place]] for place in distinct)
        merits = [math.hypot(*own) / (len(own) + 1) ** 0.25 for own in weights]
        distinct = sorted(distinct[place] for place in best_first(merits)[:SAMPLE_SENTENCES])
    return [(prose.texts[place], int(prose.post[place])) for place in distinct]


def _saliences(prose: Prose, topics: Ints) -> Iterator[dict[str, float]]:
    """For each topic, how much it uses each stem, and how much more than the others. Names have none."""
    if not len(topics):
        return
    count, stems = topics.max() + 1, list(prose.columns)
    # Many uses in one message count for less than one each in many.
    parts, part = np.unique(prose.post * count + topics, return_inverse=True)
    amounts = grouping(parts % count, count) @ (grouping(part, len(parts)) @ prose.counts).sqrt()
    everywhere, sizes = amounts.sum(axis=0), amounts.sum(axis=1)
    factor = IN_SUBJECT ** prose.uses([prose.graph.subject]) * (1 - prose.uses(prose.names))
    for topic in range(count):
        row = slice(*amounts.indptr[topic : topic + 2])
        columns, amount = amounts.indices[row], amounts.data[row]
        by_chance = (everywhere[columns] - amount) * sizes[topic] / max(1, sizes.sum() - sizes[topic])
        salience = np.sqrt(amount * factor[columns]) * amount / (amount + by_chance)
        yield {
            stems[column]: value for column, value in zip(columns.tolist(), salience.tolist(), strict=True)
        }


def _phrases(texts: Iterable[tuple[str, int]], language: str) -> Iterator[Phrase]:
    """Each phrase in its commonest spelling. Its certainty is summed over the posts that use it."""
    spellings = defaultdict(list)
    certainty: dict[tuple[str, ...], dict[int, float]] = defaultdict(dict)
    for text, post in texts:
        for phrase in noun_phrases(text, language):
            spellings[phrase.stems].append(phrase.text)
            in_post = certainty[phrase.stems]
            in_post[post] = math.hypot(in_post.get(post, 0), phrase.certainty)
    for stems, used in spellings.items():
        spelling = Counter(used).most_common(1)[0][0] if len(used) > 2 else used[0]
        yield Phrase(spelling, stems, sum(certainty[stems].values()))


def _choose(phrases: Iterable[Phrase], salience: dict[str, float]) -> list[Phrase]:
    """The first choice favours a phrase, which reads well; the second lets a key word compete."""
    scores: dict[Phrase, float] = {}
    for phrase in phrases:
        weights = [salience.get(stem, 0) for stem in phrase.stems]
        if all(weights):
            scores[phrase] = sum(weights) / len(weights) * math.sqrt(phrase.certainty)

    def best(candidates: Iterable[Phrase], bonus: float) -> Phrase:
        return max(candidates, key=lambda phrase: scores[phrase] * (bonus if len(phrase.stems) > 1 else 1))

    if not scores:
        return []
    first = best(scores, SEVERAL_WORDS_FIRST)
    others = [
        phrase
        for phrase, score in scores.items()
        if score >= SECOND_PHRASE * scores[first]
        and len(f"{first.text}, {phrase.text}") <= LABEL_CHARACTERS
        and set(first.stems).isdisjoint(phrase.stems)
    ]
    return [first, best(others, SEVERAL_WORDS_SECOND)] if others else [first]
