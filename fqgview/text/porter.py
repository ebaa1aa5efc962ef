"""NLTK's Porter stemmer, spared the steps that cannot apply. Its results are the same."""

from nltk.stem import PorterStemmer

# How the suffixes of each step end.
_STEP_2 = ("nal", "i", "zer", "ion", "tor", "ism", "ess")
_STEP_3 = ("ate", "ive", "ize", "iti", "cal", "ful", "ess")
_STEP_4 = ("al", "ce", "er", "ic", "ble", "nt", "ion", "ou", "ism", "ate", "iti", "ous", "ive", "ize")


class Porter(PorterStemmer):  # type: ignore[misc]
    """NLTK builds each step's table of rules anew for every word, which is most of its time."""

    def _step1b(self, word: str) -> str:
        return str(super()._step1b(word)) if word.endswith(("ed", "ing")) else word

    def _step1c(self, word: str) -> str:
        return str(super()._step1c(word)) if word.endswith("y") else word

    def _step2(self, word: str) -> str:
        return str(super()._step2(word)) if word.endswith(_STEP_2) else word

    def _step3(self, word: str) -> str:
        return str(super()._step3(word)) if word.endswith(_STEP_3) else word

    def _step4(self, word: str) -> str:
        return str(super()._step4(word)) if word.endswith(_STEP_4) else word

    def _step5b(self, word: str) -> str:
        return str(super()._step5b(word)) if word.endswith("ll") else word
