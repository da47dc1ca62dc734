SHELL := /usr/bin/env bash
.DEFAULT_GOAL := help

IMG ?= shardwright:dev
VERSION ?= dev
ARCH ?= $(shell go env GOARCH)
LDFLAGS ?= -s -w -X main.version=$(VERSION)
KUBERNETES_VERSION ?= 1.34.3
KUBECTL ?= kubectl
CONTAINER_TOOL ?= docker

export CGO_ENABLED := 0
export IMG KUBERNETES_VERSION

.PHONY: help
help: ## List the targets.
	@awk -F ':.*## ' '/^##@ / { printf "\n%s\n", substr($$0, 5) } /^[a-z0-9-]+:.*## / { printf "  %-16s %s\n", $$1, $$2 }' $(MAKEFILE_LIST)

##@ Try

.PHONY: demo
demo: image-archive ## Start Kubernetes, deploy the operator, create a three-node cluster and search it.
	@hack/demo/demo.sh

.PHONY: demo-down
demo-down: ## Stop the demo's Kubernetes and delete all that it holds.
	@hack/demo/demo.sh down

##@ Generate

.PHONY: generate
generate: bin/controller-gen ## Generate the deep-copy methods.
	bin/controller-gen object paths=./api/...

.PHONY: manifests
manifests: manifests-crd manifests-rbac ## Generate the CRDs, the operator's role and the webhook configuration.

.PHONY: manifests-crd
manifests-crd: bin/controller-gen
	bin/controller-gen crd:generateEmbeddedObjectMeta=true paths=./api/... output:crd:artifacts:config=config/crd/bases

.PHONY: manifests-rbac
manifests-rbac: bin/controller-gen
	bin/controller-gen rbac:roleName=manager-role webhook paths=./cmd $(patsubst %,paths=./%/...,controllers internal webhooks) \
		output:rbac:artifacts:config=config/rbac output:webhook:artifacts:config=config/webhook

.PHONY: docs
docs: bin/crd-ref-docs ## Generate docs/reference/api.md.
	bin/crd-ref-docs --log-level=ERROR --config=hack/api-docs.yaml --source-path=api --renderer=markdown --output-path=docs/reference/api.md

##@ Check

.PHONY: test
test: ## Run the unit, simulation and envtest suites.
	assets=$$(hack/envtest-assets.sh) && KUBEBUILDER_ASSETS=$$assets go test -timeout 20m ./...

.PHONY: simulate
simulate: ## Run the simulation over 100,000 histories from a new seed. Takes SEED and HISTORIES.
	@seed=$(or $(SEED),$$((RANDOM << 15 | RANDOM))) && echo "SEED=$$seed" && \
		go test ./test/simulation -v -run '^TestSimulation$$' -timeout 0 -seed=$$seed -histories=$(or $(HISTORIES),100000)

.PHONY: guards
guards: ## Remove each guard of the planner in turn, and name the test that then fails.
	go run ./test/simulation/guards

.PHONY: e2e
e2e: image-archive bin/chart bin/helm ## Run the end-to-end suite. Takes E2E_RUN, E2E_VERSIONS and E2E_KUBECONFIG.
	@hack/e2e.sh

.PHONY: bench
bench: bin/manager ## Measure the operator as it creates N clusters. See docs/internals/performance.md.
	@hack/bench.sh

.PHONY: bench-scale
bench-scale: bin/manager ## The same, then beside 20,000 unrelated objects and with ten times N, as ratios.
	@hack/bench.sh scale

.PHONY: bench-live
bench-live: bin/manager ## Measure the operator on large clusters and a live fleet, beside the last release. Takes SCENARIOS.
	@hack/bench-live.sh

.PHONY: lint
lint: bin/golangci-lint ## Run golangci-lint on all code, tests included.
	bin/golangci-lint run

.PHONY: vet
vet: ## Run go vet on all code, tests included.
	go vet -tags e2e,promtool ./...

.PHONY: verify-generated
verify-generated: ## Fail if a generated file is out of date, and update it.
	@hack/verify-generated.sh $(MAKE) --no-print-directory generate manifests docs

.PHONY: verify-alerts
verify-alerts: ## Check the alert rules and the dashboard's queries with promtool, from PATH or apt.
	go test -tags promtool -run TestAlertRules ./internal/metrics
	go test -tags promtool -run TestQueriesParse ./config/grafana

.PHONY: verify-api
verify-api: ## Fail if the exported Go API of the last release no longer holds.
	@hack/verify-api.sh

.PHONY: verify
verify: verify-generated vet lint verify-alerts verify-chart verify-api ## Check generated files, go.mod, formatting, lint, the alert rules, the chart and the Go API.
	go mod tidy -diff

##@ Build

.PHONY: build
build: bin/manager bin/kubectl-es ## Build bin/manager and bin/kubectl-es.

.PHONY: bin/manager bin/kubectl-es
bin/manager:
	go build -ldflags '$(LDFLAGS)' -o $@ ./cmd
bin/kubectl-es:
	go build -ldflags '$(LDFLAGS)' -o $@ ./cmd/kubectl-es

.PHONY: image-archive
image-archive: ## Build IMG as bin/manager-image.tar, without a daemon.
	GOOS=linux GOARCH=$(ARCH) go build -ldflags '$(LDFLAGS)' -o bin/linux-$(ARCH)/manager ./cmd
	go run ./hack/imagearchive -binary bin/linux-$(ARCH)/manager -arch $(ARCH) -tag '$(IMG)' -output bin/manager-image.tar

.PHONY: docker-build
docker-build: ## Build IMG for ARCH, with Docker and its buildx plugin, or with CONTAINER_TOOL=podman.
	DOCKER_BUILDKIT=1 $(CONTAINER_TOOL) build --platform linux/$(ARCH) --build-arg VERSION='$(VERSION)' --tag '$(IMG)' .

.PHONY: docker-push
docker-push: ## Push IMG.
	$(CONTAINER_TOOL) push '$(IMG)'

.PHONY: build-installer
build-installer: ## Write dist/install.yaml, which installs IMG.
	@mkdir -p dist
	hack/render-install.sh >dist/install.yaml.tmp
	@mv dist/install.yaml.tmp dist/install.yaml

# Unless IMG is given, a release's image has the version as its tag, and not dev.
.PHONY: release
release: ## Build all the files of release VERSION into dist/release. They install IMG.
	@IMG='$(if $(filter file,$(origin IMG)),,$(IMG))' BUNDLE_CHANNEL='$(BUNDLE_CHANNEL)' hack/release.sh '$(VERSION)'

##@ Deploy

.PHONY: deploy
deploy: ## Install IMG in kubectl's current cluster.
	set -o pipefail; hack/render-install.sh | $(KUBECTL) apply --server-side --force-conflicts -f -

.PHONY: undeploy
undeploy: ## Remove the operator. Its CRDs and namespace stay, and so do all Elasticsearch clusters.
	set -o pipefail; hack/render-install.sh --removable | $(KUBECTL) delete --ignore-not-found -f -

.PHONY: sandbox-deploy
sandbox-deploy: image-archive ## Rebuild the operator and restart it in the running sandbox.
	@hack/sandbox-deploy.sh

-include hack/chart/chart.mk
-include hack/bundle/bundle.mk

# Phony, because tool.sh knows whether the link is to the pinned version and make does not.
TOOLS := $(addprefix bin/,controller-gen crd-ref-docs golangci-lint helm kustomize promtool)
.PHONY: $(TOOLS)
$(TOOLS):
	@hack/tool.sh $(@F) >/dev/null
