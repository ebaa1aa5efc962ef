"""Names topics."""

from collections import Counter
from collections.abc import Sequence

from fqgview.analysis.prose import Prose


def label_topics(prose: Prose, topics: Sequence[int]) -> list[str]:
    counts: list[Counter[str]] = [Counter() for _ in set(topics)]
    for topic, terms in zip(topics, prose.terms, strict=True):
        counts[topic].update(word.lower() for word, _ in terms)
    return [", ".join(word for word, _ in own.most_common(2)) or "other" for own in counts]
