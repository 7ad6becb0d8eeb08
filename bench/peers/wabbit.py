"""`wabbit.py FILE` prints the seconds and the rows of Vowpal Wabbit's own pass over its own format.

Its package has no program, and the start of Python is not held against it.
"""

import sys
import time

from vowpalwabbit import Workspace

if __name__ == "__main__":
    options = ["--quiet", "--loss_function", "logistic"]
    start = time.perf_counter()
    workspace = Workspace(arg_list=["--data", sys.argv[1], *options])
    print(time.perf_counter() - start, round(workspace.get_weighted_examples()))
    workspace.finish()
