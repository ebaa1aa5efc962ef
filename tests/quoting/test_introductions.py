"""Attributions and header blocks give recovered messages their authors and dates."""

from datetime import datetime

import pytest
from mailbuilder import graph_of, mail, quoted, said

from fqgview.quoting.precheck import may_quote

BO = "Bo Ek <bo@example.org>"
QUESTION, ANSWER = "Shall we hire the big hall this year?", "Yes, it is worth the money."
ATTRIBUTIONS = {
    "en": f"On Thu, Mar 13, 2025 at 2:05 PM {BO} wrote:",
    "wrapped": "On Thu, Mar 13, 2025 at 2:05 PM Bo Ek <\nbo@example.org> wrote:",
    "mutt": f"* {BO} [2025-03-13 14:05]",
    "de": f"Am 13.03.2025 um 14:05 schrieb {BO}:",
    "fr": f"Le jeu. 13 mars 2025 à 14:05, {BO} a écrit :",
    "es": "El jue, 13 mar 2025 a las 14:05, Bo Ek (<bo@example.org>) escribió:",
    "pt": f"Em qui., 13 de mar. de 2025 às 14:05, {BO} escreveu:",
    "it": f"Il giorno gio 13 mar 2025 alle ore 14:05 {BO} ha scritto:",
    "nl": f"Op 13 mrt. 2025 om 14:05 heeft {BO} het volgende geschreven:",
    "sv": f"Den tors 13 mars 2025 kl 14:05 skrev {BO}:",
    "da": f"Den 13. mar. 2025 kl. 14.05 skrev {BO}:",
    "pl": f"W dniu 13.03.2025 o 14:05, {BO} pisze:",
    "ru": f"чт, 13 мар. 2025 г. в 14:05, {BO}:",
    "zh": f"{BO} 于2025年3月13日周四 14:05写道：",
    "ja": f"2025年3月13日(木) 14:05 {BO}:",
}
LABELS = {
    "en": "From Sent To Subject",
    "de": "Von Gesendet An Betreff",
    "fr": "De Envoyé À Objet",
    "es": "De Enviado Para Asunto",
    "pt": "De Enviada Para Assunto",
    "it": "Da Inviato A Oggetto",
    "nl": "Van Verzonden Aan Onderwerp",
    "sv": "Från Skickat Till Ämne",
    "da": "Fra Sendt Til Emne",
    "pl": "Od Wysłano Do Temat",
    "ru": "От Отправлено Кому Тема",
    "zh": "发件人 发送时间 收件人 主题",
    "ja": "差出人 送信日時 宛先 件名",
    "unknown": "Lähettäjä Lähetetty Vastaanottaja Aihe",
}
VALUES = (BO, "13.03.2025 14:05", "Ada Renner", "Plans")
BLOCKS = {
    **{
        language: "\n".join(map(": ".join, zip(labels.split(), VALUES, strict=True)))
        for language, labels in LABELS.items()
    },
    "Windows Mail": "From: Bo Ek\nSent: \u200eMarch 13, 2025 2\u200e:\u200e05 PM\nTo: Ada",
    "Notes": "Bo Ek\n03/13/2025 02:05 PM\n\nTo: Ada Renner/HQ/Club@Club\ncc:\nSubject: Plans",
    "Notes forward": "---------- Forwarded by Ada Renner/HQ/Club on 03/14/2025 09:00 AM ----------\n\n"
    "Bo Ek on 03/13/2025 02:05 PM\nTo: Ada Renner\ncc:\nSubject: Plans",
    "GroupWise": f">>> {BO} 03/13/25 02:05PM >>>",
}
BODIES = {f"attribution {name}": f"{ANSWER}\n\n{text}\n> {QUESTION}" for name, text in ATTRIBUTIONS.items()}
BODIES |= {f"block {name}": f"{ANSWER}\n\n{text}\n\n{QUESTION}" for name, text in BLOCKS.items()}


@pytest.mark.parametrize("name", BODIES)
def test_who_wrote_the_quote_and_when(name):
    graph = graph_of(mail(BODIES[name]))
    assert (said(graph, hidden=True), said(graph)) == ([QUESTION], [ANSWER])
    recovered = graph.posts[0]
    assert (recovered.author.name, recovered.date) == ("Bo Ek", datetime(2025, 3, 13, 14, 5))
    assert may_quote(graph.posts[1].message.body)


@pytest.mark.parametrize(
    "text",
    [
        "Well said.",
        "I like that",
        "Nice hat",
        "On Monday we will see what the committee wrote:",
        "From: London\nTo: Paris\nDate: 13 March 2025 9:00",
    ],
)
def test_prose_above_a_quote_stays_the_writers(text):
    graph = graph_of(mail(f"{text}\n\n{quoted(QUESTION)}"))
    assert (" ".join(said(graph)).split(), said(graph, hidden=True)) == (text.split(), [QUESTION])


def test_a_console_needs_no_closer_look():
    assert not may_quote("It fails:\n\n> library(tide)\n> x <- gauge(3)\nError in gauge(3)")
    assert may_quote(f"> {QUESTION}\n\n{ANSWER}")
