"""Has the user's language model read conversations, and keeps what it picked."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from fqgview.analysis.model import Understanding
from fqgview.closereading.address import LanguageModel, ModelError
from fqgview.errors import FqgviewError
from fqgview.graph.model import Graph
from fqgview.present.wording import short_line, subject_of
from fqgview.services.cache import CachedConversation
from fqgview.services.serving import Paths, open_library
from fqgview.userdata.store import annotations_in
from fqgview.userdata.withholding import without_withheld

if TYPE_CHECKING:
    from fqgview.closereading.reader import CloseReader
    from fqgview.library.library import Library


class ReadingStep(NamedTuple):
    """What is being done now, or what has just been done."""

    status: str = ""
    read: str = ""  # The id of a conversation that has been read.
    problem: str = ""


def model_names(address: str) -> list[str]:
    from fqgview.closereading.server import ChatServer

    with ChatServer(LanguageModel(address)) as server:
        return server.models()


def understanding_by(reader: "CloseReader", graph: Graph) -> Understanding:
    """Withheld text is not sent, and nothing is if the user's marks cannot be read."""
    from fqgview.analysis.prose import Prose

    prose = Prose(without_withheld(graph, annotations_in(graph)))
    return reader.read(prose) if prose else Understanding()


def read_closely(
    library: "Library", ids: Sequence[str], model: LanguageModel, report: Callable[[ReadingStep], object]
) -> None:
    """What this model has read before is skipped. Any fault leaves the earlier result, and is reported."""
    from fqgview.closereading.trial import tried_reader

    try:
        with tried_reader(model, lambda: report(ReadingStep("Trying the model on known threads…"))) as reader:
            for number, id in enumerate(ids, 1):
                report(ReadingStep(f"{reader.name} is reading {number:,} of {len(ids):,}…"))
                report(_read_one(library, id, reader))
    except ModelError as error:
        report(ReadingStep(problem=f"{error}; the built-in reading stands"))


def read_listed(
    paths: Paths, ids: Sequence[str], model: LanguageModel, report: Callable[[ReadingStep], object]
) -> None:
    with open_library(paths) as library:
        read_closely(library, ids, model, report)


def drop_readings(paths: Paths) -> None:
    with open_library(paths) as library:
        library.drop_close_readings()


def _read_one(library: "Library", id: str, reader: "CloseReader") -> ReadingStep:
    what = "a conversation"
    try:
        conversation = CachedConversation.read(library, id)
        what = f"'{short_line(subject_of(conversation.graph), 60)}'"
        if not (earlier := conversation.close_reading) or earlier.read_by != reader.name:
            conversation.adopt(understanding_by(reader, conversation.graph))
            library.remember([conversation.new])
    except ModelError:
        raise
    except FqgviewError as error:
        return ReadingStep(problem=f"{reader.name} has not read {what}: {error}")
    return ReadingStep(read=id)
