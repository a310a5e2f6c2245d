import pytest
from click.testing import CliRunner

from replyguard.main import main
from replyguard_research.datasets.caaldyc import read_dataset
from tests.research.paper.sample import write_sample, write_vectors


@pytest.fixture(scope="session")
def sample(tmp_path_factory):
    return write_sample(tmp_path_factory.mktemp("sample"))


@pytest.fixture(scope="session")
def vectors(tmp_path_factory):
    return write_vectors(tmp_path_factory.mktemp("glove") / "vectors.txt")


@pytest.fixture(scope="session")
def dataset(sample):
    return read_dataset(sample)


@pytest.fixture
def paper(sample, tmp_path):
    """Runs `replyguard paper` in this process, which saves importing its libraries each time."""

    def run(*arguments, data=sample):
        options = ["--data", data, "--out", tmp_path / "out", "--jobs", 1, *arguments]
        return CliRunner().invoke(main, ["paper", *map(str, options)], catch_exceptions=False)

    return run
