"""Attributions and header blocks give recovered messages their authors and dates."""

from datetime import datetime

import pytest
from mailbuilder import graph_of, mail, quoted, said

from fqgview.quoting.prompts import may_quote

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
    "cs": f"čt 13. 3. 2025 v 14:05 odesílatel {BO} napsal:",
    "sk": f"št 13. 3. 2025 o 14:05 {BO} napísal(a):",
    "et": "Kontakt Bo Ek (<bo@example.org>) kirjutas kuupäeval N, 13. märts 2025 kell 14:05:",
    "fi": "to 13. maalisk. 2025 klo 14.05 Bo Ek (bo@example.org)\nkirjoitti:",
    "fi Apple": f"{BO} kirjoitti 13.3.2025 kello 14.05:",
    "hr": f"čet, 13. ožu 2025. u 14:05 {BO} napisao\nje:",
    "hu": f"{BO} ezt írta (időpont: 2025. márc. 13., Cs,\n14:05):",
    "no": f"tor. 13. mar. 2025 kl. 14:05 skrev {BO}:",
    "ro": f"În joi, 13 mar. 2025 la 14:05, {BO} a scris:",
    "tr": f"{BO}, 13 Mar 2025 Per, 14:05 tarihinde şunu\nyazdı:",
    "uk": f"чт, 13 бер. 2025 р. о 14:05 {BO} пише:",
    "ko": f"2025년 3월 13일 (목) 오후 2:05, {BO}님이 작성:",
    "he": "\u202bבתאריך יום ה׳, 13 במרץ 2025 ב-14:05 מאת "
    "\u202aBo Ek\u202c\u200f <\u202abo@example.org\u202c\u200f>:\u202c",
    "ar": "\u202bفي الخميس، 13 مارس 2025 في 2:05 م تمت كتابة ما يلي بواسطة "
    "\u202aBo Ek\u202c\u200f <bo@example.org>:\u202c",
    "ar digits": "في الخميس، ١٣ مارس ٢٠٢٥ في ٢:٠٥ م تمت كتابة ما يلي بواسطة Bo Ek <bo@example.org>:",
    "split bracket": "On Thu, Mar 13, 2025 at 2:05 PM Bo Ek <bo@example.org\n> wrote:\n",
    "split bracket de": "Am Do., 13. März 2025 um 14:05 Uhr schrieb Bo Ek <bo@example.org\n>:\n",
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
    "cs": "Od Odesláno Komu Předmět",
    "hu": "Feladó Elküldve Címzett Tárgy",
    "tr": "Kimden Gönderildi Kime Konu",
    "he": "מאת נשלח אל נושא",
    "unknown": "Pengirim Dikirim Kepada Perihal",
    "partly known": "Nuo Išsiųsta Kam Tema",
    "unknown script": "Από Στάλθηκε Προς Θέμα",
    "fi": "Lähettäjä Lähetetty Vastaanottaja Aihe",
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
    "Yahoo": f"  ----- Forwarded Message ----- From: {BO}To: Ada Renner"
    "Sent: March 13, 2025, 02:05 PMSubject: Plans",
    "Yahoo de": f"----- Weitergeleitete Nachricht ----- Von: {BO}An: Ada"
    "Gesendet: 13. März 2025 um 14:05Betreff: Plan",
    "Yahoo untitled": f"      From: {BO} To: Ada Renner "
    "Sent: Thursday, March 13, 2025 2:05 PM Subject: Plans",
    "Zoho": f"---- On Thu, 13 Mar 2025 14:05:00 {BO} wrote ---",
    "Zoho fr": f"---- Le jeu., 13 mars 2025 14:05:00 {BO} a écrit ----",
    "Zoho wrapped": "---- Am Do., 13. März 2025 14:05:00 schrieb Bo Ek\n<bo@example.org> ----",
    "unknown title": "-----Pesan Asli-----\nDari: Bo Ek\nDikirim: 13/03/2025 14.05\nPerihal: Plans",
    "QQ": f"---------- Original ----------\nFrom: {BO}\nDate: 13 March 2025 14:05\nSubject: Plans",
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


