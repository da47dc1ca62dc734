#!/usr/bin/env bash
# Prints the directory that holds envtest's etcd, kube-apiserver and kubectl, fetching them if needed.
#
#   envtest-assets.sh [KUBERNETES_VERSION]
set -euo pipefail
# shellcheck source=hack/lib.sh
source "$(dirname "$0")/lib.sh"
KUBERNETES_VERSION=${1:-$KUBERNETES_VERSION}

if [[ -n ${KUBEBUILDER_ASSETS:-} ]]; then
  echo "$KUBEBUILDER_ASSETS"
elif ! control_plane_bin; then
  # setup-envtest has only some patch releases of each minor.
  setup_envtest=$("$ROOT/hack/tool.sh" setup-envtest)
  "$setup_envtest" use "${KUBERNETES_VERSION%.*}.x" --bin-dir "$CACHE/envtest" --print path
fi
