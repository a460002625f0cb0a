import numpy as np
import pytest

from taxalm.arrays import load_arrays, save_arrays
from taxalm.errors import TaxalmError

ARRAYS = {"weights": np.arange(1.0, 7.0).reshape(2, 3).T, "none": np.zeros((0, 2), bool)}


def test_arrays_come_back_as_they_were_saved(tmp_path):
    save_arrays(tmp_path / "a.safetensors", ARRAYS)
    np.testing.assert_equal(load_arrays(tmp_path / "a.safetensors"), ARRAYS)


@pytest.mark.parametrize("tail", [b"", bytes(8)], ids=["cut", "zeroed"])
def test_a_damaged_file_is_named(tmp_path, tail):
    path = tmp_path / "a.safetensors"
    save_arrays(path, ARRAYS)
    path.write_bytes(path.read_bytes()[:-8] + tail)
    with pytest.raises(TaxalmError, match=r"a\.safetensors is cut off or damaged"):
        load_arrays(path)
