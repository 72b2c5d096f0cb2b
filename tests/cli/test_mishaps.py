"""Things that happen to a real process."""

import os
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from tests.world import ASK, World

pytestmark = pytest.mark.skipif(os.name != "posix", reason="signals, pipes and permissions of POSIX")


def start(world, *args, before="", **options):
    env = os.environ | world.env | {"MAILDAY_HOME": str(world.home), "MAILDAY_NOW": world.now}
    script = f"from mailday.cli import main\n{before}\nmain()"
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True} | options
    return subprocess.Popen([sys.executable, "-c", script, *map(str, args)], env=env, **options)


def mbox(world, count):
    mails = (bytes(world.message(f"Hello {'there ' * 200}", f"Note {number}")) for number in range(count))
    return world.write(b"".join(b"From x Thu Jan  1 00:00:00 2026\n" + mail + b"\n" for mail in mails))


@pytest.mark.parametrize("command", [["tasks", "add", "call the bank"], ["tasks", "add", "call the bank", "--json"]])
def test_a_closed_pipe_is_quiet_and_keeps_the_decision(world, command):
    reader, writer = os.pipe()
    os.close(reader)
    process = start(world, *command, stdout=writer)
    os.close(writer)
    assert process.communicate()[1] == "" and len(world.listed("tasks")) == 1


def test_ctrl_c_during_an_import_says_so_and_loses_nothing(world):
    world.run("tasks", "add", "keep me")
    path = mbox(world, 600)
    # A job started in the background inherits an ignored SIGINT, which a command in a terminal does not.
    pause = (
        "import signal, time; from mailday.store.intake import Intake\n"
        "signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        "Intake.note_copy = lambda *_: (print(flush=True), time.sleep(60))"
    )
    process = start(world, "import", path, before=pause, start_new_session=True)
    process.stdout.readline()
    os.killpg(process.pid, signal.SIGINT)
    said = process.communicate()[1]
    assert process.returncode == 130 and "Nothing is lost" in said and "Traceback" not in said
    assert world.rows("import", path)[0]["messages"] == 600 and len(world.listed("tasks")) == 1


def test_a_disk_that_fills_up_says_so_and_loses_nothing(world):
    world.run("tasks", "add", "keep me")
    path = mbox(world, 200)
    cap = "import resource, signal; signal.signal(signal.SIGXFSZ, signal.SIG_IGN)\n"
    cap += "resource.setrlimit(resource.RLIMIT_FSIZE, (2**18,) * 2)"
    process = start(world, "import", path, before=cap)
    said = process.communicate()[1]
    assert process.returncode == 1 and "free space" in said and said.count("\n") == 1
    assert len(world.listed("tasks")) == 1


def test_a_read_only_folder_says_so():
    with tempfile.TemporaryDirectory() as folder:
        world = World(Path(folder))
        world.receive(ASK)
        for path in (world.folder, world.home, *world.home.iterdir()):
            path.chmod(0o555)
        # Nothing is read-only to root. Python's own files may be closed to others, so they are loaded first.
        as_nobody = (
            "import os, encodings.utf_8_sig, mailday.cli.decisions, mailday.app.workspace, zoneinfo\n"
            "zone = zoneinfo.ZoneInfo('Europe/Berlin')\nif os.getuid() == 0: os.setuid(65534)"
        )
        process = start(world, "undo", before=as_nobody)
        said = process.communicate()[1]
        for path in (world.folder, world.home):
            path.chmod(0o755)
        assert process.returncode == 1 and "Allow writing" in said and said.count("\n") == 1


@pytest.mark.parametrize(
    ("words", "offered"), [("mailday br", "brief"), ("mailday bills pa", "paid"), ("mailday plan --al", "--all")]
)
def test_shell_completion(world, words, offered):
    world.env |= {"_MAILDAY_COMPLETE": "bash_complete", "COMP_WORDS": words, "COMP_CWORD": str(words.count(" "))}
    assert start(world).communicate()[0].split() == [f"plain,{offered}"]
