"""Reads from a header who sent a message to whom, and whether a person or a program did."""

import re
from functools import lru_cache

from fqgview import limits
from fqgview.mail.decode.headers import decode_words
from fqgview.mail.decode.parts import Part
from fqgview.mail.message import Person
from fqgview.mail.people import ADDRESS, named, parse_people, parse_person, standard_people, written_for
from fqgview.mail.phrases import mail_words

# "Ada via Choir", and Sympa's "Ada (via choir Mailing List)".
_VIA_LIST = re.compile(rf"\s\(?(?:{'|'.join(mail_words('headers', 'via'))})\s", re.IGNORECASE)
# "ada=example.org@groups.io" and "ada=40example.org@dmarc.ietf.org".
_FOLDED_ADDRESS = re.compile(r"([^=@]+)=(?:40)?([\w-]+(?:\.[\w-]+)+)@(?:groups\.io|dmarc\..+|lists?\..+)")
_STAND_IN = re.compile(r"dmarc-(?:request|noreply)@")  # LISTSERV and FreeLists.
_LIST_ADDRESS_FIELDS = ("list-post", "x-beenthere", "mailing-list", "x-mailing-list")
_AUTOMATIC_FIELDS = (
    "auto-submitted", "x-autoreply", "x-autorespond", "x-failed-recipients", "precedence",
    "x-ms-exchange-generated-message-source",
)  # fmt: skip
_AUTOMATIC_SUBJECT = re.compile(
    rf"(?:\[[^\]]{{1,40}}\] ?)*(?:{'|'.join(mail_words('headers', 'automatic'))}) ?[:：]",
    re.IGNORECASE,
)


@lru_cache(maxsize=4096)
def header_people(value: str) -> tuple[Person, ...]:
    """The people in an address field, whose encoded words are still intact."""
    if len(value) > limits.ADDRESS_CHARACTERS:
        value = value[: limits.ADDRESS_CHARACTERS].rpartition(",")[0]
    if (pairs := standard_people(value)) is not None:
        return tuple(named(decode_words(name), address) for name, address in pairs)
    # Archives and exports write "ada at example.org (Ada)" or "Renner, Ada; Ek, Bo", as quoted headers do.
    return parse_people(decode_words(value))


def sender_of(root: Part) -> Person | None:
    """Who wrote the message, also where a list has put its own address into From."""
    sender = _only_person(root.raw_header("from") or root.raw_header("sender"))
    if (commenter := _only_person(root.raw_header("x-bugzilla-who"))) and commenter.address:
        return commenter
    # Mail exported from Exchange may keep the name only here.
    if (exported_as := root.header("x-from")) and (exported := parse_person(exported_as)):
        is_from_exchange = "</o=" in exported_as.lower()
        if is_from_exchange or not (sender and sender.name):
            return Person(exported.name, (sender or exported).address)
    return sender and _behind_list(sender, root)


@lru_cache(maxsize=4096)
def _only_person(value: str) -> Person | None:
    people = header_people(value) if "<" in value else ()  # Else it is bare, or "ada at example.org (Ada)".
    if len(people) == 1 and not written_for(people[0].name):
        return people[0]
    return parse_person(decode_words(value))


def _behind_list(sender: Person, root: Part) -> Person:
    """Lists rewrite From to pass the checks of the writer's domain, and name the writer elsewhere."""
    via = _VIA_LIST.search(sender.name)
    name = sender.name[: via.start()].strip(" '\"") if via else sender.name
    address = sender.address.lower()
    is_list = bool(address) and (address in _list_addresses(root) or bool(_STAND_IN.search(address)))
    if (via or is_list or root.raw_header("list-id")) and (
        original := _only_person(root.raw_header("x-original-from"))
    ):
        return Person(original.name or name, original.address)
    if folded := _FOLDED_ADDRESS.fullmatch(sender.address):
        return Person(name, f"{folded[1]}@{folded[2]}")
    if not (via or is_list):
        return sender
    replies, copies, originals = (
        [
            person
            for person in header_people(root.raw_header(field))
            if person.address.lower() != sender.address.lower()
        ]
        for field in ("reply-to", "cc", "x-original-sender")
    )
    for person in replies + copies:
        if name.lower() in (person.name.lower(), person.address.lower()):
            return person
    is_list = is_list or bool(root.raw_header("list-id"))
    is_recipient = sender.address.lower() in f"{root.raw_header('to')} {root.raw_header('cc')}".lower()
    # Without the name to go by, only a "via" says that the one other address is the writer's.
    if via and not originals and (is_list or is_recipient):
        originals = list(header_people(root.raw_header("x-mailfrom"))) or replies
    if len(originals) == 1:
        return Person(name, originals[0].address)
    return Person(name, sender.address) if is_list else sender  # Not "Hotel via Roma".


def _list_addresses(root: Part) -> list[str]:
    """Where the list that sent the message takes posts, in lower case."""
    if not root.has_any(_LIST_ADDRESS_FIELDS):
        return []
    return ADDRESS.findall(" ".join(root.raw_header(name) for name in _LIST_ADDRESS_FIELDS).lower())


def list_id(root: Part) -> str:
    """What names the list that sent the message: its List-Id, or else its address; empty if none did."""
    if not root.has_any(("list-id", "list-post")):
        return ""
    declared = root.header("list-id").rpartition("<")[2].strip("> ").lower()
    return declared or next(iter(ADDRESS.findall(root.raw_header("list-post").lower())), "")


def is_automatic_reply(root: Part, subject: str) -> bool:
    """An out-of-office reply, a bounce or a receipt.

    "Auto-Submitted: auto-generated" is not enough, since trackers put it on people's comments.
    """
    if root.media_type == "multipart/report" or _AUTOMATIC_SUBJECT.match(subject):
        return True
    return root.has_any(_AUTOMATIC_FIELDS) and bool(
        root.raw_header("auto-submitted").lower().startswith(("auto-replied", "auto-notified"))
        or root.raw_header("x-autoreply").lower() not in ("", "no")
        or root.raw_header("x-autorespond")
        or root.raw_header("x-failed-recipients")
        or root.raw_header("precedence").lower() == "auto_reply"
        or root.raw_header("x-ms-exchange-generated-message-source").lower() == "mailbox rules agent"
    )


def is_bulk(root: Part) -> bool:
    """A newsletter or a notification; never the mail of a list that takes posts."""
    return not _takes_posts(root) and bool(
        root.raw_header("precedence").lower() in ("bulk", "junk")
        or root.raw_header("auto-submitted").lower() not in ("", "no")
        or root.raw_header("list-unsubscribe")
    )


def _takes_posts(root: Part) -> bool:
    """Whether a list names an address for posts or, without List-Post, its writer sent the mail there."""
    if post := root.raw_header("list-post"):
        return "@" in post
    if not root.has_any(("list-id", *_LIST_ADDRESS_FIELDS)):
        return False
    addresses = {list_id(root), *(address.replace("@", ".") for address in _list_addresses(root))}
    recipients = header_people(root.raw_header("to")) + header_people(root.raw_header("cc"))
    is_addressed = any(person.address.lower().replace("@", ".") in addresses for person in recipients)
    # A Bcc to the list does not show, but only discussion lists write X-Mailing-List.
    return is_addressed or "@" in root.raw_header("x-mailing-list")
