#!/usr/bin/env bash
# Prints config/default with the operator's image set to IMG, and changes no tracked file.
#
#   render-install.sh [--removable]
#
# --removable leaves out the CRDs and the namespace: deleting either would delete users' clusters.
set -euo pipefail
# shellcheck source=hack/lib.sh
source "$(dirname "$0")/lib.sh"
kustomize=$("$ROOT/hack/tool.sh" kustomize)

# Inside the checkout, because kustomize takes only relative paths to a base.
overlay=$(mktemp -d "$ROOT/bin/.overlay.XXXXXX")
trap 'rm -rf "$overlay"' EXIT
cd "$overlay"

echo 'resources: [../../config/default]' >kustomization.yaml
if [[ ${1:-} == --removable ]]; then
  cat >>kustomization.yaml <<'YAML'
patches:
- target: {kind: CustomResourceDefinition|Namespace}
  patch: |
    $patch: delete
    apiVersion: v1
    kind: Any
    metadata: {name: any}
YAML
fi
"$kustomize" edit set image "controller=${IMG:?set IMG to the image of the operator}" "shardwright=$IMG"
"$kustomize" build .
