import pytest

from fqgview.text.sentences import sentence_ranges


def split_sentences(text, language):
    return [" ".join(text[start:end].split()) for start, end in sentence_ranges(text, language)]


@pytest.mark.parametrize(
    ("language", "parted"),
    [
        ("en", "Fine with me.|Thanks, Tim.|It is ok.|We have tea, cake etc.|A few came."),
        ("en", "Ask Dr. Will Smith, or see e.g. The Book.|he said so.|Use R 4.0.|It works."),
        ("en", 'It works (really.)|Then he said "Go with me. It is late" and left.'),
        ("en", "See http://example.org/a.b?c|So we wait for http://example.org/b and Kim."),
        ("en", "It looks for `.` in calls, as . stands for the ?input? there... or so."),
        ("en", "The short-term ?fix? I outlined is in ?Writing R Extensions? Section 2.|Is it?|Yes."),
        ("en", "See ?lm for more.|Does it help?|See ?glm too."),
        ("en", "Both 1. and 2. above need cmake -S . -B build to run."),
        ("en", "----- It took approx. 30 days (or more?) to come.|Then it broke."),
        ("en", "Read the plan for... <https://example.org/plan>"),
        ("fi", "Tulen 3. toukokuuta.|Se on hyvä."),
        ("hi", "हम कल आएंगे।|क्या आप आएंगे?"),
        ("ar", "هل ستأتي؟|نعم سآتي."),
        ("en", "See you there ________|Ada's Bakery"),
        ("en", "1. Book the hall.|2. Print the tickets. :-)"),
        ("de", "Wir kommen am 3. Mai, z.B. mit Dr. Müller.|Wir sind 12.|Das geht."),
        ("fr", "M. Dupont arrive.|Est-ce bon ?|Oui, merci !"),
        ("es", "El Sr. García viene.|¿Vienes?|¡Sí!"),
        ("pt", "O Sr. Silva vem.|Está bem."),
        ("it", "Il dott. Rossi viene.|Va bene."),
        ("nl", "Dhr. Jansen komt bijv. morgen.|Dat is goed."),
        ("sv", "Vi kommer t.ex. i morgon kl. 10.|Det är bra."),
        ("da", "Vi kommer f.eks. den 3. maj kl. 10.|Det er godt."),
        ("pl", "Spotkanie jest np. jutro o godz. 10.|To dobrze."),
        ("ru", "Встреча в г. Москве, т.е. завтра.|А. С. Иванов придёт."),
        ("zh", "我们明天开会。|你来吗？|好"),
        ("ja", "明日は会議です。|「はい。」と言った。|来ますか？"),
    ],
)
def test_sentences(language, parted):
    text = parted.replace("|", "" if language in ("zh", "ja") else " ")
    assert split_sentences(text, language) == parted.split("|")


def test_a_very_long_paragraph_keeps_every_word():
    text = "The hall (is free. " * 1000
    assert " ".join(split_sentences(text, "en")).split() == text.split()
