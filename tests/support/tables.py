"""What a project holds after a feed, as its export shows it."""

import json
import shutil

NOTES = ("labeler", "labelled_at", "fair", "risk", "weight", "path", "line", "role", "schema")
NOTES += ("end_line", "digest", "note", "last_label")


def exported(riffle, *options):
    text = riffle.run("export", "--to", "jsonl", *options).stdout
    return [json.loads(line) for line in text.split("\n") if line]


def cells(rows):
    """The ids, measures and labels."""
    return [[value for name, value in row.items() if name not in NOTES] for row in rows]


class Fed:
    """A new project that was fed this content."""

    def __init__(self, riffle, content, *options):
        shutil.rmtree(riffle.folder / ".riffle", ignore_errors=True)
        self.guesses = riffle.run("feed", riffle.write("in.txt", content), *options).stderr
        self.rows = exported(riffle)
        self.cells = cells(self.rows)
        self.schema = json.loads(self.rows[0].get("riffle.schema") or self.rows[0]["schema"])
        self.types = {column["name"]: column["type"] for column in self.schema["columns"]}

    def column(self, name):
        return [row[name] for row in self.rows]


def refusal(riffle, content, *options, **process):
    """Why `feed` refuses this content."""
    path = riffle.write("in.txt", content).name
    return riffle.run("feed", path, *options, status=1, **process).stderr
