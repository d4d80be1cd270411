"""The `coverc` command that the wheel installs."""

import json
import os
import signal
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

import coverc

COMMAND = str(Path(sysconfig.get_path("scripts"), "coverc"))
QUEENS = coverc.example("queens")

posix_only = pytest.mark.skipif(os.name != "posix", reason="it uses signals or bytes for names")


def run(*arguments: str | bytes, stdin: str = QUEENS) -> tuple[int, str]:
    done = subprocess.run(arguments, input=stdin.encode(), capture_output=True, check=False)
    return done.returncode, done.stdout.decode()


def listing_for_ever(tmp_path: Path) -> "subprocess.Popen[bytes]":
    (tmp_path / "queens.cover").write_text(QUEENS)
    command = [COMMAND, "solve", str(tmp_path / "queens.cover"), "--all", "-Dn=20"]
    process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE)
    assert process.stdout
    assert process.stdout.readline()
    return process


@pytest.mark.parametrize("command", [[COMMAND], [sys.executable, "-m", "coverc"]])
def test_it_has_the_native_exit_codes(command: list[str]) -> None:
    assert run(*command, "--version") == (0, f"coverc {coverc.__version__}\n")
    assert "Usage: coverc " in run(*command, "--help")[1]
    assert run(*command, "count", "-") == (0, "92\n")
    assert run(*command, "solve", "-", "-Dn=3")[0] == 1
    assert run(*command, "solve", "-", stdin="item")[0] == 2
    assert run(*command, "count", "-", "-Dn=40", "--timeout", "0.05") == (3, "")


@posix_only
def test_ctrl_c_exits_with_130(tmp_path: Path) -> None:
    with listing_for_ever(tmp_path) as process:
        process.send_signal(signal.SIGINT)
        _, errors = process.communicate()
    assert process.returncode == 130
    assert b"Traceback" not in errors


def test_a_closed_pipe_is_no_error(tmp_path: Path) -> None:
    with listing_for_ever(tmp_path) as process:
        assert process.stdout
        assert process.stderr
        process.stdout.close()
        assert process.stderr.read() == b""
    assert process.returncode == 0


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a name")
def test_a_name_need_not_be_utf_8(tmp_path: Path) -> None:
    path = bytes(tmp_path) + b"/caf\xe9.cover"
    Path(os.fsdecode(path)).write_text(QUEENS)
    assert run(COMMAND, "count", path) == (0, "92\n")
    assert coverc.load(os.fsdecode(path)).count() == 92


def test_the_language_server_has_stdin_and_stdout() -> None:
    messages = [
        {"id": 1, "method": "initialize", "params": {"capabilities": {}}},
        {"method": "initialized", "params": {}},
        {"id": 2, "method": "shutdown"},
        {"method": "exit"},
    ]
    bodies = [json.dumps({"jsonrpc": "2.0", **message}) for message in messages]
    framed = "".join(f"Content-Length: {len(body)}\r\n\r\n{body}" for body in bodies)
    code, replies = run(COMMAND, "lsp", stdin=framed)
    assert code == 0
    assert replies.startswith("Content-Length: ")
    assert "hoverProvider" in replies


def test_it_starts_without_the_rest_of_the_package() -> None:
    program = "import sys, coverc.__main__; print(sorted(m for m in sys.modules if 'coverc' in m))"
    modules = "['coverc', 'coverc.__main__', 'coverc._native']\n"
    assert run(sys.executable, "-c", program) == (0, modules)
