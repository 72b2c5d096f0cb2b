import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from mailday.reader.invoices import confinement
from mailday.reader.invoices.confinement import Crashed, Limits, confined

LIMITS = Limits(seconds=5, memory=200_000_000)
PRELUDE = f"""
import os, sys
from mailday.reader.invoices.confinement import Limits, confined
def where():
    return confined(eval, "__import__('os').getpid()", {LIMITS})
"""


def where():
    return confined(eval, "__import__('os').getpid()", LIMITS)


def printed_by(script, tmp_path):
    """A script with no `__main__` guard."""
    (path := tmp_path / "script.py").write_text(script)
    done = subprocess.run([sys.executable, "-X", "dev", path], capture_output=True, text=True, timeout=120)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout.split()


def test_one_process_serves_until_a_call_ends_it():
    first = where()
    assert first == where() != os.getpid()
    with pytest.raises(Crashed):
        confined(os._exit, 1, LIMITS)
    assert where() not in (first, os.getpid())


def test_an_error_is_passed_on_and_what_is_printed_is_not():
    first = where()
    with pytest.raises(ValueError, match="invalid literal"):
        confined(int, "x", LIMITS)
    assert confined(print, "noise" * 10_000, LIMITS) is None
    assert where() == first


def test_each_thread_gets_its_own_answer():
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda n: confined(len, b"a" * 9_999 * n, LIMITS) // 9_999, range(40))) == list(range(40))


def test_an_interrupted_call_leaves_no_answer_for_the_next(monkeypatch):
    def interrupt(pipe):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(confinement.pickle, "load", interrupt)
        confined(str, "first", LIMITS)
    assert confined(str, "second", LIMITS) == "second"


def test_a_script_runs_once_and_its_own_memory_does_not_count(tmp_path):
    script = "import time; held = b'a' * 250_000_000; print(confined(time.sleep, 0.1, Limits(5, 200_000_000)))"
    assert printed_by(PRELUDE + script, tmp_path) == ["None"]


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_a_forked_worker_has_a_process_of_its_own(tmp_path):
    script = """
first = where()
if not os.fork():
    print(where() != first, flush=True)
    os._exit(0)
os.wait()
print(where() == first)
"""
    assert printed_by(PRELUDE + script, tmp_path) == ["True", "True"]


@pytest.mark.parametrize("executable", [None, "host-program", "missing/python"])
def test_with_no_python_to_start_the_call_is_made_in_place(tmp_path, executable):
    script = f"sys.executable = {executable!r}; print(where() == os.getpid())"
    assert printed_by(PRELUDE + script, tmp_path) == ["True"]


def test_nothing_is_loaded_before_the_first_pdf(tmp_path):
    loaded = printed_by("import sys, mailday.reader.invoices.merging; print(*sys.modules)", tmp_path)
    assert "mailday.reader.invoices.pdf" in loaded and not {"mailday.reader.invoices.confinement", "pypdfium2"} & set(
        loaded
    )
