"""Scans the repositories of tests, and reads what came of it."""

import csv

# The days, as `Repository.commit` counts them, on which these months of 2020 begin.
OCTOBER, NOVEMBER, DECEMBER = 18, 49, 79


def code(*names, **changed):
    """C functions of six lines. A keyword gives other statements for the middle of one."""
    return "".join(
        f"int {name}(int x) {{\n    begin_{name}_with_care(x);\n"
        + "".join(f"    {line};\n" for line in changed.get(name, [f"work_on_{name}_slowly(x)"]))
        + f"    finish_{name}_with_care(x);\n    return x;\n}}\n"
        for name in names
    )


def scan(riffle, repo, *options, **run_options):
    return riffle.json("scan", repo.save().path, "-n", 10000, *options, **run_options)


def by_id(reply, field):
    return {module["id"]: module[field] for module in reply["modules"]}


def ids(reply):
    return set(by_id(reply, "id"))


def later_fixes(riffle, repo, *options):
    """Each module's share of the fixes after the commit `--at`, where it has one."""
    riffle.run("backtest", repo.save().path, "--rows", "rows.csv", *options)
    with open(riffle.folder / "rows.csv") as file:
        rows = list(csv.DictReader(file))
    last = [row for row in rows if row["period"] == rows[-1]["period"]]
    return {row["id"]: float(row["later_fixes"]) for row in last if float(row["later_fixes"])}
