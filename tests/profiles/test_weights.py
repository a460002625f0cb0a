import numpy as np
import pandas as pd

from taxalm.profiles.weights import even_draws


def test_draws_follow_studies_and_subjects_and_not_samples():
    # Four subjects weigh 2 together, and the one subject of the small study weighs 1.
    subjects = ["daily"] * 26 + ["a", "b", "c", "alone"]
    studies = ["large"] * 29 + ["small"]
    rows = pd.DataFrame(
        {"Sample": range(30), "Subject": subjects, "Study Accession": studies, "People": None}
    ).astype("str")
    drawn = pd.Series(np.array(subjects)[even_draws(rows, seed=0)]).value_counts()
    assert drawn.to_dict() == {"alone": 10, "a": 5, "b": 5, "c": 5, "daily": 5}
    once = pd.Series(np.array(subjects)[even_draws(rows, seed=0, repeats=False)]).value_counts()
    assert once.to_dict() == {"alone": 1, "a": 1, "b": 1, "c": 1, "daily": 5}
