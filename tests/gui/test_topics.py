import shutil

import pytest
from mailbuilder import mail
from PySide6.QtWidgets import QLineEdit

from fqgview import paths


@pytest.fixture
def night(user):
    shutil.copytree(paths.resource("demo"), user.folder)
    return reopen(user)


def reopen(user):
    user.start(user.folder).search("subject:parking")
    return user


def labels(user):
    return [topic.label for topic in user.reading.analysis.topics]


def test_a_topic_chip_dims_the_rest_and_confines_the_summary(night):
    analysis, look = night.reading.analysis, night.pane.text.full.emphasis
    night.push(night.pane.legend.chips[1])
    assert {analysis.topic_of[i] for i in look.in_focus} == {1}
    assert f"of {analysis.topic_of.count(1)} sentences" in night.pane.header.slider.label.text()
    night.push(night.pane.legend.chips[1])
    assert look.in_focus is None


def test_many_topics_keep_to_one_row(night):
    night.press(*">" * (7 - len(labels(night))))
    for topic in night.reading.analysis.topics:
        night.reading.name({topic.id}, f"a long name that somebody gave to topic {topic.id}")
    legend = night.pane.legend
    assert len({chip.y() for chip in legend.chips}) == 1
    assert all(legend.rect().contains(chip.geometry()) for chip in legend.chips)


def test_more_and_fewer_topics_survive_a_restart(night):
    count = len(labels(night))
    night.press(">", ">", "<")
    assert len(night.pane.legend.chips) == count + 1
    assert len(labels(reopen(night))) == count + 1
    night.choose("reset-topics")
    assert len(labels(night)) == count


def test_renaming_and_merging_survive_a_restart_and_new_mail(night):
    night.press(">")
    count = len(labels(night))
    night.press("F2")
    night.dialog().findChild(QLineEdit).setText("Cars & <b>buses</b>")
    night.dismiss()
    assert night.pane.legend.chips[0].text() == "1 Cars && <b>buses</b>"
    night.push(night.pane.legend.chips[1])
    night.press("Shift+F2")
    night.dismiss()
    assert len(labels(night)) == count - 1
    reading = night.reading
    named = {
        anchor
        for anchor, topic in zip(reading.prepared.anchors, reading.analysis.topic_of, strict=True)
        if topic == 0
    }
    parent = reading.graph.posts[0].message
    night.quit()
    night.deliver(
        mail("I can bring two more lamps.", subject=f"Re: {parent.subject}", parent=parent.message_id)
    )
    reading = reopen(night).reading
    assert "I can bring two more lamps." in night.words(night.pane.text.full)
    assert labels(night)[0] == "Cars & <b>buses</b>"
    assert {reading.analysis.topic_of[reading.prepared.anchors.index(anchor)] for anchor in named} == {0}
