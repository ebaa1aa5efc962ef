"""Finds the recovered messages, endings and requests of conversations, so that the index can search them."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from time import monotonic
from typing import TYPE_CHECKING

from fqgview.analysis.brief import needs_brief
from fqgview.analysis.model import Analysis, Options, Status
from fqgview.graph.model import Graph
from fqgview.library.model import Conversation, Findings, RequestRow
from fqgview.library.search.query import parse
from fqgview.present import brief
from fqgview.present.wording import credit, short_line
from fqgview.services.batch import for_each
from fqgview.services.overlays import overlay_for
from fqgview.services.serving import Paths, open_library

if TYPE_CHECKING:
    from fqgview.library.library import Library

_NOTHING_RECOVERED = Graph("", "", "en", posts=(), fragments=(), sentences=(), edges=())
_ROUND_SECONDS = 1.5
_MOST_IN_ROUND = 1_000


def learn(
    library: "Library",
    ids: Sequence[str],
    analyses: bool = False,
    processes: int = 0,
    progress: Callable[[int], None] = lambda _: None,
) -> None:
    """Without `analyses` only the recovered messages are found, which is quicker."""
    for done in _learning(library, ids, analyses, processes=processes):
        progress(done)


def learn_some(paths: Paths, text: str) -> int:
    """Work for a moment, first on what the query needs. Returns how many conversations are left."""
    with open_library(paths) as library:
        query = parse(text)
        undecided = library.undecided(text, overlay_for(library, query))
        ids = undecided[:_MOST_IN_ROUND] or library.unlearned(_MOST_IN_ROUND)[0]
        deadline, done = monotonic() + _ROUND_SECONDS, 0
        for _ in _learning(library, ids, bool(undecided) and query.needs_analysis, at_once=1):
            done += 1
            if monotonic() > deadline:
                break
        return max(len(undecided) - done, library.unlearned(0)[1])


def findings(analysis: Analysis) -> Findings:
    from fqgview.analysis.pending_requests import pending_requests

    graph, discourse, requests = analysis.graph, analysis.discourse, []
    for request in pending_requests(analysis):
        words, due = request.deadline or ("", None)
        text = _credited(graph, request.sentence)
        requests.append(RequestRow(request.person, request.is_own, text, request.sentence, words, due))
    if not discourse.has_clear_outcome:
        return Findings(brief.preview(analysis), Status.UNSETTLED, tuple(requests))
    # Beside the tick must stand the answer, also where there is no brief to take it from.
    is_short = discourse.outcomes and not needs_brief(analysis)
    headline = _credited(graph, discourse.outcomes[0]) if is_short else brief.preview(analysis)
    return Findings(headline, Status.SETTLED, tuple(requests))


def _credited(graph: Graph, number: int) -> str:
    sentence = graph.sentences[number]
    return short_line(f"{credit(graph.post_of(sentence))}: {sentence.text}", 400)


def _learning(
    library: "Library", ids: Sequence[str], analyses: bool, processes: int = 0, at_once: int = 40
) -> Iterator[int]:
    """Yields how many are done."""
    results = for_each(library, ids, partial(_studied, analyses), processes, at_once=at_once)
    for done, (conversation, result) in enumerate(results, 1):
        # Why a conversation has no graph is said when it is opened.
        graph, found = (_NOTHING_RECOVERED, Findings("")) if isinstance(result, str) else result
        library.remember(graph, conversation.revision, found)
        yield done


def _studied(analyses: bool, conversation: Conversation) -> tuple[Graph, Findings | None]:
    from fqgview.graph.build import build_graph

    graph = build_graph(conversation.messages, conversation.id)
    if not analyses:
        return graph, None
    from fqgview.analysis.analyse import analyse

    return graph, findings(analyse(graph, Options(topics=1)))
