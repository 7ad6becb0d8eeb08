"""Results do not depend on the CPU's vector instructions."""

import os
import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

PLAIN = os.environ.get("RIFFLE_PLAIN")

# The C library picks its own routines by CPU too.
OLD_CPU = {**os.environ, "GLIBC_TUNABLES": "glibc.cpu.hwcaps=-AVX512F,-AVX2,-AVX,-FMA,-FMA4"}


@pytest.mark.skipif(not PLAIN, reason="set RIFFLE_PLAIN to a build made with -DRF_PLAIN_CPU")
@pytest.mark.parametrize("era", [1, 70])
def test_a_build_without_vector_instructions_prints_the_same(riffle, era):
    random = np.random.default_rng(1)
    level = random.normal(size=5500)
    cells = np.exp(level[:, None] + random.normal(size=(5500, 13))).round(3)
    cells[random.random(cells.shape) < 0.02] = np.nan
    table = pd.DataFrame(cells, columns=["loc", *(f"m{number}" for number in range(12))])
    table["lang"] = random.choice(["c", "py", "go"], 5500)
    table["bug"] = (level + random.normal(size=5500) > 1).astype(int)
    path = riffle.write("t.csv", table.to_csv(index=False))
    arguments = ["replay", path, "--era", str(era), "--json"]
    plain = subprocess.check_output([Path(PLAIN).resolve(), *arguments], env=OLD_CPU, text=True)
    assert riffle.run(*arguments).stdout == plain
