"""format-1/ holds invented mail, the data that version 0.1.0 stored about it, and what that must say."""

import json
import shutil
from pathlib import Path

import pytest

from fqgview import api
from fqgview.services import listing
from fqgview.userdata import store
from fqgview.userdata.anchors import sentence_anchors
from fqgview.userdata.topic_edits import apply_edits

STORED = Path(__file__).with_name("format-1")
EXPECTED = json.loads((STORED / "expected.json").read_text("utf-8"))
PATHS = (STORED / "mail",)


@pytest.fixture
def conversations(home):
    shutil.copytree(STORED / "data", home / "data")
    with api.open_mail(*PATHS) as mail:
        return list(mail.conversations())


def test_the_read_marks_hold(conversations):
    rows = listing.rows(PATHS, [conversation.id for conversation in conversations])
    assert [row.subject for row in rows if row.unread_keys] == EXPECTED["unread"]


def test_the_topic_name_covers_its_sentences(conversations):
    named = {}
    for conversation in conversations:
        edits = store.topic_edits([message.key for message in conversation.messages])
        if edits.named:
            analysis = api.analyse(conversation)
            shown = apply_edits(analysis, sentence_anchors(analysis.graph), edits)
            for sentence, topic in zip(shown.graph.sentences, shown.topic_of, strict=True):
                named.setdefault(shown.topics[topic or 0].label, set()).add(sentence.text)
    for label, sentences in EXPECTED["topic_names"].items():
        assert named[label] >= set(sentences)
