"""The forms of a word that share its stem.

The index holds words as they were written, so that a quoted word can match exactly. A bare word is
therefore widened in the query: endings are put on its stem, and Snowball says which results belong.
"""

from functools import cache, lru_cache

import Stemmer

from fqgview.library.index.spelling import without_accents

_SHORTEST_WORD = 3
_ENDINGS = {
    "en": "e s es ed ing ings y ies ied ying ly er ers ion ions ation ations ment ments ate ates ated ating",
    "da": "e en et er ne ene erne ede ende s ens ets t te",
    "de": "e em en er ern es s st est t et te ten ete eten end ende enden ung ungen in innen",
    "es": "a as o os e es ar er ir ado ada ados adas ido ida idos idas ando iendo an en amos emos imos aba "
    "aban ía ían ó é ió aron ieron ará arán ación aciones",
    "fi": "a ä n t en an än in ssa ssä sta stä lla llä lta ltä lle ksi na nä ja jä jen ien issa "
    "issä illa illä",
    "fr": "e s es x er ir é ée és ées ez ent ons ait ais aient ant era eront i ie is it issent al aux ation "
    "ations ement ements",
    "it": "a e i o are ere ire ato ata ati ate ito ita iti ite uto ando endo iamo ano ono ava erà ò azione "
    "azioni he hi",
    "nl": "e en s t d de den te ten end ende ing ingen",
    "no": "a e en et er ene ende s ens ets t te",
    "pl": "a ą e ę i o u y em om ami ach ów owi ie ego emu ej ych ymi ym ć ać ić ał ała ali",
    "pt": "a as o os e es ar er ir ado ada ados adas ido ida idos idas ando endo am em amos emos ava ou ei "
    "eu iu aram ará ação ações",
    "ru": "а я о е ы и у ю ь й ом ем ой ей ов ев ам ям ах ях ами ями ый ий ая ое ые ого ому ым ых ую ия ие "
    "ии ию ть ать ить ет ит ют ут ят ает ают л ла ли ал ала али ил ила или",
    "sv": "a e en et ar er or na arna erna orna ade at ande s ens ets t te",
}


def has_inflections(language: str) -> bool:
    return language in _ENDINGS


@lru_cache(maxsize=512)
def inflections(word: str, language: str) -> frozenset[str]:
    """The word and its other forms, some of which nobody writes: "labelled" gives "label", "labels"…"""
    stemmer = _stemmer(language)
    if stemmer is None or len(word) < _SHORTEST_WORD or not word.isalpha():
        return frozenset([word])
    stem = stemmer.stemWord(word)
    # An ending may replace or double the last letter: "copies", "running".
    bases = {stem, stem[:-1], word[: len(stem)], stem + stem[-1:]}
    forms = {base + ending for base in bases for ending in ["", *_ENDINGS[language].split()]}
    wanted = without_accents(stem)
    return frozenset([word, *(form for form in forms if without_accents(stemmer.stemWord(form)) == wanted)])


@cache
def _stemmer(language: str) -> Stemmer.Stemmer | None:
    try:
        return Stemmer.Stemmer(language) if has_inflections(language) else None
    except KeyError:  # Older versions of Snowball lack Polish.
        return None
