"""Splitting a long list of cases between CI and `make test-all`."""

import pytest


def sampled(cases):
    """Every fourth case as a slow test, and the others as a sweep."""
    return [
        pytest.param(*case, marks=pytest.mark.sweep if index % 4 else pytest.mark.slow)
        for index, case in enumerate(cases)
    ]
