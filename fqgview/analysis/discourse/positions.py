"""Tells the prose that is nobody's position: pasted text, logs, sign-offs and the paperwork of patches."""

import re

import numpy as np

from fqgview.analysis.arrays import Bools
from fqgview.analysis.discourse.context import ENOUGH_STEMS, dependence
from fqgview.analysis.evidence.table import evidence
from fqgview.analysis.model import patch_posts
from fqgview.analysis.prose import Prose
from fqgview.text.cues import Cue

LOG_STOP_WORDS = 0.3  # A log line has less than this share of the stop words of running text.
_TAG = re.compile(r"^v\d+:|\w-by: ")  # "v2: Drop the lock", "Acked-by: Ben"
_QUOTATION = re.compile(r'["“][^"“”]*["”]\.?')


def is_no_position(prose: Prose) -> Bools:
    table, cues = prose.once(evidence), prose.cues
    is_log = (table["running text"] < LOG_STOP_WORDS) & (table["very short"] == 0)
    is_sign_off = cues[Cue.COURTESY] & (prose.stem_count <= ENOUGH_STEMS) & ~cues[Cue.CONFIRMATION]
    found: Bools = is_log | is_sign_off | prose.once(dependence).is_torn
    return found | _is_pasted(prose) | _is_paperwork(prose)


def _is_pasted(prose: Prose) -> Bools:
    """Quoted from nobody, in quotation marks, or in the paragraph after "The manual says:"."""
    is_nobodys = np.array([post.recovered and post.author is None for post in prose.graph.posts])[prose.post]
    announces = prose.cues[Cue.CITATION] & (prose.once(evidence)["introduces something"] > 0)
    announced = [
        prose.paragraph[place + 1]
        for place in np.flatnonzero(announces[:-1])
        if prose.post[place + 1] == prose.post[place]
        and prose.paragraph[place + 1] != prose.paragraph[place]
        and prose.sentences[place + 1].index == prose.sentences[place].index + 1
    ]
    is_quotation = np.array([bool(_QUOTATION.fullmatch(text)) for text in prose.texts])
    found: Bools = is_nobodys & ~is_nobodys.all() | np.isin(prose.paragraph, announced) | is_quotation
    return found


def _is_paperwork(prose: Prose) -> Bools:
    """Reviewers' tags, changelogs, and the descriptions of a series' single patches."""
    if not (series := prose.series):
        return np.zeros(len(prose), bool)
    revised = [version.post for version in series.versions if version.number > 1]
    is_changelog = np.isin(prose.post, revised) & (prose.once(evidence)["list item"] > 0)
    commit_messages = patch_posts(series) - {series.versions[0].post}  # The first one holds the ask.
    is_tag = np.array([bool(_TAG.search(text)) for text in prose.texts])
    found: Bools = is_changelog | np.isin(prose.post, list(commit_messages)) | is_tag
    return found
