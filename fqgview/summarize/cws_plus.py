"""The default summarizer, which follows the thread reader."""

from fqgview.analysis.discourse.reader import BuiltInReader
from fqgview.analysis.prose import Prose
from fqgview.analysis.protocols import Scores


class CwsPlus:
    """Clue words, replies, thanks and more, weighed as learned from labelled threads. Avoids repeats."""

    def score(self, prose: Prose) -> Scores:
        understanding = prose.understanding or BuiltInReader().read(prose)
        place = {sentence: place for place, sentence in enumerate(understanding.key_sentences)}
        return Scores(
            [-place[sentence.index] for sentence in prose.sentences],
            [understanding.reasons.get(sentence.index, ()) for sentence in prose.sentences],
        )
