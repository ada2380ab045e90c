"""What an example's text says must be what its default run shows."""

import numpy as np
import pytest


def test_k_means_splits_the_big_group_and_joins_the_small_ones(answer):
    labels = np.array(answer("run", "kmeans", "example:unequal-sizes")["labels"])
    assert len(set(labels[-40:])) == 1
    assert np.sort(np.bincount(labels[:-40]))[-2] > 150


@pytest.mark.parametrize("example", ["stretched", "unequal-spreads", "unequal-sizes", "penguins"])
def test_em_fits_what_k_means_cannot(answer, example):
    by_em, by_kmeans = (answer("run", lab, f"example:{example}")["ari"] for lab in ("em", "kmeans"))
    assert by_em > max(0.89, by_kmeans + 0.1)
