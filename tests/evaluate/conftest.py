"""Invented corpora, in the formats of BC3 and of the long threads."""

import io
import json
import tarfile

import pytest

THINGS = [("piano", "ferry"), ("garden", "ladder"), ("kettle", "window")]


def thread(one, other):
    mails = [
        [f"I propose that we paint the {one} green. ", f"The {other} has a loose screw on its side.\n"],
        [f"&gt; I propose that we paint the {one} green.\n", f"Green paint would suit the {one} well."],
        [f"&gt; The {other} has a loose screw on its side.\n", f"I have a spare screw for the {other}."],
    ]
    return "".join(
        f"<DOC><Received>Fri Apr 25 0{n}:00:00 -0700 2003</Received>"
        f"<From>P{n} &lt;p{n}@example.org&gt;</From>"
        f"<To>club@example.org</To><Subject>{one}</Subject><Text>"
        + "".join(f'<Sent id="{n}.{place}">{text}</Sent>' for place, text in enumerate(mail, 1))
        + "</Text></DOC>"
        for n, mail in enumerate(mails, 1)
    )


@pytest.fixture
def corpus(tmp_path):
    def write(name, inner):
        threads = "".join(
            f"<thread><listno>{one}</listno>{inner(one, other)}</thread>" for one, other in THINGS
        )
        (tmp_path / name).write_text(f"<root>{threads}</root>")

    chosen = ['<sent id="1.1"/>', '<sent id="2.1"/><sent id="3.2"/>']
    write("corpus.xml", thread)
    write(
        "annotation.xml",
        lambda *_: "".join(f"<annotation><sentences>{s}</sentences></annotation>" for s in chosen),
    )
    labelling = {"sentences": {"1.1": "T1", "1.2": "T2", "2.1": "SKIP", "2.2": "T1", "3.2": "T2"}}
    (tmp_path / "topics.json").write_text(json.dumps({one: [labelling] * 2 for one, _ in THINGS}))
    return tmp_path


LONG = {"choir-00": ("piano", "ferry"), "club-00": ("garden", "ladder"), "club-01": ("kettle", "window")}
# Two branches take turns, each about one thing: a question, an answer, and for the first thing the end.
REMARKS = [
    ["Who can repair the broken {}?", "The {} was mended a year ago.", "We all depend on the {}."],
    ["I would tighten the screws of the {}.", "My uncle once had a {}.", "Nobody likes a rusty {}."],
    ["That fixed the {}, thanks.", "The {} stands in the hall.", "It is an old {}."],
]


def long_thread(name, things):
    """Its mails, and its labels."""
    mails, texts = [], []
    for number in range(5):
        own = [text.format(f"{things[number % 2]} no{number}") for text in REMARKS[number // 2]]
        texts += own
        parent = f"In-Reply-To: <{max(0, number - 2)}@{name}>\n" if number else ""
        mails.append(
            f"From: p{number % 4}@example.org\nSubject: Chores\nMessage-ID: <{number}@{name}>\n{parent}"
            f"Date: 3 Mar 2025 1{number}:00 +0000\n\n{' '.join(own)}\n".encode()
        )
    points = {"ask": 0, "position": 6, "outcome": 12}
    return mails, {
        "id": name,
        "sentences": texts,
        "status": "settled",
        "points": [{"role": role, "weight": 3, "sentences": [place]} for role, place in points.items()],
        "requests": [0, 3],
        "open_questions": [3],
        "topics": [
            {"label": thing, "sentences": [n for n, text in enumerate(texts) if thing in text]}
            for thing in things
        ],
    }


@pytest.fixture
def data(corpus):
    """BC3's folder, with long threads of two lists in it."""
    folder, threads = corpus / "long-threads", {name: long_thread(name, own) for name, own in LONG.items()}
    folder.mkdir()
    with tarfile.open(folder / "mail.tar.xz", "w:xz") as archive:
        for name, (mails, _) in threads.items():
            for number, mail in enumerate(mails):
                member = tarfile.TarInfo(f"{name}/{number}.eml")
                member.size = len(mail)
                archive.addfile(member, io.BytesIO(mail))
    (folder / "labels.jsonl").write_text("\n".join(json.dumps(labels) for _, labels in threads.values()))
    return corpus
