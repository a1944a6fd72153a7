import numpy as np
import pytest

from coop_search.core.errors import InputError
from coop_search.formats import weights_file
from coop_search.formats.weights_file import read_weights, write_weights

SIZES = {"net": (3, 2)}
FIRST, LAST = np.arange(20.0).reshape(4, 5), np.ones((6, 2))


def test_weights_come_back_as_written(tmp_path):
    deep = (FIRST, *(np.full((6, 5), i) for i in range(11)), LAST)
    write_weights(tmp_path / "weights", {"net": deep})
    np.testing.assert_equal(read_weights(tmp_path / "weights", SIZES), {"net": deep})


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        ({"format": 2}, "has format 2, but this release reads 1"),
        ({"format": None}, "is not a file of weights"),
        ({"format": [1, 1]}, "is not a file of weights"),
        ({"format": np.inf}, "is not a file of weights"),
        ({"net/0": np.array([print], object)}, "is not a file of weights"),
        ({"net/0": None}, "no valid network for net"),
        ({"net/1": None}, "no valid network for net"),
        ({"net/0": FIRST[1:]}, "no valid network for net"),
        ({"net/0": FIRST[0]}, "no valid network for net"),
        ({"net/1": LAST * np.nan}, "no valid network for net"),
    ],
)
def test_unsound_contents_are_refused(tmp_path, change, complaint):
    arrays = {"format": 1, "net/0": FIRST, "net/1": LAST} | change
    np.savez(tmp_path / "w.npz", **{name: array for name, array in arrays.items() if array is not None})
    with pytest.raises(InputError, match=complaint):
        read_weights(tmp_path / "w.npz", SIZES)


def test_missing_cut_and_huge_files_are_refused(tmp_path, monkeypatch):
    path = tmp_path / "w.npz"
    with pytest.raises(InputError, match="No such file"):
        read_weights(path, SIZES)
    write_weights(path, {"net": (FIRST, LAST)})
    monkeypatch.setattr(weights_file, "MAX_BYTES", 100)
    with pytest.raises(InputError, match="over 100 bytes"):
        read_weights(path, SIZES)
    path.write_bytes(path.read_bytes()[:200])
    with pytest.raises(InputError, match="is not a file of weights"):
        read_weights(path, SIZES)


def test_a_file_may_lack_an_optional_network_but_not_hold_a_broken_one(tmp_path):
    sizes, path = SIZES | {"other": (3, 2)}, tmp_path / "w.npz"
    write_weights(path, {"net": (FIRST, LAST)})
    assert list(read_weights(path, sizes, ["other"])) == ["net"]
    write_weights(path, {"net": (FIRST, LAST), "other": (FIRST,)})
    with pytest.raises(InputError, match="no valid network for other"):
        read_weights(path, sizes, ["other"])
