import pytest

from companion.knowledge.bank import entries_at


@pytest.fixture
def folder(settings, tmp_path):
    """A data folder of the test's own."""
    settings.CLARA_DATA_DIR = data = tmp_path / "data"
    settings.MEDIA_ROOT = data / "uploads"
    data.mkdir()
    (data / "secret-key").write_text("the key of a new home")
    entries_at.cache_clear()
    yield data
    entries_at.cache_clear()
