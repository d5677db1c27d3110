PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/installed
PYTEST := OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 $(BIN)/pytest -q -n 2
ENCODER := google-bert/bert-base-chinese

# A mirror beside the checkout supplies the real data without any download.
ifneq ($(wildcard ../shared/datasets),)
export LAB_MIRROR ?= $(abspath ../shared/datasets)
endif

.PHONY: run test test-slow test-all lint install cache encoder thulac recipes reproduce readings reference models bench lock translations docs

run: cache
	$(BIN)/lab run $(ARGS)

test: install
	$(PYTEST) -m "not slow" $(ARGS)

test-slow: install
	$(PYTEST) -m slow $(ARGS)

test-all: test test-slow

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

install: $(INSTALLED)

$(INSTALLED): pyproject.toml requirements.lock
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or later is needed: try make PYTHON=python3.11")'
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --no-deps -r requirements.lock
	$(BIN)/pip install --quiet --no-deps -e .
	touch $@

cache: install
	$(if $(LAB_MIRROR),$(BIN)/lab data fetch --offline)

# PyTorch and the reference's encoder, about 1 GB on a CPU. Only reference and recipes need them.
encoder: install
	$(BIN)/pip install --quiet -c requirements.lock torch==2.13.0 transformers==5.27.1
	$(BIN)/python -c 'from lab.text.pretrained import fetch; fetch("$(ENCODER)")'

# An independent tagger of names, about 500 MB. Only one reading of the expert profiles needs it.
thulac: install
	$(BIN)/pip install --quiet thulac==0.2.2

# What the tests of docs/baselines.md need.
recipes: encoder
	$(BIN)/pip install --quiet -c requirements.lock -c benchmarks/requirements.lock \
		sentence-transformers==6.3.0 trafilatura lxml-html-clean

reproduce: install
	$(BIN)/lab run --all --data real --fresh
	$(BIN)/lab check

readings: cache thulac
	for name in $(basename $(notdir $(filter-out %.zh.toml,$(wildcard notebooks/*.toml)))); do \
		$(BIN)/lab sweep $$name --data real --jobs -1 && $(BIN)/lab reference results/sweep/$$name || exit 1; \
	done

# Remakes the committed results; commit them with the change that moved them.
reference: cache encoder
	$(BIN)/lab run --all --data real --fresh -p encoder $(ENCODER) --out results/latest
	$(BIN)/lab run --all --data sample --fresh --out results/sample
	$(BIN)/lab reference results/latest results/sample

models: cache
	$(BIN)/lab data fetch wcxb
	$(BIN)/python scripts/build_models.py

bench: cache
	$(BIN)/pip install --quiet --no-deps -r benchmarks/requirements.lock
	$(BIN)/python benchmarks/run.py $(ARGS)

# After changing a text in both languages.
translations: install
	$(BIN)/python tests/support/translations.py

# Needs chromium.
docs: install
	$(BIN)/python scripts/build_function_docs.py
	$(BIN)/python scripts/take_pictures.py

# Needs uv.
lock:
	uv pip compile pyproject.toml --extra dev --universal --python-version 3.11 \
		--no-header --no-annotate --quiet -o requirements.lock
	uv pip compile pyproject.toml --universal --python-version 3.11 \
		--no-header --no-annotate --quiet -c requirements.lock -o src/lab/classroom/kit.lock
	uv pip compile pyproject.toml --extra bench --universal --python-version 3.11 \
		--no-header --no-annotate --quiet -c requirements.lock -o benchmarks/requirements.lock
