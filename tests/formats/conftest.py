import pytest

from taxalm.profiles.table import sum_columns
from taxalm.profiles.taxonomy import token_of


@pytest.fixture
def write(tmp_path):
    """Save text or bytes under a name, and return the path."""

    def write(content, name="table.tsv"):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


@pytest.fixture
def genera():
    """A reading as {sample: {genus token: share}}, rounded to nine places."""

    def genera(reading):
        profiles = reading.profiles
        tokens = [token_of(text, "genus") for text in profiles.lineages]
        matrix, names = sum_columns(profiles.abundances, tokens)
        return {
            sample: {names[at]: round(float(row[at]), 9) for at in row.nonzero()[0]}
            for sample, row in zip(profiles.ids, matrix.toarray(), strict=True)
        }

    return genera
