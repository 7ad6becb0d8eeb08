"""Where a project's directory is, by the rules that the `riffle` command follows."""

import os
from pathlib import Path
from typing import NamedTuple

PLAIN_NAME = ".riffle"
GIT_LINK_PREFIX = b"gitdir: "
OUR_FILES = (
    *("lock", ".gitignore", "keys.json", "requests", "events"),
    *("scan", "data.mdb", "snapshot.mdb"),
)


class Repository(NamedTuple):
    root: Path
    git_directory: Path


def holds(folder: Path, *names: str) -> bool:
    return all(os.path.exists(folder / name) for name in names)


def git_directory_of(folder: Path) -> Path | None:
    """`.git` is a directory, or in a linked work tree or a submodule a file that names one."""
    path = folder / ".git"
    if os.path.isfile(path) and (link := path.read_bytes()).startswith(GIT_LINK_PREFIX):
        path = folder / os.fsdecode(link.removeprefix(GIT_LINK_PREFIX).rstrip())
    if holds(path, "HEAD"):
        return path.resolve()
    return folder if holds(folder, "HEAD", "objects", "refs") else None


def repository_around(folder: Path) -> Repository | None:
    for root in (folder, *folder.parents):
        if git_directory := git_directory_of(root):
            ours = os.geteuid() in (0, git_directory.stat().st_uid)
            return Repository(root, git_directory) if ours else None
    return None


def project_of(folder: Path, around: Repository | None) -> Path:
    if not around or holds(folder, PLAIN_NAME):
        return folder / PLAIN_NAME
    if folder == around.root:
        return around.git_directory / "riffle/root"
    return around.git_directory / "riffle/folders" / folder.relative_to(around.root) / PLAIN_NAME


def project_seen_from(folder: Path) -> Path:
    around = repository_around(folder)
    own = project_of(folder, around)
    if not around or holds(own, "."):
        return own
    above = (
        project_of(each, around) for each in folder.parents if each.is_relative_to(around.root)
    )
    return next((project for project in above if holds(project, "scan")), own)


def holds_other_things(directory: Path) -> bool:
    if not os.access(directory, os.R_OK) or not directory.is_dir() or holds(directory, "data.mdb"):
        return False
    names = os.listdir(directory)
    return any("lock" not in names or not name.startswith(OUR_FILES) for name in names)


def locate(given: str | os.PathLike[str] | None = None) -> Path:
    """The project that `given` names, or else the working directory's. It may not exist yet."""
    path = Path(given or ".").resolve()
    if given is None or holds_other_things(path):
        return project_seen_from(path)
    if path.name != PLAIN_NAME:
        return path
    own = project_of(path.parent, repository_around(path.parent))
    return own if holds(own, ".") else path
