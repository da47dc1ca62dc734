version: "2"

run:
  build-tags: [e2e, promtool]
  timeout: 15m

linters:
  default: standard
  enable:
  - bodyclose
  - copyloopvar
  - depguard
  - durationcheck
  - errorlint
  - gocritic
  - intrange
  - misspell
  - nolintlint
  - unconvert
  - usestdlibvars
  - wastedassign
  settings:
    depguard:
      rules:
        api:
          files: ["**/api/**"]
          list-mode: lax
          allow: [github.com/shardwright/shardwright/api]
          deny:
          - pkg: github.com/shardwright/shardwright
            desc: other projects import the API, so it imports nothing else of ours
        pure:
          files: ["**/internal/plan/**", "**/internal/render/**", "**/internal/validation/**", "!$test"]
          list-mode: lax
          # Apply configurations are plain data.
          allow: [k8s.io/client-go/applyconfigurations]
          deny:
          - {pkg: k8s.io/client-go, desc: &pure "plan, render and validation are pure: they import no client"}
          - {pkg: sigs.k8s.io/controller-runtime, desc: *pure}
          - {pkg: github.com/elastic, desc: *pure}
          - {pkg: net/http, desc: *pure}
          - {pkg: github.com/shardwright/shardwright/internal/esclient, desc: *pure}
          - {pkg: github.com/shardwright/shardwright/controllers, desc: *pure}
          - {pkg: github.com/shardwright/shardwright/webhooks, desc: *pure}
        nodeset:
          files: ["**/controllers/nodeset/**"]
          list-mode: lax
          deny:
          - pkg: github.com/shardwright/shardwright/internal/plan
            desc: the NodeSet controller carries decisions out and makes none
          - pkg: github.com/shardwright/shardwright/internal/esclient
            desc: the NodeSet controller never calls Elasticsearch
    nolintlint:
      require-explanation: true
      require-specific: true
    staticcheck:
      dot-import-whitelist: [github.com/onsi/gomega]
  exclusions:
    presets: [std-error-handling]

formatters:
  enable: [gofmt, goimports]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
