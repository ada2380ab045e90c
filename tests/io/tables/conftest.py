import pytest

from explorer.io.tables.reader import read_table
from explorer.model.reading import Reading


@pytest.fixture
def read(tmp_path):
    """Save text or bytes as a file, and read it with these overrules."""

    def save_and_read(content, **how):
        path = tmp_path / "table.csv"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_table(path, Reading(**how))

    return save_and_read
