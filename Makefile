# `make help` lists the targets. Each works from a fresh clone.

VERSION   ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo dev)
PREFIX    ?= $(shell test -w /usr/local/bin && echo /usr/local || echo "$$HOME/.local")
PLATFORMS ?= linux/amd64 linux/arm64 darwin/amd64 darwin/arm64
PACKAGES  ?= ./...
# The packages whose goroutines share memory.
CONCURRENT ?= ./internal/store/... ./handlers/... ./pipeline ./internal/access ./internal/history/pages ./internal/logbook ./internal/ingest/source ./learn/internal/ml/parallel ./learn/internal/ml/trees
# Those of their tests that are slow, and in which nothing runs at once.
SEQUENTIAL = Equals|ALargeRun|BlobsOf|SavedQueries|FollowChains|Manual|Dashboard|ShuffledPieces|DayAfterDay|ScoreHistory|AYearOfRuns
# The detector slows training tenfold, so of learn's tests it takes a small run and a small backtest.
TRAINING = ThinDataStartsFromThePrior|ABacktestScoresTheCallersPredictions
# The release that `make test-newest-neo4j` fetches.
NEWEST_NEO4J ?= 2026.08.1
FAULTS       ?= 120
BENCHES      ?= guildnet trees ties graph api advice events jobs
# A Python with the peers. This one is made if need be.
BENCH_PYTHON ?= bench/.venv/bin/python

# Every target compiles with the same settings, so they share one build cache.
export CGO_ENABLED ?= 0
# Debugging data, and unused parts of Gin and of Google's client, would only slow the build.
override GOFLAGS := $(sort $(shell go env GOFLAGS 2>/dev/null) $(GOFLAGS) -trimpath -gcflags=all=-dwarf=false -tags=nomsgpack,disable_grpc_modules)
export GOFLAGS
# Property tests draw the same cases each time. RAPID_SEED=0 draws new ones.
export RAPID_SEED ?= 1
# The linter caches findings with their absolute paths, so one shared with another checkout would miss this one's nolint comments.
export GOLANGCI_LINT_CACHE ?= $(CURDIR)/bin/.lint-cache

build_binary = go build -ldflags '-s -w -X main.version=$(VERSION)'
run_tests    = go test -count=1 -timeout=30m $(TESTFLAGS) $(PACKAGES)
sha256       = $$(command -v sha256sum || echo shasum -a 256)
shipped      = $(wildcard README.md CHANGELOG.md LICENSE* docs deploy *.example.yaml)

# $(call need,PROGRAM,ADVICE) stops with the advice if the program is missing.
need = @command -v $(1) >/dev/null || { echo "$(1) was not found. $(2)" >&2; exit 1; }

.PHONY: build demo test test-race test-newest-neo4j figures priors faults bench lint install uninstall dist neo4j-sums clean help need-go warn-java

build: need-go ## Build bin/guildgraph.
	$(build_binary) -o bin/guildgraph ./cmd/guildgraph

demo: warn-java build ## Sync, score and serve a simulated server, or the logs in ARGS.
	bin/guildgraph demo $(ARGS)

test: need-go ## Run the tests on a real Neo4j. PACKAGES and TESTFLAGS narrow them.
	go run ./internal/testkit/neotest/withdb $(run_tests)

test-race: need-go ## Run the concurrent packages' tests under the race detector, which needs a C compiler.
	go run ./internal/testkit/neotest/withdb env CGO_ENABLED=1 go test -race -short -skip '$(SEQUENTIAL)' -count=1 -timeout=30m $(TESTFLAGS) $(CONCURRENT)
	CGO_ENABLED=1 go test -race -run '$(TRAINING)' -count=1 $(TESTFLAGS) ./learn

figures: need-go ## Backtest the real logs in GUILDGRAPH_TEST_LOGS, and fail if a published figure is under its floor.
	go test -count=1 -timeout=1h -v -run Floors ./learn -figures

test-newest-neo4j: need-go ## Run the tests on Neo4j NEWEST_NEO4J with Cypher 25. Needs Java 21 or later.
	$(call need,mvn,Install Maven: sudo apt install maven or brew install maven.)
	internal/testkit/neotest/with-release.sh $(NEWEST_NEO4J) $(run_tests)

