"""The source is laid out as the page on its architecture says."""

import re

from support.program import ROOT

SOURCES = [
    path
    for part in ("proto", "store", "engine", "clients")
    for path in (ROOT / part).rglob("*.[ch]")
    if "node_modules" not in path.parts
]
READ = re.compile(
    r'\brf_(?:optional_\w+|(?:field|number|integer|string)_at)\((?:[^()"]|\([^()]*\))*,\s*"(\w+)"\)'
)


def test_the_page_names_every_folder():
    named = re.findall(r"`([\w/]+)/`", (ROOT / "docs" / "architecture.md").read_text())
    for folder in {path.parent.relative_to(ROOT).as_posix() for path in SOURCES}:
        assert any(f"/{folder}".endswith(f"/{name}") for name in named), folder


def test_every_field_that_is_read_by_name_is_also_written():
    """This holds the optional fields too, and those on paths that no other test takes."""
    foreign = ROOT / "clients" / "scan" / "fixes" / "fix_list.c"
    texts = [path.read_text() for path in SOURCES if path != foreign]
    read = {name for text in texts for name in READ.findall(text)}
    written = {name for text in texts for name in re.findall(r'"(\w+)"', READ.sub("", text))}
    assert len(read) > 100
    assert read - written == {"serial"}, "only the page writes that one"
