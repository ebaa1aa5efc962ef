"""The kinds of text in a message body."""

from enum import StrEnum


class Zone(StrEnum):
    """What a line is. The values are shown to the reader as the labels of folded text."""

    PROSE = "prose"
    CODE = "code"  # Also logs, diffs and tables.
    ATTRIBUTION = "attribution"
    HEADERS = "header block"
    GREETING = "greeting"
    SIGN_OFF = "sign-off"
    SIGNATURE = "signature"
    DISCLAIMER = "disclaimer"
    FOOTER = "footer"
    NOTICE = "notice"  # Left by software or by trimming: "[snip]", "attachment scrubbed".
    MEETING = "joining instructions"
    ARMOUR = "PGP armour"
    UNSEEN = "invisible text"
    STRUCK = "struck-out text"  # Whole sentences. Struck words inside a sentence are in `Sentence.struck`.


SAID = frozenset({Zone.PROSE, Zone.CODE})
BOILERPLATE = frozenset({Zone.DISCLAIMER, Zone.FOOTER, Zone.MEETING})
