"""The model path against llama.cpp: `make test-model`. So small a model proves the protocol, and nothing of quality."""

import os
import socket
import subprocess
import time
from contextlib import suppress
from urllib.request import ProxyHandler, build_opener

import pytest

NOTE = "The garden looked lovely this weekend."


@pytest.fixture(scope="module")
def url():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [os.environ["LLAMA_SERVER"], "-m", os.environ["LLAMA_MODEL"], "--host", "127.0.0.1", "--port", str(port)]
    with subprocess.Popen([*command, "-c", "3072", "-t", "2", "-np", "1", "--jinja", "--log-disable"]) as server:
        try:
            while server.poll() is None:
                with suppress(OSError), build_opener(ProxyHandler({})).open(f"http://127.0.0.1:{port}/health"):
                    break
                time.sleep(0.2)
            assert server.poll() is None
            yield f"http://127.0.0.1:{port}/v1"
        finally:
            server.terminate()


@pytest.fixture(autouse=True)
def _configured(world, url):
    settings = {"MODEL": "smollm2", "URL": url, "TRIAGE": "unsure", "CONTEXT_TOKENS": "3072", "SECONDS": "600"}
    world.env |= {f"MAILDAY_LLM_{name}": value for name, value in settings.items()}


def test_the_schema_is_honoured_and_the_answer_is_stored_and_bound_by_the_rules(world):
    world.env["MAILDAY_RULES"] = str(world.write("- Mail from `client.example` gets priority at most 20."))
    message = world.receive(NOTE, "Garden")
    world.add(message)
    (reasons,) = world.rows("why", message["Message-ID"])
    assert "the model's judgement" in [signal["name"] for signal in reasons["signals"]]
    assert reasons["triage"]["priority"] <= 20
    ((_, calls, tokens),) = (day.values() for day in world.rows("llm", "usage"))
    assert calls == 1 and 200 < tokens < 1000


def test_a_prompt_past_the_real_context_leaves_the_own_result(world):
    world.env["MAILDAY_LLM_CONTEXT_TOKENS"] = "32000"
    assert "too long for the model" in world.text("import", world.write(world.message(f"{NOTE} " * 2000)))
    assert world.rows("triage")[0]["category"] == "other"


def test_a_narrative_is_true_or_refused(world):
    world.run("bills", "add", "Gasworks 40.00 EUR due 2026-03-06")
    result = world.run("plan", "--narrative", "--json")
    assert "Gasworks" in result.stdout.partition('"narrative"')[2]
    assert "cannot be reached" not in result.stderr and world.rows("llm", "usage")[0]["calls"] in (1, 2)
