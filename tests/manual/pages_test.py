"""The manual holds together, and its reference covers the program."""

import re
import subprocess
import sys

from support.program import ROOT

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").rglob("*.md"))]
PROTOCOL = (ROOT / "docs" / "protocol.md").read_text()


def prose(page):
    return re.sub(r"^```.*?^```", "", page.read_text(), flags=re.MULTILINE | re.DOTALL)


def anchors(page):
    """As GitHub makes them of headings."""
    made = []
    for heading in re.findall(r"^#+ (.*)", prose(page), re.MULTILINE):
        anchor = re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-")
        made.append(f"{anchor}-1" if anchor in made else anchor)
    return made


def links(page):
    """Each link within the repository, as its file and its anchor."""
    for link in re.findall(r"\]\((?!https?:)([^)\s]+)\)", re.sub(r"`[^`\n]*`", "", prose(page))):
        file, _, anchor = link.partition("#")
        yield (page.parent / file).resolve() if file else page, anchor


def test_every_link_leads_somewhere():
    found = [(page, file, anchor) for page in PAGES for file, anchor in links(page)]
    broken = [
        f"{page.name}: {file.name}#{anchor}"
        for page, file, anchor in found
        if not file.exists() or (anchor and anchor not in anchors(file))
    ]
    assert len(found) > 100
    assert broken == []


def test_the_readme_lists_every_page():
    assert set(PAGES[1:]) - {file for file, _ in links(PAGES[0])} == set()


def test_the_source_names_only_pages_that_exist():
    sources = (
        file
        for folder in ("clients", "engine", "proto", "store", "bench")
        for file in (ROOT / folder).rglob("*")
        if file.suffix in (".c", ".h", ".py", ".ts", ".yml") and "node_modules" not in file.parts
    )
    named = {name for file in sources for name in re.findall(r"docs/[\w-]+\.md", file.read_text())}
    assert "docs/protocol.md" in named
    assert [name for name in named if not (ROOT / name).exists()] == []


def test_every_command_is_in_the_manual(riffle):
    commands = re.findall(r"^  ([a-z]+)  ", riffle.run("--help").stdout, re.MULTILINE)
    manual = "".join(page.read_text() for page in PAGES[2:])
    assert "scan" in commands
    assert [command for command in commands if f"riffle {command}" not in manual] == []


def test_the_protocol_has_every_operation_and_field():
    table = (ROOT / "proto" / "request.c").read_text()
    operations = re.findall(r'\[RF_OP_\w+\] = \{"(\w+)"(.*?)\},$', table, re.DOTALL | re.MULTILINE)
    sections = re.findall(r"^### (.*?)\n(.*?)(?=^###? |\Z)", PROTOCOL, re.DOTALL | re.MULTILINE)
    missing = []
    for name, entry in operations:
        section = "".join(text for heading, text in sections if f"`{name}`" in heading)
        missing += [] if section else [name]
        fields = re.findall(r'(?:MUST|MAY)\("(\w+)"', entry)
        missing += [f"{name}: {field}" for field in fields if f"`{field}`" not in section]
    assert len(operations) == table.count("[RF_OP_") - table.count("[RF_OP_COUNT]")
    assert missing == []


def test_the_protocols_examples_run(riffle, serve):
    program = "".join(re.findall(r"```python\n(.*?)```", PROTOCOL, re.DOTALL))
    serve()
    options = dict(cwd=riffle.folder, check=True, timeout=60, capture_output=True, text=True)
    printed = subprocess.run([sys.executable, "-c", program], **options).stdout.splitlines()
    assert printed[1:3] == re.findall(r"^print.*  # (.*)", program, re.MULTILINE)
    assert 0 <= float(printed[3]) <= 1
