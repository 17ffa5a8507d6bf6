# The workspace that "make site" builds, and the time to evaluate it as of.
REVIEW ?= testdata/example
AS_OF ?= $(if $(filter testdata/example,$(REVIEW)),log)

LINT_VERSION := v2.15.0
LINT := .cache/golangci-lint-$(LINT_VERSION)/golangci-lint

HUGO ?= .cache/hugo/bin/hugo

export CGO_ENABLED := 0

.PHONY: site install test test-long lint generate bench dist echarts axe-core

site: echarts
	go run ./cmd/rota build -C "$(REVIEW)" --out site $(if $(AS_OF),--as-of "$(AS_OF)")

install: echarts
	go install ./cmd/rota

# The quick tier: every test whose name does not start with TestSlow.
test: echarts
	@sh scripts/install-test-programs.sh
	go test -skip '^TestSlow' ./...

# The others: kills, random sequences, the browser, and every preset against its real tool.
test-long: echarts axe-core $(LINT)
	@sh scripts/install-test-programs.sh long
	go test -timeout 20m -run '^TestSlow' ./...

lint: $(LINT)
	go vet ./...
	$(LINT) run ./...

# Rewrites the example workspace, the rule reference and the golden files.
generate:
	UPDATE=1 go test -count=1 -run 'IsCurrent|Golden' ./...

# Prints the figures of docs/performance.md. It takes about 50 minutes, and 12 GB in .cache/bench.
bench: echarts $(HUGO)
	@sh scripts/install-test-programs.sh
	go build -o .cache/bench/rota ./cmd/rota
	PATH="$(CURDIR)/.cache/tools/bin:$$PATH" go run ./scripts/bench -rota .cache/bench/rota -rounds 21 steady
	go run ./scripts/bench -rota .cache/bench/rota -hugo $(HUGO) -rounds 7 years hugo
	go run ./scripts/bench -rota .cache/bench/rota -rounds 3 scale
	go run ./scripts/bench -rota .cache/bench/rota -rounds 3 portfolio
	go test -p 1 -run '^$$' -bench . -skip 'WithSnippets|GateBesideRuff' -benchtime 3x ./internal/...
	go test -run '^$$' -bench GateBesideRuff -benchtime 21x ./internal/cli
	go test -run '^$$' -bench WithSnippets -benchtime 41x ./internal/site
	go test -run '^$$' -bench FilterFiftyThousand -benchtime 9x ./generator

.cache/hugo/bin/hugo:
	micromamba create --yes --quiet --prefix "$(CURDIR)/.cache/hugo" --override-channels --channel conda-forge hugo

# Makes the release archives in dist/. VERSION=v1.2.3 names them, in place of git.
dist: echarts
	go run ./scripts/dist -version "$(or $(VERSION),$(shell git describe --tags --always --dirty 2>/dev/null))"

echarts:
	@sh scripts/fetch-npm.sh echarts 6.1.0 681aff88cc1038c3fa941a3a53d1b177a52250b05335efc607d6105ae13be481 \
		static/assets/echarts dist/echarts.common.min.js LICENSE NOTICE licenses/LICENSE-d3 || \
		echo "Charts will be plain SVG, without zoom." >&2

axe-core:
	@sh scripts/fetch-npm.sh axe-core 4.14.1 e6b0ce02b84d892e2e33e403485e7f3d6c29e2be6df65daf44d89ba564139745 \
		.cache/axe-core axe.min.js || \
		echo "The accessibility test will be skipped, or in CI fail." >&2

$(LINT):
	GOBIN="$(CURDIR)/$(@D)" go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(LINT_VERSION)
