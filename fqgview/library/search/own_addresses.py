"""Guesses whose mail it is, for `from:me` and `to:me`."""

import json
import re
import sqlite3
from collections import Counter

from fqgview.library.index.folders import folder_labels
from fqgview.library.index.records import load_facts
from fqgview.text.words import words

_SENT = re.compile(
    r"(?:^|/)_?(?:sent|gesendet|(?:éléments |messages )?envoyés|(?:elementos |itens )?enviad[oa]s"
    r"|(?:posta )?inviat[ai]|verzonden|skickat|sendt|(?:elementy )?wysłane|отправленные"
    r"|送信済み|已发送)[^/]*$",
    re.IGNORECASE,
)
_SAMPLE = 1_000
_LEAST_SHARE_OF_SENT = 0.05
_LEAST_SHARE_OF_RECEIVED = 0.5


def own_addresses(connection: sqlite3.Connection, view: int) -> list[str]:
    """The usual senders in the Sent folders or, with none, whoever gets most of the personal mail."""
    sent = [folder for folder, label in folder_labels(connection, view).items() if _SENT.search(label)]
    chosen = "AND mail IN (SELECT mail FROM json_each(:sent) JOIN copies ON folder = value)" if sent else ""
    rows = connection.execute(
        f"""SELECT facts, facts_crc FROM (
            SELECT mail FROM members WHERE view = :view {chosen} ORDER BY date DESC, key LIMIT {_SAMPLE}
        ) JOIN mails ON id = mail""",
        {"view": view, "sent": json.dumps(sent)},
    )
    sample = [facts for row in rows if not (facts := load_facts(*row)).list_name or sent]
    counts = Counter(a for facts in sample for a in ([facts.sender] if sent else facts.recipients))
    least = len(sample) * (_LEAST_SHARE_OF_SENT if sent else _LEAST_SHARE_OF_RECEIVED)
    return [a for a, count in counts.most_common(None if sent else 1) if count >= least and words(a)]
