import json


def test_keys_are_added_listed_and_revoked(riffle):
    riffle.run("key", "add", "nightly", "--role", "feed", "-o", "nightly.key")
    riffle.run("key", "add", "../first", "--role", "label")
    file = riffle.folder / "nightly.key"
    key = json.loads(file.read_text())
    assert file.stat().st_mode & 0o077 == 0
    assert (riffle.folder / ".riffle/.._first.key").exists()
    listed = riffle.json("key", "list")["keys"]
    assert listed[0] == {"name": "nightly", "role": "feed", "public": key["public"]}
    assert key["secret"] not in (riffle.folder / ".riffle/keys.json").read_text()
    riffle.run("key", "revoke", "nightly")
    assert riffle.json("key", "list")["keys"] == listed[1:]


def test_no_key_or_file_is_replaced(riffle):
    riffle.run("key", "add", "first", "--role", "read")
    riffle.run("key", "add", "first", "--role", "admin", "-o", "again.key", status=1)
    notes = riffle.write("notes", "precious")
    riffle.run("key", "add", "second", "--role", "read", "-o", notes, status=1)
    riffle.run("key", "add", "second", "--role", "read", "-o", "absent/key", status=1)
    assert notes.read_text() == "precious"
    assert [key["role"] for key in riffle.json("key", "list")["keys"]] == ["read"]
    assert "second" in riffle.run("key", "revoke", "second", status=1).stderr


def test_wrong_usage_creates_nothing(riffle):
    for arguments in (["add", "first"], ["add", "first", "--role", "boss"], ["revoke"], ["make"]):
        riffle.run("key", *arguments, status=2)
    assert not list(riffle.folder.iterdir())
