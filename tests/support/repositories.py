"""Builds git repositories, with git fast-import."""

import os
import random
import subprocess

START = 1_600_000_000
DAY = 86_400
ENVIRONMENT = {**os.environ, "GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}


def git(folder, *arguments, **options):
    command = ["git", "-C", folder, *map(str, arguments)]
    done = subprocess.run(command, check=True, capture_output=True, env=ENVIRONMENT, **options)
    return os.fsdecode(done.stdout).strip()


def function(name, branches=0):
    """C code of 3 + `branches` lines, whose complexity is 1 + `branches`."""
    tests = "".join(f"    if (x == {i}) return {i};\n" for i in range(branches))
    return f"int {name}(int x) {{\n{tests}    return x;\n}}\n"


def data(content):
    content = os.fsencode(content)
    return b"data %d\n%s\n" % (len(content), content)


def quoted(path):
    return b'"%s"' % b"".join(b"\\%03o" % byte for byte in os.fsencode(path))


class Repository:
    """Commits are a day apart. They reach the disk at `save`."""

    def __init__(self, path, *init_options):
        self.path = path
        git(path.parent, "init", "-q", "-b", "main", *init_options, path)
        self.marks = path / ".git" / "marks"
        self.marks.touch()
        self.script = []
        self.files = {}
        self.tips = {}
        self.count = 0

    def commit(self, message, files=None, author="first", branch="main", merge=None, day=None):
        """`files` maps a path to its content, to (mode, content), or to None for a deletion."""
        self.count += 1
        time = START + DAY * (self.count if day is None else day)
        head = f"commit refs/heads/{branch}\nmark :{self.count}\n"
        head += f"committer {author} <{author}@example.com> {time} +0000\n"
        self.script += [head.encode(), data(message)]
        if parent := self.tips.get(branch, self.tips.get("main")):
            self.script.append(b"from :%d\n" % parent)
        if merge:
            self.script.append(b"merge :%d\n" % self.tips[merge])
        for path, content in (files or {}).items():
            mode, self.files[path] = content if isinstance(content, tuple) else ("100644", content)
            if content is None:
                self.script.append(b"D %s\n" % quoted(path))
            elif mode == "160000":
                self.script.append(b"M 160000 %s %s\n" % (self.files[path].encode(), quoted(path)))
            else:
                self.script.append(b"M %s inline %s\n" % (mode.encode(), quoted(path)))
                self.script.append(data(self.files[path]))
        self.tips[branch] = self.count

    def grown(self, *paths):
        """The files, each with one more function of three lines."""
        return {path: self.files.get(path, "") + function(f"f{self.count}") for path in paths}

    def edit(self, message, *paths, **options):
        self.commit(message, self.grown(*paths), **options)

    def save(self, checkout=False):
        marks = [f"--import-marks={self.marks}", f"--export-marks={self.marks}"]
        git(self.path, "fast-import", "--quiet", "--force", *marks, input=b"".join(self.script))
        self.script = []
        if checkout:
            git(self.path, "reset", "-q", "--hard")
        return self


def simulated(path, commits=600, files=120, seed=1):
    """A project whose work drifts from file to file. Fixes follow size and recent work."""
    draw = random.Random(seed)
    repository = Repository(path)
    paths = [f"part{i % 9}/unit{i}.c" for i in range(files)]
    sizes = [1 + int(draw.lognormvariate(1.5, 0.8)) for _ in paths]
    sources = [
        [function(f"unit{i}_{j}", draw.randrange(6)) for j in range(size)]
        for i, size in enumerate(sizes)
    ]
    repository.commit("Import", {name: "".join(sources[i]) for i, name in enumerate(paths)})
    busy = draw.choices(range(files), sizes, k=files // 6)
    for number in range(1, commits):
        if draw.random() < files / commits / 2:
            busy[draw.randrange(len(busy))] = draw.choices(range(files), sizes)[0]
        chosen = draw.choice(busy) if draw.random() < 0.8 else draw.choices(range(files), sizes)[0]
        source = sources[chosen]
        source[draw.randrange(len(source))] = function(f"step{number}", draw.randrange(6))
        message = "Fix a wrong result" if draw.random() < 0.25 else "Extend a function"
        author = draw.choice(["first", "second", "third"])
        day = number * 1500 // commits
        repository.commit(message, {paths[chosen]: "".join(source)}, author, day=day)
    return repository.save()
