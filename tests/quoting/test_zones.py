import pytest
from mailbuilder import asides, graph_of, mail, said

POINT = "The hall is free on the second Saturday in May."
LEGAL = (
    "This message is confidential and meant only for the addressee. If it reached you in\n"
    "error, please notify the sender and delete it."
)


@pytest.mark.parametrize(
    ("zone", "before", "after"),
    [
        ("greeting", "Dear all,", ""),
        ("greeting", "Hallo Bo,", ""),
        ("greeting", "Bo,", ""),
        ("header block", "TO:\tAll singers\n\tAll players\n\nFROM:\tThe committee\n\nRE:\tSpring", ""),
        ("header block", "TO: All Singers\nAll Players\n\nFROM: Bo Ek\nRE: Spring", ""),
        ("header block", "To: The committee", ""),
        ("sign-off", "", "Best regards,\nAda"),
        ("sign-off", "", "Mit freundlichen Grüßen\nAda Renner"),
        ("sign-off", "", "- AR"),
        ("signature", "", "-- \nAda Renner\nTreasurer"),
        ("signature", "", "Ada Renner\nHarbour Choir Ltd\nTel. +44 1632 960 001"),
        ("signature", "", "-- \nAda Renner\nTreasurer\nHarbour Choir\n> Sing first and ask later."),
        ("signature", "", "Sent from my iPhone"),
        ("disclaimer", "", LEGAL),
        ("footer", "", f"{'_' * 40}\nchoir mailing list\nhttps://example.org/listinfo/choir"),
        ("notice", "", "[[alternative HTML version deleted]]"),
        ("PGP armour", "", "-----BEGIN PGP SIGNATURE-----\niQEzBAEB\n-----END PGP SIGNATURE-----"),
    ],
)
def test_what_is_folded(zone, before, after):
    graph = graph_of(mail(f"{before}\n\n{POINT}\n\n{after}"))
    ((found, text),) = asides(graph)
    assert (said(graph), found, text.split()) == ([POINT], zone, (before + after).split())


def test_a_signature_that_lost_its_line_breaks():
    card = "-- Ada Renner Treasurer, Harbour Choir ada@example.org"
    graph = graph_of(mail(f"{POINT} {card}"))
    assert (said(graph), asides(graph)) == ([POINT], [("signature", card)])


@pytest.mark.parametrize(
    "text",
    [
        "Thanks for checking, that settles it.",
        "Best to ask the caretaker first.",
        "Please keep this message confidential, as I have not told the others.",
        "Call the caretaker:\n\nBo Ek\nTel. +44 1632 960 002",
        "Sent from my office yesterday, but it never arrived.",
        ">30 people have signed up.",
        "Ada Renner will collect the keys from https://example.org/keys tomorrow.",
    ],
)
def test_what_the_writer_said_is_not_folded(text):
    graph = graph_of(mail(f"{POINT}\n\n{text}"))
    assert " ".join(said(graph)).split() == f"{POINT} {text}".split()


def test_a_postscript_below_the_signature_is_said():
    assert said(graph_of(mail(f"{POINT}\n\nBest,\nAda\n\nPS: Bring a coat."))) == [POINT, "PS: Bring a coat."]


@pytest.mark.parametrize("text", ["Thanks!", "Hello", "+1"])
def test_a_courtesy_that_is_the_whole_message_is_said(text):
    assert said(graph_of(mail(text))) == [text]


@pytest.mark.parametrize(
    "code",
    [
        "if (seats > 0) {\n    book(hall);\n}",
        "> sum(seats)\n[1] 120",
        "> book(hall)\nError: The hall is not free on that day.",
        ">>> len(choir)\n42",
        "--- a/plan.txt\n+++ b/plan.txt\n@@ -1 +1 @@\n-we sing in the barn\n+we sing in the hall",
        "Voice     Seats    Row\nAlto      12       2\nBass      9        3",
        'Traceback (most recent call last):\n  File "plan.py", line 3, in <module>\nKeyError: 7',
    ],
)
def test_code_keeps_its_layout_and_prompts_are_not_quotes(code):
    graph = graph_of(mail(f"{POINT}\n\n{code}\n\nWhat do you make of that?"))
    assert [(s.kind, s.text) for s in graph.sentences[1:-1]] == [("code", code)]
    assert len(graph.posts) == 1


def test_chinese_is_split_and_quoted_without_spaces():
    first = mail("我们星期六在礼堂排练。请大家带上乐谱。", id="1@x", date=9)
    reply = mail("> 请大家带\n> 上乐谱。\n\n我的乐谱丢了。", sender="Bo <bo@x.org>", parent="1@x", date=10)
    graph = graph_of(first, reply)
    assert said(graph) == ["我们星期六在礼堂排练。", "请大家带上乐谱。", "我的乐谱丢了。"]
    assert [(edge.source, edge.target) for edge in graph.edges] == [(2, 1)]


@pytest.mark.parametrize(
    ("text", "sentences"),
    [
        ("Bring these:\nmusic stands\nblack folders", ["Bring these:", "music stands", "black folders"]),
        ("flour\neggs\nmilk", ["flour", "eggs", "milk"]),
        (
            "the hall is free\non most days\nbut not in May.",
            ["the hall is free on most days but not in May."],
        ),
        ("We are sorry that we missed you on\nThursday.", ["We are sorry that we missed you on Thursday."]),
        (
            f"{POINT[:-1]} and then again in\n\nthe week after that.",
            [f"{POINT[:-1]} and then again in the week after that."],
        ),
    ],
)
def test_lists_keep_their_lines_and_wrapped_sentences_do_not(text, sentences):
    assert said(graph_of(mail(text))) == sentences


def test_a_recipients_bare_name_is_a_greeting():
    graph = graph_of(mail(f"Bo\n\n{POINT}", headers={"To": "Bo Ek <bo@example.org>"}))
    assert (said(graph), asides(graph)) == ([POINT], [("greeting", "Bo")])


def test_a_link_that_leads_on_to_a_quote_is_no_advertisement():
    lead_in = "Having seen the answer at https://lists.example.org/1 :"
    body = f"{POINT}\n\n{'-' * 40}\n\n{lead_in}\n\n> It was a mess when the choir tried it.\n\nIt is mended."
    assert lead_in in said(graph_of(mail(body)))
