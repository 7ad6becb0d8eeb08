import pytest
from support.repositories import Repository


@pytest.fixture
def repo(tmp_path):
    return Repository(tmp_path / "repo")
