import pickle
import random

import pytest

from layoutlab.support.patched import PatchedDict, PatchedList, differing


def test_patches_of_a_dict_behave_as_copies_of_it_would():
    rng, original = random.Random(0), {key: key % 3 for key in range(8)}
    versions = [(original, dict(original))]
    for _ in range(300):
        start, plain = rng.choice(versions)
        patched, plain, key = PatchedDict(start), dict(plain), rng.randrange(12)
        if rng.random() < 0.4:
            assert patched.pop(key, None) == plain.pop(key, None)
        else:
            patched[key] = plain[key] = rng.randrange(3)
        assert (dict(patched), len(patched), key in patched) == (plain, len(plain), key in plain)
        assert patched.get(key, "none") == plain.get(key, "none")
        other, other_plain = rng.choice(versions)
        assert differing(patched, other) == {key for key, _ in plain.items() ^ other_plain.items()}
        versions.append((patched, plain))
    assert all(dict(pickle.loads(pickle.dumps(patched))) == plain for patched, plain in versions)


def test_a_patched_list_grows_and_leaves_its_original_alone():
    original = ["a", "b"]
    patched = PatchedList(original)
    patched[0], patched[1] = "a", "c"
    patched.append("d")
    assert (list(patched), original, differing(patched, original)) == (["a", "c", "d"], ["a", "b"], {1, 2})
    with pytest.raises(IndexError):
        patched[3]
