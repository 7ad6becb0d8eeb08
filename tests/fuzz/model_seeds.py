"""Writes a small model of each learner into the folder that it is given."""

import random
import subprocess
import sys
from pathlib import Path

PROGRAM = Path(__file__).resolve().parents[2] / "build" / "riffle"
LEARNERS = "probit poisson zeror nb knn oner c45 adtree bayesnet rbf mlp vote boost boost:oner"

draw = random.Random(1)
rows = [(draw.randint(1, 99), draw.choice("abc")) for _ in range(24)]
table = "loc,lang,class\n" + "".join(f"{n},{a},{'xyz'[n // 40]}\n" for n, a in rows)
for learner in LEARNERS.split():
    for method in ("none", "width:3"):
        path = Path(sys.argv[1]) / f"{learner}-{method}"
        options = ["--learner", learner, "--discretize", method, "--goal", "class", "-o", path]
        command = [PROGRAM, "train", "-", *options]
        subprocess.run(command, input=table, text=True, capture_output=True, check=True)
