"""Fetching the base model. A stand-in hub on loopback makes the faults that the real one will not."""

import os
import shutil
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from mailday.core.codec import decode
from mailday.reader.acts import base_model
from mailday.reader.reader import Reader
from mailday.reader.reading import Reading
from tests.world import ASK


@pytest.fixture
def hub():
    """It serves the real files, after as many spoilt copies of the weights as `spoil` has functions."""

    class Handler(BaseHTTPRequestHandler):
        def do_HEAD(self, body=False):
            name = self.path.rpartition("/")[2]
            if f"/resolve/{base_model.REVISION}/" not in self.path:
                return self.send_error(404)
            data = (base_model.cached_folder() / name).read_bytes()
            if body:
                server.fetched.append(name)
                data = server.spoil.pop()(data) if server.spoil and name == base_model.WEIGHTS else data
            self.send_response(200)
            self.send_header("X-Repo-Commit", base_model.REVISION)
            self.send_header("ETag", base_model.CHECKSUMS[name])
            self.send_header("Content-Length", str(len(data)))
            self.end_headers()
            return self.wfile.write(data if body else b"")

        def do_GET(self):
            self.do_HEAD(body=True)

        def log_message(self, *_):
            pass

    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    server.fetched, server.spoil = [], []
    threading.Thread(target=server.serve_forever, daemon=True).start()
    yield server
    server.shutdown()
    server.server_close()


@pytest.fixture
def run(world, hub):
    """The real command, with an empty cache. Returns all that it prints."""

    def run(*args, **more):
        env = {name: value for name, value in os.environ.items() if not name.startswith("HF_")} | world.env
        env |= {"MAILDAY_HOME": str(world.home), "MAILDAY_NOW": world.now, "MAILDAY_ENCODER": "hub"}
        env |= {"HF_HOME": str(world.folder / "cache"), "HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}"}
        command = [sys.executable, "-m", "mailday", *map(str, args)]
        done = subprocess.run(command, env=env | more, capture_output=True, text=True, check=True)
        return " ".join((done.stdout + done.stderr).split())

    return run


def altered(data):
    return data[:-4] + b"\1\2\3\4"


def cut(data):
    return data[: len(data) // 2]


@pytest.mark.encoder
def test_it_is_announced_and_fetched_once(world, run, hub):
    assert "Downloading the reader's base model" in run("import", world.write(world.message(ASK)))
    assert "Downloading" not in run("import", world.write(world.message("Thanks!")))
    assert sorted(hub.fetched) == sorted(base_model.CHECKSUMS)
    assert "the encoder" in run("doctor")


@pytest.mark.encoder
@pytest.mark.parametrize("spoil", [altered, cut])
def test_a_spoilt_download_is_fetched_again(world, run, hub, spoil):
    hub.spoil.append(spoil)
    assert "built-in" not in run("import", world.write(world.message(ASK)))
    assert hub.fetched.count(base_model.WEIGHTS) == 2
    assert "the encoder" in run("doctor")


@pytest.mark.encoder
def test_a_file_that_went_bad_in_the_cache_is_fetched_again(world, run, hub):
    run("import", world.write(world.message(ASK)))
    (path,) = (world.folder / "cache").rglob(base_model.WEIGHTS)
    path.write_bytes(cut(path.read_bytes()))
    run("import", world.write(world.message("Thanks!")))
    assert not base_model.faulty_files(path.parent)


@pytest.mark.encoder
def test_a_hub_that_keeps_altering_it_is_refused_and_the_plan_still_made(world, run, hub):
    hub.spoil += [altered] * 9
    assert "cut or altered" in run("import", world.write(world.message(ASK)))
    assert "report" in run("plan", "today")
    assert "built-in" in run("doctor")


def test_offline_it_says_so_once_and_reads_all_the_same(world, run, hub):
    assert run("import", world.write(world.message(ASK)), HF_HUB_OFFLINE="1").count("built-in model") == 1
    assert "built-in" not in run("import", world.write(world.message("Thanks!")), HF_HUB_OFFLINE="1")
    assert "built-in" in run("doctor", HF_HUB_OFFLINE="1")
    assert "report" in run("plan", "today")
    assert hub.fetched == []


def test_turned_off_it_fetches_nothing(world, run, hub):
    assert "Downloading" not in run("import", world.write(world.message(ASK)), MAILDAY_ENCODER="off")
    assert hub.fetched == []


@pytest.mark.encoder
def test_a_named_folder_serves_and_is_checked(world):
    folder = shutil.copytree(base_model.cached_folder(), world.folder / "model")
    world.env["MAILDAY_ENCODER"] = str(folder)
    world.receive(ASK)
    assert "the encoder" in world.text("doctor")
    (folder / base_model.VOCABULARY).write_text("{}")
    assert "tokenizer.json is missing, cut or altered" in world.text(
        "import", world.write(world.message("Hi")), status=1
    )


@pytest.mark.encoder
def test_recent_mail_is_read_again_once_the_model_is_there(world):
    world.env["MAILDAY_ENCODER"] = "off"
    world.receive("Please send the report by Friday.")
    (task,) = world.listed("tasks")
    world.run("tasks", "start", task["id"])
    world.env["MAILDAY_ENCODER"] = "hub"
    world.receive("Thanks for lunch!", "Lunch")
    assert [(one["id"], one["status"]) for one in world.listed("tasks")] == [(task["id"], "doing")]
    with world.database() as connection:
        readings = [decode(data, Reading) for (data,) in connection.execute("SELECT data FROM readings")]
    assert len(readings) == 2
    assert all(reading.read_by == "encoder" for reading in readings)


def test_the_plan_loads_no_model(world):
    world.receive(ASK)
    code = "import sys; from mailday import Mailday; Mailday().plan(); print({'onnxruntime', 'numpy'} & {*sys.modules})"
    env = os.environ | world.env | {"MAILDAY_HOME": str(world.home), "MAILDAY_NOW": "2026-03-12T08:00"}
    assert subprocess.run([sys.executable, "-c", code], env=env, capture_output=True, text=True).stdout == "set()\n"


def test_a_further_address_has_only_the_mail_read_again_that_names_it(world, monkeypatch):
    world.receive(ASK)
    world.receive("Quentin, please sign the lease by Friday.", "Lease")
    read, again = Reader.read, []
    monkeypatch.setattr(
        Reader,
        "read",
        lambda self, one, *more, **options: again.append(one.subject) or read(self, one, *more, **options),
    )
    world.env["MAILDAY_ME"] += ",quentin@home.example"
    assert len(world.listed("tasks")) == 2
    assert again == ["Lease"]
