"""How likely each sentence is to have each role."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.special import expit

from fqgview.analysis.arrays import Floats, best_first
from fqgview.analysis.discourse.positions import is_no_position
from fqgview.analysis.evidence.table import evidence
from fqgview.analysis.linear import Models, all_logits, choice, sentence_ngrams
from fqgview.analysis.patches.series import is_about_patches
from fqgview.analysis.prose import Prose
from fqgview.analysis.request_wording import says
from fqgview.analysis.turns import Turns, first_post
from fqgview.mail.message import Message
from fqgview.text.cues import Cue

LEAST_FOR_A_REQUEST = 0.35
# "Please let me know if you have any questions" has all the words of a request, and seldom is one.
OFFER_SHARE = 0.5
LATER_ASK_SHARE = 0.4
NO_POSITION_SHARE = 0.3
# Anything longer is a list or a log that has lost its lines, and too long to show as one point.
MOST_WORDS = 80


@dataclass(frozen=True)
class Chances:
    """Each array has one item for each sentence of the prose."""

    ask: Floats
    position: Floats  # An answer, a diagnosis, an argument or an objection that is worth knowing.
    outcome: Floats
    request: Floats


def predict(prose: Prose, models: Models) -> Chances:
    """Apply the models of discourse.json to prose that has at least one sentence."""
    features, wording = prose.once(evidence), prose.once(sentence_ngrams)
    roles = [models[name] for name in ("ask", "outcome", "position", "request")]
    logits = all_logits(roles, features, wording)
    (ask, outcome), (position, request) = map(choice, logits[:2]), expit(logits[2:])
    request = request * np.where(prose.cues[Cue.OFFER] & ~prose.is_question, OFFER_SHARE, 1)
    is_short = np.array([len(words) <= MOST_WORDS for words in prose.words])
    return Chances(ask * is_short, position * is_short, outcome * is_short, request)


def likeliest_ask(prose: Prose, chances: Chances) -> int:
    """Its place in the prose. A reply must be far likelier than the opening message to take its part.

    A patch series is about what its first message says, however little that is.
    """
    turns = prose.once(Turns)
    likely = chances.ask * np.where(prose.once(is_no_position), NO_POSITION_SHARE, 1)
    if is_about_patches(prose.graph):
        likely *= turns.of_sentence == np.searchsorted(turns.post, first_post(prose))
    return int(best_first(likely * np.where(turns.in_reply, LATER_ASK_SHARE, 1))[0])


def written_by_people(prose: Prose) -> Prose:
    """The prose without automatic replies and robots' reports, which answer nothing."""
    graph = prose.graph
    automatic = {post.index for post in graph.posts if post.message and _is_by_a_program(post.message)}
    if not automatic or automatic.issuperset(prose.post.tolist()):
        return prose
    edges = tuple(edge for edge in graph.edges if graph.fragments[edge.source].post not in automatic)
    return Prose(replace(graph, edges=edges), without_posts=automatic)


def _is_by_a_program(message: Message) -> bool:
    return message.automatic or (message.sender is not None and says("robot_name", message.sender.name))
