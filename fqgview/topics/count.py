"""How many topics a reader can use."""

import math

MOST_TOPICS = 8


def usual_count(sentences: int) -> int:
    """One topic for 10 sentences, two for 30, four for 100, and never more than eight."""
    return min(MOST_TOPICS, max(1, round(math.sqrt(sentences) / 2.4)))


def most_topics(sentences: int) -> int:
    """The limit for a segmenter that chooses its own count."""
    return max(2, usual_count(sentences))
