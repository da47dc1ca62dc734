##@ OLM

BUNDLE_VERSION ?= 0.1.0
BUNDLE_IMG ?= shardwright-bundle:v$(BUNDLE_VERSION)
BUNDLE_CHANNEL ?= stable

.PHONY: bundle
bundle: bin/kustomize ## Write bundle/ and bundle.Dockerfile, which install IMG as BUNDLE_VERSION.
	set -o pipefail; bin/kustomize build config/manifests | \
		go run ./hack/bundle -version '$(BUNDLE_VERSION)' -image '$(IMG)' -channel '$(BUNDLE_CHANNEL)' bundle

.PHONY: catalog
catalog: bin/kustomize ## Write catalog/ and catalog.Dockerfile, which offer BUNDLE_IMG.
	set -o pipefail; bin/kustomize build config/manifests | \
		go run ./hack/bundle -version '$(BUNDLE_VERSION)' -image '$(IMG)' -channel '$(BUNDLE_CHANNEL)' -bundle-image '$(BUNDLE_IMG)' catalog
