"""Works through many conversations on all cores, keeping their order."""

from collections.abc import Callable, Generator, Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING, TypeVar

from fqgview.errors import FqgviewError, UnreadableError
from fqgview.library.model import Conversation
from fqgview.library.results import NewResults
from fqgview.services.cache import CachedConversation

if TYPE_CHECKING:
    from fqgview.library.library import Library

Result = TypeVar("Result")
_MESSAGES_AT_ONCE = 40
_LEAST_FOR_WORKERS = 30  # Conversations. Fewer are done before the workers have started.


def for_each(
    library: "Library",
    ids: Sequence[str],
    work: Callable[[CachedConversation], Result],
    processes: int = 0,
    *,
    missed: Callable[[str], None] = lambda _: None,
    must_remember: bool = False,
    is_quick: Callable[[CachedConversation], bool] = lambda _: False,
) -> Generator[tuple[Conversation, Result | str], None, None]:
    """Each conversation with its result, or with the reason why it has none.

    What the work has analysed is kept in the index. Unless it `must_remember`, a full disk only costs time.
    `missed` is told of a conversation that has left the index meanwhile. One for which the work `is_quick`
    is done in this process, since sending it to another and back would cost more.
    """
    from fqgview.library.index.pool import WorkerPool

    is_worth_it = processes > 1 and len(ids) >= _LEAST_FOR_WORKERS
    with WorkerPool(processes if is_worth_it else 0) as pool:
        batches = _batches(library, ids, missed)
        jobs = ((batch, [] if all(map(is_quick, batch)) else batch) for batch in batches)
        for batch, sent_back in pool.map(partial(_work_on_all, work), jobs):
            outcomes = sent_back or _work_on_all(work, batch)
            try:
                library.remember([outcome[1] for outcome in outcomes if not isinstance(outcome, str)])
            except FqgviewError:
                if must_remember:
                    raise
            for conversation, outcome in zip(batch, outcomes, strict=True):
                yield conversation, outcome if isinstance(outcome, str) else outcome[0]


def _batches(
    library: "Library", ids: Sequence[str], missed: Callable[[str], None]
) -> Iterator[list[CachedConversation]]:
    batch, messages = [], 0
    for id in ids:
        try:
            batch.append(CachedConversation.read(library, id))
        except UnreadableError as error:
            missed(str(error))
            continue
        if (messages := messages + len(batch[-1].messages)) >= _MESSAGES_AT_ONCE:
            yield batch
            batch, messages = [], 0
    yield batch


def _work_on_all(
    work: Callable[[CachedConversation], Result], batch: list[CachedConversation]
) -> list[tuple[Result, NewResults] | str]:
    outcomes: list[tuple[Result, NewResults] | str] = []
    for conversation in batch:
        try:
            outcomes.append((work(conversation), conversation.new))
        except Exception as error:  # One conversation must never stop the rest.
            outcomes.append(str(error) if isinstance(error, FqgviewError) else repr(error))
    return outcomes