@pytest.mark.parametrize(
    "text",
    [
        f"Pada Kam, 13 Mar 2025 pukul 14.05 {BO} menulis:",
        f"Στις Πέμ 13 Μαρ 2025 στις 2:05 μ.μ., ο/η {BO}\nέγραψε:",
        f"Vào Th 5, 13 thg 3, 2025 vào lúc 14:05 {BO} đã viết:",
        f"2025-03-13, kt, 14:05 {BO} rašė:",
        f"गुरु, 13 मार्च 2025, 2:05 pm को {BO} ने लिखा:",
        "V čet., 13. mar. 2025 ob 14:05 je oseba Bo Ek <\nbo@example.org> napisala:",
        "El dj., 13 de març 2025 a les 14:05, Bo Ek (<bo@example.org>) va\nescriure:",
    ],
)
def test_an_attribution_in_a_language_with_no_phrases_is_known_by_its_shape(text):
    graph = graph_of(mail(f"{ANSWER}\n\n{text}\n\n> {QUESTION}"))
    assert (said(graph, hidden=True), said(graph), str(graph.posts[0].author)) == ([QUESTION], [ANSWER], BO)


@pytest.mark.parametrize("labels", ["From Sent To Cc Subject", "Pengirim Dikirim Kepada Tembusan Perihal"])
def test_a_recovered_message_has_its_recipients_and_subject(labels):
    values = (
        BO,
        "13.03.2025 14:05",
        "Ada Renner <ada@example.org>; Cy Ward",
        "Di <di@example.org>",
        "RE: Plans",
    )
    block = "\n".join(map(": ".join, zip(labels.split(), values, strict=True)))
    post = graph_of(mail(f"{ANSWER}\n\n{block}\n\n{QUESTION}")).posts[0]
    names = [[person.name for person in people] for people in (post.to, post.cc)]
    assert (names, post.subject) == ([["Ada Renner", "Cy Ward"], ["Di"]], "RE: Plans")


@pytest.mark.parametrize(
    ("body", "to", "author"),
    [
        (f"At 02:05 PM 3/13/2025, you wrote:\n> {QUESTION}", BO, "Bo Ek"),
        (f"Am 13.03.2025 um 14:05 schrieben Sie:\n> {QUESTION}", BO, "Bo Ek"),
        (f"Le 13 mars 2025 à 14:05, vous avez écrit :\n> {QUESTION}", BO, "Bo Ek"),
        (f"You wrote:\n> {QUESTION}", BO, "Bo Ek"),
        (f"You wrote:\n> {QUESTION}", f"{BO}, Cy <cy@example.org>", None),
        (f"You wrote:\n> {QUESTION}", "choir@lists.example.org", None),
        (f"B> {QUESTION}", BO, "Bo Ek"),
        (f"  be> {QUESTION}", f"{BO}, Cy <cy@example.org>", "Bo Ek"),
    ],
)
def test_you_and_initials_name_a_recipient(body, to, author):
    graph = graph_of(mail(f"{body}\n\n{ANSWER}", subject="Re: Plans", headers={"To": to}))
    assert (said(graph, hidden=True), said(graph)) == ([QUESTION], [ANSWER])
    assert (graph.posts[0].author and graph.posts[0].author.name) == author


def test_an_indented_quote_with_an_answer_that_is_not():
    quote = f"    {QUESTION}\n\n{ANSWER}\n\n    The small one is full.\n\n    It is cold there, too."
    graph = graph_of(mail(f'On 13/03/2025, 14:05, "Bo Ek" <bo@example.org> wrote:\n\n{quote}'))
    assert (len(said(graph, hidden=True)), said(graph)) == (3, [ANSWER])


@pytest.mark.parametrize(
    "spill",
    [
        "into the cupboard where the music is kept.\n>",
        "Schrank mit den Noten und den Gewändern.\n>",
        "the\nhall.",
    ],
)
def test_the_unmarked_end_of_a_long_quoted_line_is_quoted(spill):
    line = "The gutter over the vestry overflows in every storm, and the water gets in"
    graph = graph_of(mail(f"{ANSWER}\n\n{ATTRIBUTIONS['en']}\n> {line}\n{spill}"))
    assert said(graph) == [ANSWER]


@pytest.mark.parametrize(
    ("above", "author"),
    [
        ("* Bo Ek:", "Bo Ek"),
        ("I have two points.\n\n* Hall Rent:", None),
        ("In https://lists.example.org/1@example.org/, you said:", None),
    ],
)
def test_a_starred_name_at_the_top_is_a_writer_and_a_link_is_none(above, author):
    graph = graph_of(
        mail(
            f"{above}\n\n> The hall costs ninety pounds for the whole evening.\n\nThat is fair.",
            subject="Re: Plans",
        )
    )
    assert [post.author and post.author.name for post in graph.posts if post.recovered] == [author]
