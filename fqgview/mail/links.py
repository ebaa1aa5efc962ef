"""Takes links out of the wrappers that mail gateways put around them, such as Microsoft's Safe Links."""

import re
from string import ascii_lowercase, ascii_uppercase, digits
from urllib.parse import unquote

from fqgview.mail.decode.transfer import from_base64

# The start of each wrapper that holds its target percent-encoded, up to that target.
_PERCENT_ENCODED = "|".join(
    [
        r"[\w.-]{1,40}\.safelinks\.protection\.(?:outlook\.com|office365\.us|outlook\.cn)/[\w/-]*+\?url=",
        r"linkprotect\.cudasvc\.com/url\?a=",
        r"www\.google\.com/url\?(?:\w++=[^&\s]*+&){0,8}?(?:q|url)=(?=http)",
        r"[\w.-]{1,60}\.trendmicro\.com(?::443)?/wis/clicktime/v1/query\?url=",
        r"protect2?\.fireeye\.com/(?:v1/)?url\?(?:\w++=[^&\s]*+&){0,8}?u=",
        r"deref-(?:web\.de|gmx\.(?:net|com|fr)|mail\.com)/mail/client/[\w/-]*+\?redirectUrl=",
        r"secure-web\.cisco\.com/[\w-]++/(?=https?%3A)",
    ]
)
_WRAPPED = re.compile(
    rf"https?://(?:(?:{_PERCENT_ENCODED})(?P<percent>[^&]+).*"
    r"|urldefense\.(?:proofpoint\.)?(?:com|us)/(?:v1/url\?u=(?P<v1>[^&]+).*|v2/url\?u=(?P<v2>[^&]+).*"
    r"|v3/__(?P<v3>.+?)__;(?P<replaced>[\w-]*)!.*))",
    re.IGNORECASE,
)
_WRAPPER_HOST = re.compile(
    r"://(?:urldefense\.|linkprotect\.|www\.google\.com/url|protect|deref-|secure-web\."
    r"|[\w-]++\.(?:safelinks|trendmicro)\.)"
)
_LINK_CHARACTER = r"[^\s<>\"\]]"
# Clients break these long links over lines. Where the wrapper has a known last field, the pieces are joined.
_LINK_IN_TEXT = re.compile(
    r"https?://(?:(?=urldefense\.|[\w.-]{1,40}\.safelinks\.)"
    rf"(?:{_LINK_CHARACTER}|\n[> ]*+(?!http)){{1,3000}}?(?:reserved=0|&e=|\$)(?![\w%&])"
    rf"|{_LINK_CHARACTER}*[^\s<>\"\].,;:)])"
)
_LINE_BREAK = re.compile(r"\n[> ]*")
_RUN_LENGTHS = ascii_uppercase + ascii_lowercase + digits + "-_"  # "A" stands for 2.
_MOST_WRAPPERS = 10


def unwrap_link(link: str) -> str:
    """The address that the writer gave. A link that is not wrapped is returned as it is."""
    for _ in range(_MOST_WRAPPERS):  # Each gateway on the way adds its own.
        if not (wrapped := _WRAPPED.fullmatch(link)):
            break
        if wrapped["v3"]:
            target = _restore_characters(wrapped["v3"], wrapped["replaced"])
        elif wrapped["v2"]:
            target = unquote(wrapped["v2"].replace("-", "%").replace("_", "/"))
        else:
            target = unquote(wrapped["percent"] or wrapped["v1"])
        target = re.sub(r"^(https?:/)(?!/)", r"\1/", target).replace(" ", "%20")
        if not (target.lower().startswith(("http://", "https://")) and target.isprintable()):
            break
        link = target
    return link


def may_hold_wrappers(text: str) -> bool:
    """A quick test, which is false for most mail."""
    return bool(_WRAPPER_HOST.search(text))


def unwrap_links(text: str) -> str:
    """The text with each wrapped link replaced by its target."""

    def unwrap(found: re.Match[str]) -> str:
        link = _LINE_BREAK.sub("", found[0])
        target = unwrap_link(link)
        return found[0] if target == link else target

    return _LINK_IN_TEXT.sub(unwrap, text) if may_hold_wrappers(text) else text


def _restore_characters(target: str, replaced: str) -> str:
    """Proofpoint writes "*" for one character and "**B" for three, and lists them in base64 at the end."""
    characters = iter(
        from_base64(replaced.replace("-", "+").replace("_", "/").encode()).decode(errors="replace")
    )

    def restore(mark: re.Match[str]) -> str:
        count = _RUN_LENGTHS.index(mark[1]) + 2 if mark[1] else 1
        return "".join(next(characters, "*") for _ in range(count))

    return re.sub(r"\*(?:\*([A-Za-z0-9_-]))?", restore, target)
