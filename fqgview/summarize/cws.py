"""ClueWordSummarizer: Figure 3 of Carenini, Ng and Zhou (2007)."""

from fqgview.analysis.clues import clue_scores
from fqgview.analysis.prose import Prose
from fqgview.analysis.protocols import Scores


class Cws:
    """Prefers sentences whose words recur in what they answer and in their replies."""

    def score(self, prose: Prose) -> Scores:
        return Scores(clue_scores(prose.with_porter_stems).tolist())
