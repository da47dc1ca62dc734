#!/usr/bin/env bash
# Runs the end-to-end suite against an operator deployed as a pod, and removes only what it started.
# Run by `make e2e`; docs/internals/sandbox.md lists the settings.
set -euo pipefail
# shellcheck source=hack/cluster/cluster.sh
source "$(dirname "$0")/cluster/cluster.sh"
cd "$ROOT"
export E2E_VERSIONS=${E2E_VERSIONS:-7.17.29 8.19.21 6.8.23 6.8.23-oss}
[[ -z ${E2E_KUBECONFIG:-} ]] || CLUSTER=external
use_cluster "${CLUSTER:-}"

started=nothing
finish() {
  local status=$?
  if ((status != 0)) && operator_deployed; then show_operator; fi
  case $started in
    cluster) cluster_down ;;
    operator) "$ROOT/hack/render-install.sh" --removable | kube delete --ignore-not-found -f - ;;
  esac
  exit "$status"
}
trap finish EXIT
trap 'exit 130' INT TERM

# Here, because inside the sandbox there is no way out to download a module.
go list -deps -test -tags e2e ./test/e2e/... >/dev/null

if ! cluster_running; then
  cluster_up
  started=cluster
elif ! operator_deployed; then
  started=operator
fi
for version in ${E2E_VERSIONS//,/ }; do load_elasticsearch "$version"; done
if [[ $CLUSTER == external && $started == nothing ]]; then
  say "Testing the operator that is already deployed"
else
  deploy_operator
fi

# TestOperatorUpgrade goes back and forth between the last release and this checkout.
if [[ $CLUSTER != external ]]; then
  say "Building the last release"
  released=$("$ROOT/hack/released.sh")
  make --silent -C "$released" image-archive build-installer IMG=shardwright:released
  load_image "$released/bin/manager-image.tar"
  export E2E_RELEASED_INSTALLER=$released/dist/install.yaml E2E_CURRENT_INSTALLER=$ROOT/bin/e2e-install.yaml
  "$ROOT/hack/render-install.sh" >"$E2E_CURRENT_INSTALLER"
fi

say "Running the end-to-end suite"
"${RUN[@]}" go test -tags e2e -count 1 -v -p 1 -timeout "${E2E_TIMEOUT:-3h}" -run "${E2E_RUN:-.}" ./test/e2e/...
