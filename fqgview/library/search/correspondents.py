"""Lists who writes and gets the mail, and guesses whose it is."""

import sqlite3
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from fqgview.library.index import fulltext
from fqgview.library.index.folders import folder_labels
from fqgview.library.index.records import Facts, load_facts, load_message
from fqgview.library.index.storage import listed
from fqgview.library.model import Correspondent
from fqgview.mail.stores.names import FolderRole, folder_role
from fqgview.text.words import words

_SAMPLE = 1_000
_DELIVERY_SAMPLE = 100
_LEAST_SHARE = 0.05  # Of the mail that was sent, or delivered.


def correspondents(
    connection: sqlite3.Connection, rootset: int, mails: Iterable[int] | None = None
) -> list[Correspondent]:
    """One for each address in these mails, or in all. Only senders have names."""
    names: dict[str, Counter[str]] = defaultdict(Counter)
    written: Counter[str] = Counter()
    received: Counter[str] = Counter()
    for facts in _facts(connection, rootset, mails):
        written[facts.sender] += 1
        # A tracker's notifications go out under the names of many people.
        if facts.sender_label.lower() != facts.sender or "@" not in facts.sender:
            names[facts.sender][facts.sender_label] += not facts.is_bulk
        received.update(set(facts.recipients))
    return [
        Correspondent(address, name, written[address], received[address], is_personal=count > 0)
        for address in written.keys() | received.keys()
        if words(address)
        for name, count in names[address].most_common(1) or [("", 1)]
    ]


def own_addresses(connection: sqlite3.Connection, rootset: int) -> list[str]:
    """Those that the mail was sent from or delivered to or, with none, whoever gets most personal mail."""
    labels = folder_labels(connection, rootset)
    sent = [folder for folder, label in labels.items() if folder_role(label) is FolderRole.SENT]
    in_sent = "mail IN (SELECT mail FROM json_each(?2) JOIN copies ON folder = value)"
    newest = _newest(connection, rootset, "NOT " + in_sent, listed(sent))
    senders = [
        f.sender for f in _facts(connection, rootset, _newest(connection, rootset, in_sent, listed(sent)))
    ]
    delivered = _delivered(connection, newest[:_DELIVERY_SAMPLE])
    # An address that only subscribes to a list is no help in finding anybody's mail.
    found = _common(senders) + [a for a in _common(delivered) if fulltext.names(connection, rootset, a)]
    if found:
        return list(dict.fromkeys(found))
    personal = [facts for facts in _facts(connection, rootset, newest) if not facts.list_name]
    counts = Counter(address for facts in personal for address in set(facts.recipients) if words(address))
    return [address for address, _ in counts.most_common(1) if _gets_most(address, counts, len(personal))]


def _gets_most(address: str, received: Counter[str], total: int) -> bool:
    """Half of the mail, or a quarter and twice as much as anybody with another surname."""
    surname = max(words(address.partition("@")[0]), key=len, default=address)
    others = (count for other, count in received.items() if surname not in other)
    share = received[address] / total
    return share >= 1 / 2 or (share >= 1 / 4 and received[address] >= 2 * max(others, default=0))


def _newest(connection: sqlite3.Connection, rootset: int, condition: str, value: str) -> list[int]:
    rows = connection.execute(
        f"""SELECT mail FROM members WHERE rootset = ?1 AND {condition}
        ORDER BY date DESC, key LIMIT {_SAMPLE}""",
        [rootset, value],
    )
    return [mail for (mail,) in rows]


def _delivered(connection: sqlite3.Connection, mails: Iterable[int]) -> list[str]:
    """In a list's own archive, the mail was delivered to the list."""
    messages = (load_message(connection, mail) for mail in mails)
    return [m.delivered_to for m in messages if words(m.delivered_to)[:1] != words(m.list_id)[:1]]


def _common(addresses: list[str]) -> list[str]:
    least = _LEAST_SHARE * len(addresses)
    return [a for a, count in Counter(addresses).most_common() if count >= least and words(a)]


def _facts(connection: sqlite3.Connection, rootset: int, mails: Iterable[int] | None) -> Iterator[Facts]:
    chosen = "mail = shown" if mails is None else "mail IN (SELECT value FROM json_each(:mails))"
    rows = connection.execute(
        f"""SELECT facts, facts_crc FROM members CROSS JOIN mails ON id = mail
        WHERE rootset = :rootset AND {chosen}""",
        {"rootset": rootset, "mails": listed(mails or ())},
    )
    return (load_facts(*row) for row in rows)
