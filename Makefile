# Go and a C compiler are all that "make run" needs: generated code is committed.

PREFIX ?= /usr/local
TOOLS := $(CURDIR)/.tools
GO_INSTALL := GOBIN=$(TOOLS) CGO_ENABLED=0 go install
NODE_MODULES := static/node_modules/.package-lock.json
CLIENTS := cmd/sparkler/clients
EXAMPLES := $(TOOLS)/examples
GENERATED = git ls-files -co --exclude-standard '*_templ.go' '*.sql.go' '*/db.go' '*/models.go' .sqlc.sum static/dist | sort | xargs sha256sum

# SQL_SUM covers the queries, the schema and the code made from them, so that sqlc, which takes
# minutes to build, runs only when one of them has changed.
SQL_SUM = git ls-files -co --exclude-standard .sqlc.yaml 'classroom/*.sql' 'classroom/*/internal/query/*' ':!*/testdata/*' | LC_ALL=C sort | xargs sha256sum | sha256sum

GO_TEST = CGO_ENABLED=1 go test -vet=off -p $$(($$(nproc) + 1))
RACE = ./vmm/wire ./vmm/pool ./vmm/session
# Browser tests for which CI has no time.
LONG = access kinds packages pictures stepper workers
SHORT = $(filter-out $(LONG:%=browser/%.test.ts),$(patsubst static/%,%,$(wildcard static/browser/*.test.ts)))

.PHONY: help run build test test-all test-race fuzz test-vm test-examples lint generate queries bench dist install uninstall needs tools clients

help: ## List these commands
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "  make %-13s %s\n", $$1, $$2 }' Makefile

run: build ## Build and serve; flags go in ARGS, as in: make run ARGS=--lan
	exec bin/sparkler serve $(ARGS)

build: ## Build bin/sparkler and its agent
	@test -x bin/sparkler || echo "The first build compiles SQLite, which takes a minute or two."
	CGO_ENABLED=1 go build -o bin/ ./cmd/...

dist: ## Make a tarball and a .deb in dist/ (see docs/install.md)
	@.release/dist

# Under sudo there is often no Go, and a build would leave root's files in the clone.
install: $(if $(and $(SUDO_USER),$(wildcard bin/sparkler)),,build) ## Install under PREFIX (/usr/local), within DESTDIR
	@.release/install bin "$(PREFIX)" "$(DESTDIR)"

uninstall: ## Remove what "make install" added; settings and data stay
	@.release/uninstall "$(PREFIX)" "$(DESTDIR)"

test: needs $(NODE_MODULES) clients build ## Run the tests, after installing what they need
	$(GO_TEST) -short ./...
	npm --prefix static run test:unit
	@echo "SKIPPED: these browser tests are run by make test-all: $(LONG)"
	SPARKLER_TEST_SHORT=1 FILES='$(SHORT)' npm --prefix static run test:browser

test-all: needs $(NODE_MODULES) clients build ## Run them with the long ones, every seed and theme, and the schedulers under the race detector
	$(GO_TEST) -race $(RACE)
	$(GO_TEST) -timeout 30m ./...
	npm --prefix static test

test-race: needs $(NODE_MODULES) clients build ## Run all the Go tests under the race detector
	$(GO_TEST) -race -timeout 30m ./...

FUZZTIME ?= 10s
fuzz: needs ## Fuzz each target for FUZZTIME (10s); PACKAGES narrows them, as in PACKAGES=vmm
	@git grep -o '^func Fuzz\w*' -- $(or $(PACKAGES),.) | while IFS=: read -r file target; do \
		echo "$$file: $${target#func }"; \
		$(GO_TEST) -run '^$$' -fuzz "^$${target#func }$$" -fuzztime $(FUZZTIME) -fuzzminimizetime 10x "./$${file%/*}" || exit; \
	done

test-vm: ## Run the sandbox tests on Firecracker (see docs/firecracker.md)
	go run ./vmm/lab $(ARGS)

test-examples: $(EXAMPLES)/installed $(NODE_MODULES) build ## Check and run the agent frameworks' examples (see docs/agents.md)
	$(TOOLS)/python/bin/mypy --strict --python-executable $(EXAMPLES)/python/bin/python docs/examples
	cp docs/examples/*.ts $(EXAMPLES) && cd $(EXAMPLES) && $(CURDIR)/static/node_modules/.bin/tsc --noEmit --strict --skipLibCheck --module nodenext --types node *.ts
	$(GO_TEST) -count=1 -run Example ./$(CLIENTS)

lint: tools ## Lint, check types, and check that generated files are current
	$(TOOLS)/golangci-lint run ./...
	npm --prefix static run --silent lint
	npm --prefix static run --silent typecheck
	$(TOOLS)/python/bin/ruff check .
	$(TOOLS)/python/bin/mypy --strict $$(git ls-files 'grader/guest/*.py' 'assistant/guest/*.py' 'exercises/importer/*.py')
	@$(GENERATED) > $(TOOLS)/generated.sums
	@$(MAKE) --no-print-directory generate
	@$(GENERATED) | diff $(TOOLS)/generated.sums - || { echo "Generated files were stale. They are now remade: commit them."; exit 1; }

generate: $(NODE_MODULES) $(TOOLS)/templ ## Remake the pages, the queries and the browser bundle
	$(TOOLS)/templ generate -path web
	@$(SQL_SUM) | cmp -s - .sqlc.sum || $(MAKE) --no-print-directory queries
	npm --prefix static run --silent build

queries: $(TOOLS)/sqlc
	$(TOOLS)/sqlc generate -f .sqlc.yaml
	@$(SQL_SUM) > .sqlc.sum

bench: needs $(NODE_MODULES) build ## Measure runs, grading, an exam, a live class and the gradebook (see docs/performance.md)
	bin/sparkler bench --strict $(ARGS)
	bin/sparkler bench exam
	bin/sparkler bench class
	cd static && node --import tsx bench/wall.ts
	go test -p 1 -run '^$$' -bench . -benchtime 1x -timeout 30m ./classroom/gradebook ./cmd/sparkler

tools: needs $(NODE_MODULES) $(TOOLS)/golangci-lint $(TOOLS)/python/installed $(TOOLS)/templ

clients: $(TOOLS)/clients/installed $(CLIENTS)/node_modules/.package-lock.json

needs:
	@.ci/needs

$(NODE_MODULES): static/package-lock.json | needs
	npm --prefix static ci --no-audit --no-fund

$(CLIENTS)/node_modules/.package-lock.json: $(CLIENTS)/package-lock.json | needs
	npm --prefix $(CLIENTS) ci --ignore-scripts

$(TOOLS)/clients/installed: $(CLIENTS)/requirements.txt | $(TOOLS)/python/installed
	$(TOOLS)/python/bin/uv venv --quiet --clear --no-python-downloads --python $(TOOLS)/python/bin/python $(TOOLS)/clients
	$(TOOLS)/python/bin/uv pip sync --quiet --python $(TOOLS)/clients $<
	@touch $@

$(EXAMPLES)/installed: docs/examples/requirements.txt docs/examples/package-lock.json | $(TOOLS)/python/installed
	$(TOOLS)/python/bin/uv venv --quiet --clear --no-python-downloads --python $(TOOLS)/python/bin/python $(EXAMPLES)/python
	$(TOOLS)/python/bin/uv pip sync --quiet --python $(EXAMPLES)/python $<
	cp docs/examples/package*.json $(EXAMPLES)
	cd $(EXAMPLES) && npm ci --ignore-scripts --no-audit --no-fund
	@touch $@

$(TOOLS)/templ: MODULE = github.com/a-h/templ/cmd/templ@v0.3.1118
$(TOOLS)/sqlc: MODULE = github.com/sqlc-dev/sqlc/cmd/sqlc@v1.31.1
$(TOOLS)/templ $(TOOLS)/sqlc:
	$(GO_INSTALL) $(MODULE)

# conda-forge's build saves minutes of compiling.
$(TOOLS)/golangci-lint: VERSION = 2.12.2
$(TOOLS)/golangci-lint:
	if command -v micromamba && micromamba create -q -y -p $(TOOLS)/conda -c conda-forge --no-deps golangci-lint=$(VERSION); \
	then cp $(TOOLS)/conda/bin/golangci-lint $@; \
	else $(GO_INSTALL) github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v$(VERSION); fi

$(TOOLS)/python/installed: .ci/requirements.txt | needs
	python3 -m venv $(TOOLS)/python
	$(TOOLS)/python/bin/pip install --quiet -r $<
	@touch $@
