# The workspace that "make site" builds, and the time that it stands at.
REVIEW ?= testdata/example
AS_OF ?= $(if $(filter testdata/example,$(REVIEW)),log)

LINT_VERSION := v2.15.0
LINT := .cache/golangci-lint-$(LINT_VERSION)/golangci-lint

export CGO_ENABLED := 0

.PHONY: site install test lint generate bench echarts

site: echarts
	go run ./cmd/rota build -C "$(REVIEW)" --out site $(if $(AS_OF),--as-of "$(AS_OF)")

install: echarts
	go install ./cmd/rota

test: echarts
	@sh scripts/install-test-programs.sh
	go test ./...

lint: $(LINT)
	go vet ./...
	$(LINT) run ./...

# Rewrites the example workspace, the rule reference and the golden files.
generate:
	UPDATE=1 go test -count=1 -run 'IsCurrent|Golden' ./...

bench:
	go test -run '^$$' -bench . -benchtime 3x ./cmd/rota

echarts:
	@sh scripts/fetch-echarts.sh

$(LINT):
	GOBIN="$(CURDIR)/$(@D)" go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(LINT_VERSION)
