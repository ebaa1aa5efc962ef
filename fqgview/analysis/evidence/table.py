"""All features of all sentences in one table. None grows without bound with the size of the thread."""

import numpy as np

from fqgview.analysis.arrays import Floats
from fqgview.analysis.evidence import conversation, form, vocabulary
from fqgview.analysis.prose import Prose

_GROUPS = (
    vocabulary.clue_features,
    conversation.graph_features,
    conversation.reply_features,
    conversation.message_features,
    conversation.speaker_features,
    conversation.place_features,
    vocabulary.shared_word_features,
    form.form_features,
    form.cue_features,
)


def evidence(prose: Prose) -> dict[str, Floats]:
    """Each feature by name, with a value for each sentence."""
    return {name: np.asarray(values, float) for group in _GROUPS for name, values in group(prose).items()}
