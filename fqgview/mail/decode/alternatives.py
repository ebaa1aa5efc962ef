"""Judges whether the HTML and the plain version of a message say the same."""

import re

from fqgview.text.words import words

_SHORT_CHARACTERS = 400

_NOT_WORDS = re.compile(r"https?://\S+|mailto:\S+|\[(?:image|cid):[^\]\n]{0,200}\]")
# "View this message in your browser" and "Your program cannot show HTML", in many languages.
_PLACEHOLDER = re.compile(
    r"html|browser|web ?-?(?:versi|ansicht)|versi\w+ (?:web|en l[ií]\w+)"
    r"|online.?(?:versi|ansicht|ansehen|lesen)"
    r"|(?:view|read) .{0,30}online|navigat[eo]u?r|navegador|przeglądar|webbläsar|nettleser|selaim|prohlížeč"
    r"|click here|(?:be|not) display|hier klicken|klicken sie|angezeigt|cliquez ici|s.affiche|clic aquí"
    r"|not support.{0,20} (?:message|mail|format)|(?:mail|client|programm).{0,40}unterstützt"
    r"|prend pas en charge|clicca qui|clique aqui|klik hier|visuali[sz]"
    r"|prehliadač|böngésző|preglednik|tarayıcı|браузер|ブラウザ|浏览器|瀏覽器|브라우저|דפדפן|متصفح",
    re.IGNORECASE,
)


def says_enough(text: str) -> bool:
    """Whether the text is too long to be a mere stand-in for another version."""
    return len(text) > 10 * _SHORT_CHARACTERS or len(_NOT_WORDS.sub("", text)) > _SHORT_CHARACTERS


def is_placeholder(text: str) -> bool:
    """Whether the text is empty, or only points to another version of the message."""
    if says_enough(text):
        return False
    text = _NOT_WORDS.sub("", text).strip()
    return not text or bool(_PLACEHOLDER.search(text))


def adds_words(text: str, known: str) -> bool:
    """Whether most words of the text are not in the known one."""
    new = set(words(_NOT_WORDS.sub("", text)))
    return len(new - set(words(known))) * 2 > len(new)
