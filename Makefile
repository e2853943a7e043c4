# Go and a C compiler are all that "make run" needs: generated code is committed.

TOOLS := $(CURDIR)/.tools
GO_INSTALL := GOBIN=$(TOOLS) CGO_ENABLED=0 go install
NODE_MODULES := static/node_modules/.package-lock.json
GENERATED = git ls-files -co --exclude-standard '*_templ.go' '*.sql.go' '*/db.go' '*/models.go' static/dist | sort | xargs sha256sum

.PHONY: help run build test test-vm lint generate bench needs tools

help: ## List these commands
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "  make %-9s %s\n", $$1, $$2 }' Makefile

run: build ## Build and serve; flags go in ARGS, as in: make run ARGS=--lan
	exec bin/sparkler serve $(ARGS)

build: ## Build bin/sparkler and its agent
	@test -x bin/sparkler || echo "The first build compiles SQLite, which takes a minute or two."
	CGO_ENABLED=1 go build -o bin/ ./cmd/...

test: needs $(NODE_MODULES) build ## Run the tests, after installing what they need
	CGO_ENABLED=1 go test -race -vet=off ./...
	npm --prefix static test

test-vm: ## Run the sandbox tests on Firecracker (see docs/firecracker.md)
	go run ./vmm/lab $(ARGS)

lint: tools ## Lint, check types, and check that generated files are current
	$(TOOLS)/golangci-lint run ./...
	npm --prefix static run --silent lint
	npm --prefix static run --silent typecheck
	$(TOOLS)/python/bin/ruff check .
	$(TOOLS)/python/bin/mypy --strict $$(git ls-files 'grader/guest/*.py')
	@$(GENERATED) > $(TOOLS)/generated.sums
	@$(MAKE) --no-print-directory generate
	@$(GENERATED) | diff $(TOOLS)/generated.sums - || { echo "Generated files were stale. They are now remade: commit them."; exit 1; }

generate: $(NODE_MODULES) $(TOOLS)/templ $(TOOLS)/sqlc ## Remake the pages, the queries and the browser bundle
	$(TOOLS)/templ generate -path web
	$(TOOLS)/sqlc generate -f .sqlc.yaml
	npm --prefix static run --silent build

bench: needs build ## Measure Run against bare Python, idle memory, and verdicts under load
	go test -p 1 -run '^$$' -bench . -benchtime 1x -timeout 30m ./cmd/sparkler ./grader

tools: needs $(NODE_MODULES) $(TOOLS)/golangci-lint $(TOOLS)/python/installed $(TOOLS)/templ $(TOOLS)/sqlc

needs:
	@.ci/needs

$(NODE_MODULES): static/package-lock.json | needs
	npm --prefix static ci --no-audit --no-fund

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
