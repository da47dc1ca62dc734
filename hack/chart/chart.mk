##@ Helm

# Helm needs a semantic version, which the default VERSION is not.
CHART_VERSION ?= $(if $(filter dev,$(VERSION)),0.0.0-dev,$(VERSION))

.PHONY: chart
chart: dist/chart ## Write the Helm chart to dist/chart. It installs IMG unless its values name another image.

# The checks use bin/chart, so that they do not change the image in a chart that someone installs from.
.PHONY: dist/chart bin/chart
dist/chart bin/chart: bin/kustomize
	go run ./hack/chart -version '$(CHART_VERSION)' -image '$(IMG)' -output $@

.PHONY: verify-chart
verify-chart: bin/chart bin/helm ## Run helm lint on the chart, with its defaults and with every option on.
	bin/helm lint --strict bin/chart
	bin/helm lint --strict bin/chart --values hack/chart/testdata/everything.yaml
