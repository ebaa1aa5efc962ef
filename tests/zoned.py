"""Runs one body through `quoting/` alone."""

from fqgview.mail.message import Person
from fqgview.quoting.lines import OWN
from fqgview.quoting.voices import split_voices
from fqgview.quoting.zones.zoning import label_zones, stretches

ADA = Person("Ada Renner", "ada@example.org")


def zoned(text, sender=ADA):
    body = split_voices(text, sender)
    for voice, runs in stretches(body).items():
        label_zones(runs, body.voices[voice])
    return body


def zones(text, sender=ADA):
    """The zone of each line that is not blank."""
    return [str(line.zone) for line in zoned(text, sender).lines if line.text]


def prose_by_author(text, sender=ADA):
    """Each line of prose, after the name of its voice's author: "own" for the sender, None if unknown."""
    body = zoned(text, sender)
    names = [voice.origin and voice.origin.author and voice.origin.author.label for voice in body.voices]
    names[OWN] = "own"
    return [(names[x.voice], x.text.strip()) for x in body.lines if x.text and x.zone == "prose"]
