"""The store levels off, and a compaction changes nothing that users see, however it ends."""

import shutil

import pytest
from support.service import DEFINITION, Service, killed_at, ticking, traced

MODULES = 4000


def night(riffle, number):
    lines = "".join(f"m{i},{i % 300},{number + i % 50}\n" for i in range(MODULES))
    return riffle.write("nightly.csv", "name,loc,age\n" + lines)


def views(riffle):
    status = riffle.json("status")
    del status["feeds"]
    return status, riffle.json("report"), riffle.json("next"), riffle.json("show", "m7")["labels"]


def store(riffle):
    return riffle.folder / ".riffle/data.mdb"


@pytest.fixture
def worn(riffle):
    """A project that the next night's feed compacts, a copy of it, and that night's file."""
    riffle.run("feed", night(riffle, 0))
    for module in range(8):
        riffle.run("label", f"m{module}", "bad" if module % 3 else "good", "--note", "seen")
    riffle.run("forecast", "v1")
    copy = riffle.folder / "copy"
    for number in range(1, 20):
        shutil.rmtree(copy, ignore_errors=True)
        shutil.copytree(riffle.folder / ".riffle", copy)
        riffle.run("feed", night(riffle, number))
        if riffle.json("check")["records"] == 1:
            return copy, night(riffle, number)
    pytest.fail("it was never compacted")


def restore(riffle, copy):
    shutil.rmtree(riffle.folder / ".riffle")
    shutil.copytree(copy, riffle.folder / ".riffle")


def test_the_store_levels_off_and_versions_keep_their_numbers(riffle):
    sizes = []
    for number in range(30):
        riffle.run("feed", night(riffle, number))
        sizes.append(store(riffle).stat().st_size)
    assert max(sizes[20:]) <= 1.1 * max(sizes[:10])
    assert riffle.json("show", "m7")["version"] == 30


@pytest.mark.parametrize("call", ["pwrite64", "writev", "fdatasync", "rename", "fsync"])
def test_a_kill_at_any_step_loses_nothing(riffle, worn, call):
    copy, table = worn
    expected = views(riffle)
    for moment in range(1, 100):
        restore(riffle, copy)
        if not killed_at(riffle, call, moment, "feed", table):
            break
        assert riffle.json("check")["snapshot"] != "rebuilt"
        riffle.run("feed", table)
        assert views(riffle) == expected
        assert not store(riffle).with_suffix(".mdb.new").exists()
    assert moment > 1


def test_a_full_disk_only_puts_it_off(riffle, worn):
    copy, table = worn
    expected = views(riffle)
    restore(riffle, copy)
    draft = store(riffle).with_suffix(".mdb.new")
    full = ["-P", str(draft), "-e", "trace=fdatasync", "-e", "inject=fdatasync:error=ENOSPC"]
    fed = traced(riffle, full, "feed", table)
    assert fed.returncode == 0 and "not compacted" in fed.stderr and "No space" in fed.stderr
    assert riffle.json("check")["records"] > 1 and not draft.exists()
    assert views(riffle) == expected
    riffle.run("feed", table)
    assert riffle.json("check")["records"] == 1


def test_a_backup_of_a_compacted_store_is_whole(riffle, worn):
    riffle.run("label", "m9", "bad")
    expected = views(riffle)
    riffle.run("backup", "backup")
    restore(riffle, riffle.folder / "backup")
    assert riffle.json("check")["snapshot"] == "matches"
    assert views(riffle) == expected


def test_backups_and_other_commands_go_on_beside_it(riffle, worn):
    with riffle.start("feed", night(riffle, 50)) as one, riffle.start("flush") as other:
        backups = [riffle.json("backup", f"backup-{number}") for number in range(3)]
    assert (one.returncode, other.returncode) == (0, 0)
    assert [backup["lost"] for backup in backups] == [0, 0, 0]


def test_a_server_that_is_never_idle_compacts_too_and_resends_stay_safe(riffle):
    with Service(riffle) as service:
        service.call("define", **DEFINITION)
        for seq in range(1, 41):
            service.call("put", **ticking(seq, MODULES))
        assert service.call("put", **ticking(1, MODULES))["duplicate"]
        assert service.request("put", **ticking(1, 5))["error"] == "conflict"
        service.kill()
    assert riffle.json("check")["records"] < 20
