"""Models of format 1, which every later release must read. Never make them anew.

Each was trained on the synthetic table.csv beside it, and answers.json has what the release that
wrote them predicted for that table.
"""

import json
from pathlib import Path

import pytest

FOLDER = Path(__file__).parent / "models-1"
ANSWERS = json.loads((FOLDER / "answers.json").read_text())


@pytest.mark.parametrize("name", ANSWERS)
def test_a_model_answers_as_it_did_when_it_was_written(riffle, name):
    reply = riffle.json("predict", FOLDER / "table.csv", "--model", FOLDER / name)
    assert reply["risk"] == pytest.approx(ANSWERS[name], abs=1e-6)
