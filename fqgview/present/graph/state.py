"""How the reader has set a graph up, apart from the summary's length."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class GraphState:
    """With the summary's sentences, all that decides what is drawn. Exports take it to match the view."""

    # What the reader has opened and folded:
    opened: tuple[tuple[int, ...], ...] = ()  # The posts of each count that was opened.
    spread: frozenset[int] = frozenset()  # Posts that show all their fragments.
    folded: frozenset[int] = frozenset()  # Posts whose replies are folded away.
    folded_topics: frozenset[int] = frozenset()
    # What follows from the selection and the focus:
    pinned: int | None = None  # A sentence whose fragment is drawn in any case.
    among: frozenset[int] | None = None  # The sentences in focus, if not all.
    is_branch: bool = False  # They are a branch, which is laid out alone.
    new: frozenset[int] = frozenset()  # Posts.
    # In an export, the sentences that its text shows. No other is drawn.
    only: frozenset[int] | None = None

    def may_draw(self, sentence: int) -> bool:
        return self.only is None or sentence in self.only
