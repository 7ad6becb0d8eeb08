"""What is installed from the existing build works outside the checkout."""

import os
import re
import shutil
import subprocess
import sys

import pytest
from support.program import PROGRAM, ROOT
from support.repositories import git, simulated
from support.service import SANITIZED, Service

pytestmark = pytest.mark.skipif(SANITIZED, reason="only the release build is installed")


def run(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    folder = tmp_path_factory.mktemp("prefix")
    run("cmake", "--install", PROGRAM.parent, "--prefix", folder)
    return folder


def check_main_job(program, folder):
    repo = simulated(folder / "repo", commits=60, files=20)
    assert run(program, "scan", cwd=repo.path).stdout.count("/unit") == 10


def test_the_installed_program_scans_a_repository(prefix, tmp_path):
    check_main_job(prefix / "bin" / "riffle", tmp_path)


def test_the_example_builds_with_pkg_config_alone(prefix, riffle):
    libraries = next(prefix.rglob("libriffle.so")).parent
    env = os.environ | {"PKG_CONFIG_PATH": libraries / "pkgconfig", "LD_LIBRARY_PATH": libraries}
    flags = run("pkg-config", "--cflags", "--libs", "riffle", env=env).stdout.split()
    source = shutil.copy(ROOT / "clients/library/examples/count_lines.c", riffle.folder)
    run("cc", "-std=c99", "-pedantic-errors", source, *flags, "-o", riffle.folder / "example")
    run("c++", "-fsyntax-only", "-xc++", prefix / "include" / "riffle.h")
    with Service(riffle):
        assert source in run("./example", ".riffle", source, cwd=riffle.folder, env=env).stdout


def test_the_man_page_and_completion_have_every_command_and_option(prefix, riffle):
    page = run("man", "--warnings", "-l", prefix / "share/man/man1/riffle.1.gz")
    assert page.stderr == ""
    script = prefix / "share/bash-completion/completions/riffle"
    complete = (
        'source "$0"; COMP_WORDS=(riffle "$@"); COMP_CWORD=$#; _riffle; echo "${COMPREPLY[@]}"'
    )

    def completions(*words):
        return set(run("bash", "-c", complete, script, *words).stdout.split())

    commands = set(re.findall(r"^  (\w+)", riffle.run("--help").stdout, re.MULTILINE))
    assert completions("") - {"--help", "--version", "help"} == commands
    assert completions("sca") == {"scan"} and completions("scan", "") == set()
    for command in commands:
        listed = riffle.run(command, "--help").stdout
        options = set(re.findall(r"^  (?:-\w, )?(--[\w-]+)(?:=\S+)?  ", listed, re.MULTILINE))
        assert completions(command, "--") == options
        assert all(text in page.stdout for text in [f"riffle {command}", *options - {"--help"}])


def test_the_deb_names_its_dependencies_and_its_program_scans(tmp_path):
    run("cpack", "--config", PROGRAM.parent / "CPackConfig.cmake", "-B", tmp_path)
    (deb,) = tmp_path.glob("riffle_*.deb")
    depends = {item.split()[0] for item in run("dpkg-deb", "-f", deb, "Depends").stdout.split(",")}
    assert depends >= {"git", "libzmq5", "liblmdb0", "libjansson4", "libmicrohttpd12"}
    run("dpkg-deb", "-x", deb, tmp_path / "root")
    assert list(tmp_path.glob("root/usr/lib/**/pkgconfig/riffle.pc"))
    check_main_job(tmp_path / "root/usr/bin/riffle", tmp_path)
    unit = (tmp_path / "root/usr/lib/systemd/system/riffle.service").read_text()
    assert "\nExecStart=/usr/bin/riffle serve " in unit


def test_systemd_finds_nothing_wrong_with_the_unit(prefix):
    unit = prefix / "lib/systemd/system/riffle.service"
    assert f"\nExecStart={prefix}/bin/riffle serve " in unit.read_text()
    assert "riffle" not in run("systemd-analyze", "verify", "--man=no", unit).stderr


def test_the_python_package_installs_from_its_wheel_and_from_a_git_url(tmp_path, riffle):
    clone = tmp_path / "clone"
    shutil.copytree(ROOT / "clients" / "python", clone / "clients" / "python")
    git(clone, "init", "-q")
    git(clone, "add", ".")
    git(clone, "-c", "user.name=first", "-c", "user.email=first@example.com", "commit", "-m", "All")
    pip = (sys.executable, "-m", "pip")
    offline = ("--no-build-isolation", "--no-index", "--no-deps")
    run(*pip, "wheel", *offline, "-w", tmp_path, clone / "clients" / "python")
    version = riffle.run("--version").stdout.split()[1]
    sources = {
        "wheel": tmp_path / f"riffle_client-{version}-py3-none-any.whl",
        "url": f"git+file://{clone}#subdirectory=clients/python",
    }
    with Service(riffle):
        for name, source in sources.items():
            run(*pip, "install", *offline, "--target", tmp_path / name, source)
            assert (tmp_path / name / "riffle" / "py.typed").exists()
            program = "import riffle; print(riffle.Client().feed({'x': [1, 2]})['added'])"
            done = run(sys.executable, "-c", program, cwd=tmp_path, env={"PYTHONPATH": name})
            assert done.stdout == "2\n"
