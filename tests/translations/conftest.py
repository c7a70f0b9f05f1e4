import pytest

from tests.support.translations import ORIGINAL, TRANSLATION


@pytest.fixture
def translated(site):
    return site.make({"q.md": ORIGINAL, "q.zh.md": TRANSLATION}, languages=["en", "zh"])


@pytest.fixture
def recorded(translated):
    translated.update()
    return translated
