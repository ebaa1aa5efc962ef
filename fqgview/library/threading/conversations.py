"""Groups linked messages into conversations, and writes them as the list shows them."""

import hashlib
import json
import sqlite3
from collections import defaultdict
from collections.abc import Collection

from fqgview.library.index.storage import listed
from fqgview.library.threading.members import KEPT, READ, STARRED, Member, Neighbourhood
from fqgview.library.threading.regrouping import families, named_mails, naming, stored_regroupings


def write_conversations(
    connection: sqlite3.Connection, rootset: int, touched: Collection[Member], around: Neighbourhood
) -> None:
    """Replace the conversations that these members were in, or now link to."""
    present = [member for member in touched if member.mail not in around.gone]
    linked = (around.members[mail] for member in present for mail in (member.shown, *member.links))
    regroupings = stored_regroupings(connection)
    named = named_mails(connection, rootset, naming(regroupings, present))
    around.load(named)
    concerned = (*touched, *linked, *(around.members[mail] for mail in named))
    outdated = _with_families(connection, rootset, {m.conversation for m in concerned if m.conversation})
    members = {*present, *around.conversations(outdated)}
    for member in members if around.gone else ():  # One that is stale may still link to them.
        member.links = [mail for mail in member.links if mail not in around.gone]
    for table, column, values in ("conversations", "number", outdated), ("members", "mail", around.gone):
        connection.execute(
            f"DELETE FROM {table} WHERE rootset = ? AND {column} IN (SELECT value FROM json_each(?))",
            [rootset, listed(values)],
        )
    member_rows, conversation_rows = [], []
    for family in families(members, regroupings):
        name = family[0][0].mail if len(family) > 1 else None
        for group in family:
            flags: dict[int, int] = defaultdict(int)
            for member in group:
                flags[member.shown] |= member.flags
            messages = sorted((m for m in group if m.shown == m.mail), key=lambda member: member.place)
            number = messages[0].mail
            conversation_rows.append((rootset, number, name, *_conversation(messages, flags)))
            member_rows += [(rootset, *_member(member, number, flags[member.shown])) for member in group]
    connection.executemany(f"INSERT OR REPLACE INTO members VALUES (?{', ?' * 11})", sorted(member_rows))
    connection.executemany(f"INSERT INTO conversations VALUES (?{', ?' * 9})", sorted(conversation_rows))


def _with_families(connection: sqlite3.Connection, rootset: int, numbers: set[int]) -> set[int]:
    """The conversations, and those that the user has split from them."""
    rows = connection.execute(
        """SELECT number FROM conversations INDEXED BY conversations_by_family
        WHERE rootset = ?1 AND family IN (
            SELECT family FROM json_each(?2) CROSS JOIN conversations ON rootset = ?1 AND number = value
        ) AND family IS NOT NULL""",
        [rootset, listed(numbers)],
    )
    return numbers.union(number for (number,) in rows)


def _member(member: Member, conversation: int, flags: int) -> tuple[object, ...]:
    own = member.mail, member.flags, member.shown, member.key, str(member.links), conversation
    facts = member.facts
    is_bulk = facts.is_bulk or facts.is_automatic
    return *own, bool(flags & READ), bool(flags & STARRED), facts.date, is_bulk, bool(facts.attachments)


def _conversation(messages: list[Member], flags: dict[int, int]) -> tuple[object, ...]:
    all_facts = [message.facts for message in messages]
    newest, first = max(all_facts, key=lambda facts: facts.date or 0), all_facts[0]
    labels: dict[str, str] = {}
    for facts in all_facts:
        labels.setdefault(facts.sender, facts.sender_label)
    people = list(dict.fromkeys(filter(None, labels.values())))
    row = [
        next((facts.title for facts in all_facts if facts.title), ""),
        people,
        newest.iso_date,
        [message.key for message in messages],
        [message.key for message in messages if not flags[message.mail] & READ],
        any(facts.attachments for facts in all_facts),
    ]
    contents = "".join(
        m.key + m.facts.content_hash + m.facts.title + "-" * (not flags[m.mail] & KEPT) for m in messages
    )
    revision = hashlib.sha256(contents.encode(errors="replace")).hexdigest()[:16]
    is_answered = any(facts.sender != first.sender and not facts.is_automatic for facts in all_facts)
    is_unanswered = not (is_answered or first.is_reply or first.is_bulk or first.is_automatic)
    return (
        f"c{messages[0].key}",
        revision,
        newest.date,
        len(messages),
        len(people),
        is_unanswered,
        json.dumps(row),
    )
