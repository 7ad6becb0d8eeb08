"""`river_bayes.py FILE` prints the seconds that River's naive Bayes takes to test and then learn
each row, once they are in memory, and the number of rows that it flags."""

import csv
import sys
import time

from river.naive_bayes import GaussianNB

if __name__ == "__main__":
    with open(sys.argv[1], newline="") as table:
        _, *lines = csv.reader(table)
    rows = [(dict(enumerate(map(float, cells))), bug != "0") for _, *cells, bug in lines]
    model, flagged = GaussianNB(), 0
    start = time.perf_counter()
    for cells, bad in rows:
        flagged += bool(model.predict_one(cells))
        model.learn_one(cells, bad)
    print(time.perf_counter() - start, flagged)
