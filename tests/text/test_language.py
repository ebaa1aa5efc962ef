import pytest

from fqgview.text.language import detect_language, stop_words
from fqgview.text.words import words

SAMPLES = {
    "en": "Could we move the meeting to Friday? The hall is not free before then.",
    "de": "Können wir das Treffen auf Freitag verschieben? Der Saal ist vorher nicht frei.",
    "fr": "Peut-on déplacer la réunion à vendredi ? La salle n'est pas libre avant.",
    "es": "¿Podemos mover la reunión al viernes? La sala no está libre hasta entonces.",
    "pt": "Podemos mudar a reunião para sexta? A sala não está livre até lá.",
    "it": "Possiamo spostare la riunione a venerdì? La sala non è libera prima di allora.",
    "nl": "Kunnen we de vergadering naar vrijdag verplaatsen? De zaal is eerder niet vrij.",
    "sv": "Kan vi flytta mötet till fredag? Salen är inte ledig före det.",
    "da": "Kan vi flytte mødet til fredag? Salen er ikke ledig før det.",
    "pl": "Czy możemy przenieść spotkanie na piątek? Sala nie jest wcześniej wolna.",
    "ru": "Можем ли мы перенести встречу на пятницу? Ссылка: https://example.org/hall",
    "cs": "Můžeme přesunout schůzku na pátek? Sál do té doby není volný.",
    "sk": "Môžeme presunúť stretnutie na piatok? Sála dovtedy nie je voľná.",
    "et": "Kas me saame koosoleku reedele lükata? Saal ei ole enne seda vaba.",
    "fi": "Laatat voi tuoda pihaan jo torstaina, portti on auki.",
    "hr": "Možemo li premjestiti sastanak na petak? Dvorana prije toga nije slobodna.",
    "hu": "Át tudjuk tenni a megbeszélést péntekre? A terem addig nem szabad.",
    "no": "Kan vi flytte møtet til fredag? Salen blir ikke ledig før etter det.",
    "ro": "Putem muta ședința pe vineri? Sala nu este liberă până atunci.",
    "tr": "Toplantıyı cuma gününe alabilir miyiz? Salon o güne kadar boş değil.",
    "uk": "Чи можемо ми перенести зустріч на п'ятницю? Зала до того не вільна.",
    "ko": "회의를 금요일로 옮길 수 있을까요? example.org 를 보세요.",
    "he": "אפשר להעביר את הפגישה ליום שישי? האולם לא פנוי לפני כן.",
    "ar": "هل يمكننا نقل الاجتماع إلى يوم الجمعة؟",
    "hi": "क्या हम बैठक शुक्रवार को रख सकते हैं?",
    "zh": "我们可以把会议改到星期五吗？请看 example.org 上的日程。",
    "ja": "会議を金曜日に変更できますか。詳細は example.org にあります。",
}


@pytest.mark.parametrize("language", SAMPLES)
def test_detects_each_language(language):
    assert detect_language(SAMPLES[language]) == language
    assert stop_words(language)


@pytest.mark.parametrize(
    "text", ["", "12345", "x <- c(a, y, o, e)", "de de de de de", SAMPLES["en"] + " Thanks, 山田"]
)
def test_is_english_when_unsure(text):
    assert detect_language(text) == "en"


def test_an_unknown_language_has_no_stop_words():
    assert stop_words("xx") == frozenset()


@pytest.mark.parametrize("text", ["किताब मेज़ पर है", "புத்தகம் மேசையில் உள்ளது", "שָׁלוֹם לָכֶם", "می\u200cروم خانه"])
def test_vowel_signs_and_joiners_are_inside_words(text):
    assert words(f"{text}।") == text.split()
