"""How likely each sentence is to have each role, and the conversation to be settled."""

from dataclasses import dataclass, replace

from fqgview.analysis.arrays import Floats
from fqgview.analysis.discourse.open_questions import open_question_features
from fqgview.analysis.discourse.status import status_features, status_wording
from fqgview.analysis.evidence.table import evidence
from fqgview.analysis.linear import sentence_ngrams
from fqgview.analysis.prose import Prose
from fqgview.analysis.turns import Turns
from fqgview.analysis.weights import Models, linear_models

LEAST_FOR_A_REQUEST = 0.35


@dataclass(frozen=True)
class Chances:
    """Each array has one item for each sentence of the prose."""

    ask: Floats
    outcome: Floats
    request: Floats
    open_question: Floats  # 0 for what is no request.
    settled: float


def predict(prose: Prose, models: Models) -> Chances:
    """Apply the models of discourse.json to prose that has at least one sentence."""
    features, wording = prose.once(evidence), prose.once(sentence_ngrams)
    ask, outcome, request = (
        models[name].chances(features, wording) for name in ("ask", "outcome", "request")
    )
    stays_open = models["open question"].chances(open_question_features(prose, outcome, request))
    # Nothing has been settled where nothing followed the opening.
    turns, settled = prose.once(Turns), 0.0
    if turns.count > turns.opening + 1:
        settled = models["status"].chances(status_features(prose, outcome, request), status_wording(prose))[0]
    return Chances(ask, outcome, request, stays_open * (request >= LEAST_FOR_A_REQUEST), settled)


def shipped_chances(prose: Prose) -> Chances:
    return predict(prose, linear_models("discourse", prose.graph.language))


def written_by_people(prose: Prose) -> Prose:
    """The prose without automatic replies, which answer nothing. The same object, if there are none."""
    graph = prose.graph
    automatic = {post.index for post in graph.posts if post.message and post.message.automatic}
    if not automatic or automatic.issuperset(prose.post.tolist()):
        return prose
    edges = tuple(edge for edge in graph.edges if graph.fragments[edge.source].post not in automatic)
    return Prose(replace(graph, edges=edges), without_posts=automatic)
