# Each target sets up all that it needs. If uv is missing, it is fetched into .tools/.
PYTHON ?= python3
UV := $(or $(shell command -v uv),.tools/bin/uv)
RUN := $(UV) run --frozen --all-extras

.PHONY: demo test lint uv

demo: $(UV)
	@$(UV) run --frozen --quiet --no-dev mailday demo

test: $(UV)
	$(RUN) pytest

lint: $(UV)
	$(RUN) ruff check .
	$(RUN) ruff format --check .
	$(RUN) mypy
	$(RUN) lint-imports

# Prints where uv is, for scripts.
uv: $(UV)
	@echo $(abspath $(UV))

.tools/bin/uv:
	@$(PYTHON) .ci/fetch_uv.py .tools/bin >&2
