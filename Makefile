# Each target does its own set-up. It needs Rust, and for tests Node 20, Python 3 and a conda client too.

CARGO ?= cargo
CLIPPY ?= $(CARGO) clippy --locked --workspace --all-targets -- -D warnings
TOOLS := target/tools
MYPY := $(TOOLS)/bin/mypy --strict --cache-dir target/mypy
ACTIONLINT := 1.7.12
BIN := tests/node_modules/.bin
PRETTIER := $(BIN)/prettier --config tests/setup/prettier.json --ignore-path .gitignore --log-level warn \
	'**/*.{js,mjs,cjs,jsx,ts,cts,css}' '!tests/{compatibility,formats}/**' '!**/bundles/**'

# The longest files start first, so that none is left to run alone at the end.
LONGEST := playbook/cases playbook/batches-django instruckt/desk clikta/course playbook/office playbook/office-widgets \
	playbook/gitea-controls browser/accessibility playbook/links playbook/apps playbook/mutation kit/javascript kit/rust \
	kit/python clikta/django playbook/runs playbook/writes playbook/gitea instruckt/widget clikta/recording playbook/gemini web/pages \
	web/editor web/runs manual/clikta manual/batches
FIRST := $(LONGEST:%=tests/%.test.mjs)
TESTS ?= $(FIRST) $(filter-out $(FIRST),$(wildcard tests/*/*.test.mjs))
# These pass through every layer, and need no real app.
QUICK := $(wildcard tests/compatibility/*.test.mjs tests/releases/*.test.mjs tests/host/*.test.mjs) \
	tests/layers/layers.test.mjs \
	tests/browser/actions.test.mjs tests/sandbox/network.test.mjs tests/instruckt/tools.test.mjs

# The bundles are committed, so that a build needs no Node. A checksum of their sources says when to make them again,
# since the times of the files in a fresh clone say nothing.
BUNDLED := $(sort $(wildcard $(addsuffix /*.js,host/browser/page $(addprefix host/browser/page/,controls read record work) \
	wit/page plugins/instruckt/widget plugins/instruckt/widget/* plugins/instruckt/dashboard)))
CHECKSUM := cat $(BUNDLED) tests/setup/bundle.mjs tests/package-lock.json | cksum
UNCHANGED := $(CHECKSUM) | cmp -s - tests/setup/bundles.sum

# A plain debug build leaves the bundled plugins to be compiled on their first call.
export BACKLOT_PRECOMPILE := 1

.DEFAULT_GOAL := build
.PHONY: bundles fresh-bundles check-bundles build release demo apps test test-quick format lint cross bench soak dist browser

bundles: tests/node_modules
	node tests/setup/bundle.mjs
	@$(CHECKSUM) > tests/setup/bundles.sum

fresh-bundles:
	@$(UNCHANGED) || $(MAKE) bundles

check-bundles: tests/node_modules
	node tests/setup/bundle.mjs --check
	@$(UNCHANGED) || { echo 'The sources of the bundles have changed. Run `make bundles`, and commit the result.'; exit 1; }

build: fresh-bundles
	$(CARGO) build --locked --workspace $(BUILD_FLAGS)

release: fresh-bundles
	$(CARGO) build --locked --package backlot --release

browser: build
	@tests/setup/browser.sh target/debug/backlot

demo: browser
	target/debug/backlot demo

tests/node_modules: tests/package-lock.json
	cd tests && npm ci --ignore-scripts --no-audit --no-fund
	@touch $@

apps: tests/node_modules
	@tests/setup/programs.sh
	node tests/setup/apps.mjs

test: apps
test-quick: TESTS := $(QUICK)
test test-quick: browser tests/node_modules
	$(CARGO) test --locked --workspace
	node tests/setup/warm.mjs
	node tests/setup/run.mjs $(TESTS)

$(TOOLS): tests/setup/requirements.txt
	python3 -m venv $@
	$@/bin/pip install --quiet -r $<
	@touch $@

format: tests/node_modules
	$(CARGO) fmt --all
	$(PRETTIER) --write

# The SDKs' types are generated, so they and what uses them are checked as they are in a new plugin.
lint: check-bundles build $(TOOLS)
	rm -rf target/lint
	for language in python javascript; do target/debug/backlot plugin new target/lint/$$language -l $$language || exit; done
	$(CARGO) fmt --all --check
	$(PRETTIER) --check
	$(CLIPPY)
	$(BIN)/eslint --config tests/setup/eslint.config.mjs --max-warnings 0 .
	for project in tests/setup/tsconfig.*.json; do $(BIN)/tsc --project $$project || exit; done
	$(TOOLS)/bin/ruff check --no-cache .
	$(MYPY) target/lint/python/.backlot/python plugins/templates/python
	MYPYPATH=target/lint/python/.backlot/python $(MYPY) plugins/examples/python/orders
	$(CARGO) metadata --locked --format-version 1 | node tests/setup/licences.mjs
	PATH=$$(node tests/setup/conda.mjs actionlint $(ACTIONLINT) actionlint):$$PATH actionlint

cross: tests/node_modules
	tests/setup/cross.sh

bench: release tests/node_modules
	BACKLOT_BIN=target/release/backlot node tests/bench/run.mjs $(ONLY)

soak: release tests/node_modules
	BACKLOT_BIN=target/release/backlot SOAK=full node --test --test-concurrency=1 tests/soak/*.test.mjs

dist: release tests/node_modules
	host/packaging/dist.sh target/release/backlot dist
