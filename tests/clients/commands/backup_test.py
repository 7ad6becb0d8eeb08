import zmq
from support.service import (
    DEFINITION,
    Service,
    connect,
    learned_project,
    receive,
    rows,
    send,
    traced,
)


def test_a_backup_is_the_same_project_with_its_keys(riffle):
    report = learned_project(riffle)
    riffle.run("key", "add", "first", "--role", "label")
    riffle.run("backup", "copies/first")
    assert riffle.json("report", "--dir", "copies/first") == report
    assert riffle.json("key", "list", "--dir", "copies/first") == riffle.json("key", "list")
    assert riffle.json("check", "--dir", "copies/first") == riffle.json("check")
    assert (riffle.folder / "copies/first").stat().st_mode & 0o077 == 0


def test_a_backup_of_a_project_in_use_holds_whole_requests(riffle):
    with Service(riffle) as service:
        service.call("define", **DEFINITION)
        service.call(
            "put", feed="large", seq=1, columns={"loc": bytes(8 << 20), "cc": bytes(8 << 20)}
        )
        socket = connect(zmq.DEALER, service.endpoint("bind"))
        service.call("put", **rows(1, 10))
        backup, seq = riffle.start("backup", "copy"), 1
        while backup.poll() is None:
            send(socket, "put", **rows(seq := seq + 1, 10))
            assert receive(socket)["ok"]
    status = riffle.json("status", "--dir", "copy")
    puts = status["feeds"]["feed"]["next_seq"] - 1
    assert 1 <= puts <= seq and status["rows"] == (1 << 20) + 10 * puts


def test_a_backup_replaces_nothing_and_leaves_nothing_if_it_fails(riffle):
    learned_project(riffle, 30)
    notes = riffle.write("notes", "precious")
    for taken in (notes, ".riffle", "."):
        assert "not an empty directory" in riffle.run("backup", taken, status=1).stderr
    full = traced(riffle, ["-e", "inject=fdatasync:error=ENOSPC:when=2"], "backup", "copy")
    assert full.returncode == 1 and "No space left" in full.stderr
    assert sorted(path.name for path in riffle.folder.iterdir()) == [".riffle", "notes"]


def test_the_records_before_a_damaged_one_can_be_salvaged(riffle):
    learned_project(riffle, 30)
    store = riffle.folder / ".riffle/data.mdb"
    store.write_bytes(store.read_bytes().replace(b"feed/3/0", b"feed/3/!"))
    assert riffle.json("backup", "copy", status=1)["error"] == "damaged"
    assert riffle.json("backup", "copy", "--salvage")["lost"] >= 2
    assert riffle.json("status", "--dir", "copy")["rows"] == 20
