"""Works through many conversations on all cores, keeping their order."""

from collections.abc import Callable, Generator, Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING, TypeVar

from fqgview.errors import UnreadableError
from fqgview.library.model import Conversation

if TYPE_CHECKING:
    from fqgview.library.library import Library

Result = TypeVar("Result")
_MESSAGES_AT_ONCE = 40
_LEAST_FOR_WORKERS = 30  # Conversations. Fewer are done before the workers have started.


def for_each(
    library: "Library",
    ids: Sequence[str],
    work: Callable[[Conversation], Result],
    processes: int = 0,
    *,
    at_once: int = _MESSAGES_AT_ONCE,
    missed: Callable[[str], None] = lambda _: None,
) -> Generator[tuple[Conversation, Result | str], None, None]:
    """Each conversation with its result, or with the reason why it has none.

    `missed` is told of one that has left the index meanwhile.
    """
    from fqgview.library.index.pool import WorkerPool

    is_worth_it = processes > 1 and len(ids) >= _LEAST_FOR_WORKERS
    with WorkerPool(processes if is_worth_it else 0) as pool:
        batches = ((batch, batch) for batch in _batches(library, ids, at_once, missed))
        for batch, results in pool.map(partial(_work_on_all, work), batches):
            yield from zip(batch, results, strict=True)


def _batches(
    library: "Library", ids: Sequence[str], at_once: int, missed: Callable[[str], None]
) -> Iterator[list[Conversation]]:
    batch, messages = [], 0
    for id in ids:
        try:
            batch.append(library.conversation(id))
        except UnreadableError as error:
            missed(str(error))
            continue
        if (messages := messages + len(batch[-1].messages)) >= at_once:
            yield batch
            batch, messages = [], 0
    yield batch


def _work_on_all(work: Callable[[Conversation], Result], batch: list[Conversation]) -> list[Result | str]:
    results: list[Result | str] = []
    for conversation in batch:
        try:
            results.append(work(conversation))
        except Exception as error:  # One conversation must never stop the rest.
            results.append(str(error) if isinstance(error, UnreadableError) else repr(error))
    return results
