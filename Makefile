# Each target sets up all that it needs. If uv is missing, it is fetched into .tools/.
PYTHON ?= python3
UV := $(or $(shell command -v uv),.tools/bin/uv)
RUN := $(UV) run --frozen --all-extras

.PHONY: demo test test-model lint uv

demo: $(UV)
	@$(UV) run --frozen --quiet --no-dev mailday demo

test: $(UV)
	$(RUN) pytest

# The model path against a real server. Needs micromamba, or LLAMA_SERVER set to llama.cpp's llama-server.
LLAMA_SERVER ?= .tools/llama/bin/llama-server
test-model: $(UV) $(LLAMA_SERVER) .tools/smollm2.gguf
	LLAMA_SERVER=$(LLAMA_SERVER) LLAMA_MODEL=.tools/smollm2.gguf $(RUN) pytest tests/assistant/llm/real_server.py

.tools/llama/bin/llama-server:
	micromamba create --quiet --yes --prefix $(CURDIR)/.tools/llama --channel conda-forge 'llama.cpp=*=cpu*'

.tools/smollm2.gguf: | $(UV)
	$(RUN) --group model python .ci/fetch_model.py $@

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
