"""Results of analysis on their way into the index. Cheap to import, and picklable."""

from dataclasses import dataclass, field

from fqgview.graph.model import Graph
from fqgview.library.model import Findings

CLOSE_READING = "close reading"  # The kind of result that a language model gives.


@dataclass(slots=True)
class NewResults:
    """What has been worked out about one revision of a conversation, and is not in the index yet."""

    revision: str
    analyses: dict[str, bytes] = field(default_factory=dict)  # By kind.
    graph: Graph | None = None  # For its recovered messages.
    findings: Findings | None = None
    is_read_closely: bool = False
