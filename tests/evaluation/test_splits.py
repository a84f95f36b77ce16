import numpy as np
import pytest
from sklearn import model_selection as sk

from genlab.evaluation.splits import holdout, make_splits

y = np.repeat([0, 1, 2], [30, 20, 10])


def listed(splits):
    return [[side.tolist() for side in split] for split in splits]


@pytest.mark.parametrize(("rows", "share"), [(100, 0.25), (506, 0.3), (7, 0.5)])
def test_holdout_draws_what_scikit_learn_draws(rows, share):
    theirs = sk.train_test_split(np.arange(rows), test_size=share, random_state=5)
    assert listed([holdout(rows, share, 5)]) == listed([theirs])


@pytest.mark.parametrize(("stratify", "peer"), [(False, sk.KFold), (True, sk.StratifiedKFold)])
@pytest.mark.parametrize("count", [2, 7])
def test_a_fold_count_gives_scikit_learns_shuffled_folds(stratify, peer, count):
    theirs = peer(count, shuffle=True, random_state=3).split(y, y)
    assert listed(make_splits(count, y, stratify=stratify, seed=3)) == listed(theirs)


@pytest.mark.parametrize("stratify", [False, True])
@pytest.mark.parametrize("cv", [4, "loo", sk.GroupKFold(3)])
def test_a_group_is_never_on_both_sides(cv, stratify):
    groups = np.array(list("abcdefghijkl"))[np.arange(60) % 12]
    splits = make_splits(cv, y, groups=groups, stratify=stratify)
    assert sorted(np.concatenate([held for _, held in splits])) == list(range(60))
    assert not any(set(groups[train]) & set(groups[held]) for train, held in splits)


def test_no_grouped_fold_is_empty():
    groups = np.repeat(np.arange(5), [12, 12, 18, 12, 6])  # StratifiedGroupKFold leaves one empty
    splits = make_splits(5, y, groups=groups, stratify=True)
    assert sorted(np.unique(groups[held]).tolist() for _, held in splits) == [
        [0],
        [1],
        [2],
        [3],
        [4],
    ]


def test_a_class_of_one_row_leaves_the_others_in_proportion():
    labels = np.append(y, 3)
    counts = [np.bincount(labels[held])[:3] for _, held in make_splits(5, labels, stratify=True)]
    assert np.array(counts).tolist() == [[6, 4, 2]] * 5
