import os
import shutil
import subprocess
from html.parser import HTMLParser

import numpy as np
import pandas as pd
import pytest
from scipy.special import softmax

from taxalm.evaluation.scoring import score_target
from taxalm.reports.fit.page import FitReport, OutOfFold, verdict, write_fit_report

ROWS = 240


def classified(classes, strengths=(3, 1), name="site"):
    """A target on which the model's and the forest's signals have these strengths."""
    rng = np.random.default_rng(0)
    codes = np.arange(ROWS) % len(classes)
    signal = np.eye(len(classes))[codes]
    outputs = [softmax(k * signal + rng.normal(size=signal.shape), axis=1) for k in strengths]
    return OutOfFold(name, np.array(classes, dtype=object)[codes], classes, *outputs)


def make_report(targets, prefix="s", taxon="g__Rothia"):
    known = np.linspace(0.2, 1, ROWS)
    samples = [f"{prefix}{row}" for row in range(ROWS)]
    unmatched = pd.Series({taxon: 12})
    groups = np.arange(ROWS) // 2
    return FitReport("A probe.", samples, targets, known, known, unmatched, groups, [taxon])


class Page(HTMLParser):
    def __init__(self, markup):
        super().__init__()
        self.tags, self.texts = set(), []
        self.feed(markup)

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)

    def handle_data(self, data):
        self.texts.append(data)


@pytest.mark.parametrize(
    ("strengths", "words"),
    [
        ((3, 1), "beats both chance and the random forest"),
        ((1, 3), "the random forest does better"),
        ((2, 2), "cannot be told apart"),
        ((0, 3), "do not rely on its predictions. The random forest does."),
        ((0, 0), "The random forest does not either"),
    ],
)
def test_the_verdict_follows_the_intervals(strengths, words):
    target = classified(["gut", "skin"], strengths)
    scores = [score_target(target.truth, x, target.classes) for x in (target.model, target.forest)]
    assert words in verdict(*scores)


@pytest.mark.parametrize(("groups", "words"), [(1, "too few groups"), (3, "take this as a hint")])
def test_the_verdict_is_wary_of_few_groups(groups, words):
    target = classified(["gut", "skin"])
    score = score_target(target.truth, target.model, target.classes, np.arange(ROWS) % groups)
    assert words in verdict(score, score)


def test_every_kind_of_target_is_reported_and_unscored_samples_are_counted(tmp_path):
    many = classified([f"class {index}" for index in range(25)])
    many.truth[:3], many.model[3:5] = None, np.nan
    many.model[7] = np.eye(25)[0]
    many.truth[8] = "never trained on"
    ages = np.linspace(0, 60, ROWS)
    age = OutOfFold("age", ages, None, ages + np.where(np.arange(ROWS) == 99, 30, 1), ages[::-1])
    flat = classified(["gut"], name="flat")
    summaries = write_fit_report(tmp_path / "report.html", make_report([many, age, flat]))
    verdicts = {name: summary["verdict"] for name, summary in summaries.items()}
    texts = Page((tmp_path / "report.html").read_text()).texts
    assert set(verdicts.values()) <= set(texts)
    assert "R² is 0.98" in verdicts["age"]
    assert "cannot be scored: the training rows show one class." in verdicts["flat"]
    assert "Not scored for want of a label: 3 of 240." in texts
    assert "Not scored for want of a prediction: 2 of 240." in texts
    assert texts[texts.index("Probability") + 2] == "s7"
    assert "s99" in texts


def test_names_that_hold_markup_stay_text_in_a_browser(tmp_path):
    browser = shutil.which("chromium") or shutil.which("chromium-browser")
    if not browser:
        pytest.skip("Chromium is not on PATH")
    sample, taxon = "<script>document.title='ran'</script>", "</td><i>Rothia</i> &amp; co"
    classes = ["<b>gut</b>", r'"><u>$\skin$']
    target = classified(classes, name="<em>site</em>")
    path = tmp_path / "report.html"
    write_fit_report(path, make_report([target], sample, taxon))
    flags = (
        "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking "
        "--disable-component-update --disable-sync --dump-dom"
    )
    command = [browser, *flags.split(), f"--user-data-dir={tmp_path / 'profile'}", path.as_uri()]
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        command.append("--no-sandbox")  # Chromium does not start as root without it
    page = Page(
        subprocess.run(command, capture_output=True, check=True, timeout=120).stdout.decode()
    )
    assert not page.tags & {"script", "b", "i", "u", "em"}
    assert {f"{sample}0", taxon, *classes, "Target: <em>site</em>"} <= set(page.texts)
