import pytest
from support.browsers import chromium, find_chromium


@pytest.fixture(scope="package")
def browser():
    if find_chromium() is None:
        pytest.skip("no Chromium on the PATH: install it, or set CHROMIUM to the program")
    with chromium() as launched:
        yield launched
