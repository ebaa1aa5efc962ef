"""Fingerprints: hashes of what two mails must share for one to bear on how the other is threaded.

The index lists the mails of each fingerprint. So a change rethreads the mails that share one with it.
"""

from functools import lru_cache
from hashlib import blake2b

from fqgview.library.index.records import Facts
from fqgview.library.threading.subjects import patch_tag


def fingerprint(kind: str, text: str) -> int:
    """An even number that fits SQLite's integers."""
    data = blake2b(f"{kind} {text}".encode(errors="replace"), digest_size=8).digest()
    return int.from_bytes(data) >> 2 << 1


@lru_cache(maxsize=4096)
def id_hash(message_id: str) -> int:
    """That of the mails which have this Message-ID."""
    return fingerprint("id", message_id.lower())


def citing(id_hash: int) -> int:
    """That of the mails which name the Message-ID as an ancestor."""
    return id_hash + 1


def copy_fingerprints(facts: Facts) -> list[int]:
    """A mail shares one of these with each of its copies."""
    return [facts.copy_hash, facts.id_hash] if facts.id_hash else [facts.copy_hash]


def series_hash(facts: Facts) -> int | None:
    """That of the parts of a patch series, where they were sent with no headers to tie them."""
    series = facts.is_patch and not (facts.references or facts.is_reply) and patch_tag(facts.title).series
    return fingerprint("series", f"{facts.sender} {series}") if series else None


def kinship_fingerprints(facts: Facts) -> list[int]:
    """A mail shares one of these with the others of its thread, as far as the headers say."""
    found = [*map(citing, facts.references), *facts.sure_threads, *facts.outlook_threads]
    return [*found, *filter(None, [facts.subject_hash, series_hash(facts)])]


def all_fingerprints(facts: Facts) -> set[int]:
    return {*copy_fingerprints(facts), *kinship_fingerprints(facts), *facts.openings}