priors: need-go ## Fit the built-in priors again, on the openly licensed logs in GUILDGRAPH_TEST_LOGS and simulations.
	go run ./learn/internal/fitprior risk
	go run ./learn/internal/fitprior guilds

faults: need-go ## Inject FAULTS faults into sync, run and Neo4j, and check each retry.
	GUILDGRAPH_TEST_FAULTS=$(FAULTS) go run ./internal/testkit/neotest/withdb go test -count=1 -timeout=3h -v -run AfterAnyFault ./internal/e2e

bench: build $(BENCH_PYTHON) ## Benchmark against other tools, and print the ratios. BENCHES narrows it.
	@set -e; for name in $(BENCHES); do \
		if [ -f bench/$$name.py ]; then $(BENCH_PYTHON) -u bench/$$name.py; else go run ./bench/$$name; fi; \
	done

bench/.venv/bin/python:
	$(call need,micromamba,Install it; or set BENCH_PYTHON to a Python that has torch and lightgbm and duckdb and scikit-learn.)
	micromamba create --yes --quiet --prefix "$(CURDIR)/bench/.venv" --override-channels --channel conda-forge \
		pytorch-cpu lightgbm python-duckdb scikit-learn

lint: need-go ## Run golangci-lint and go vet. .ci/run also checks the other languages.
	$(call need,golangci-lint,Install version 2.12 or later: brew install golangci-lint or micromamba install golangci-lint.)
	golangci-lint run $(PACKAGES)
	go vet $(PACKAGES)

install: build ## Copy the binary to PREFIX/bin: /usr/local if you may write there, else ~/.local.
	mkdir -p "$(DESTDIR)$(PREFIX)/bin"
	install -m 755 bin/guildgraph "$(DESTDIR)$(PREFIX)/bin/guildgraph"

uninstall: ## Remove the binary from PREFIX/bin.
	rm -f "$(DESTDIR)$(PREFIX)/bin/guildgraph"

dist: need-go ## Build an archive for each of PLATFORMS in dist, with checksums and third-party licences.
	rm -rf dist
	@set -e; for platform in $(PLATFORMS); do \
		name=guildgraph-$(VERSION)-$${platform%/*}-$${platform#*/}; \
		echo "dist/$$name.tar.gz"; \
		CGO_ENABLED=0 GOOS=$${platform%/*} GOARCH=$${platform#*/} $(build_binary) -o dist/$$name/guildgraph ./cmd/guildgraph; \
		GOOS=$${platform%/*} GOARCH=$${platform#*/} .ci/licences.sh dist/$$name/licences; \
		for file in $(shipped); do cp -R $$file dist/$$name; done; \
		COPYFILE_DISABLE=1 tar -C dist -czf dist/$$name.tar.gz $$name; \
		rm -r dist/$$name; \
	done
	cd dist && $(sha256) *.tar.gz >SHA256SUMS

neo4j-sums: ## Pin the jars that internal/localdb/pom.xml resolves to.
	$(call need,mvn,Install Maven: sudo apt install maven or brew install maven.)
	@set -e; work=$$(mktemp -d); trap 'rm -rf "$$work"' EXIT; \
	cp internal/localdb/pom.xml "$$work"; \
	(cd "$$work" && mvn --batch-mode --quiet --strict-checksums dependency:copy-dependencies && cd lib && $(sha256) *.jar >../sums); \
	LC_ALL=C sort -k 2 "$$work/sums" >internal/localdb/jars.sha256

clean: ## Remove bin and dist.
	rm -rf bin dist

help: ## List the targets.
	@awk -F ':.*## ' '/^[a-z0-9-]+:.*## / { printf "  %-18s %s\n", $$1, $$2 }' Makefile

need-go:
	$(call need,go,Install Go 1.26 or later and put it on the PATH.)

# Only warnings, ahead of a long first build: the binary knows whether it needs them.
warn-java:
	@test -n "$$GUILDGRAPH_NEO4J_URI$$JAVA_HOME" || java -version >/dev/null 2>&1 || \
		echo "java was not found. The private database needs Java 17 or later: sudo apt install default-jre-headless or brew install --cask temurin@21." >&2
	@test -n "$$GUILDGRAPH_NEO4J_URI" || command -v mvn >/dev/null || \
		echo "mvn was not found. The private database is downloaded, once, with Maven: sudo apt install maven or brew install maven." >&2
