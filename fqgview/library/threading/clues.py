"""Clues: hashes of what two mails must share for one to bear on how the other is threaded.

The index lists the mails of each clue. So a change rethreads the mails that share a clue with it.
"""

from functools import lru_cache
from hashlib import blake2b

from fqgview.library.index.records import Facts


def clue(kind: str, text: str) -> int:
    """An even number that fits SQLite's integers."""
    data = blake2b(f"{kind} {text}".encode(errors="replace"), digest_size=8).digest()
    return int.from_bytes(data) >> 2 << 1


@lru_cache(maxsize=4096)
def id_clue(message_id: str) -> int:
    """That of the mails which have this Message-ID."""
    return clue("id", message_id.lower())


def citing(clue_of_id: int) -> int:
    """That of the mails which name the Message-ID as an ancestor."""
    return clue_of_id + 1


def copy_clues(facts: Facts) -> list[int]:
    """A mail shares one of these with each of its copies."""
    return [facts.copy_clue, facts.id_clue] if facts.id_clue else [facts.copy_clue]


def kinship_clues(facts: Facts) -> list[int]:
    """A mail shares one of these with the others of its thread, as far as the headers say."""
    found = [*map(citing, facts.references), *facts.sure_threads, *facts.outlook_threads]
    return [*found, facts.subject_clue] if facts.subject_clue else found


def all_clues(facts: Facts) -> set[int]:
    return {*copy_clues(facts), *kinship_clues(facts), *facts.openings}
