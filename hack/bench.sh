#!/usr/bin/env bash
# Measures an operator, and a peer before it if one is given, each on a fresh control plane with no
# nodes. With the argument scale, it then measures the operator beside unrelated objects and on ten
# times the fleet. Run by `make bench` and `make bench-scale`; docs/internals/performance.md lists the settings.
set -euo pipefail
# shellcheck source=hack/lib.sh
source "$(dirname "$0")/lib.sh"
cd "$ROOT"
sandbox=hack/sandbox/sandbox.sh

[[ -z ${PEER:-} || (-n ${PEER_API_VERSION:-} && -n ${PEER_CRDS:-}) ]] || die "PEER needs PEER_API_VERSION and PEER_CRDS"
go build -ldflags '-s -w' -o bin/bench ./test/bench

scratch=$(mktemp -d)
export SANDBOX_DIR=$scratch/sandbox NODES=0
trap '$sandbox down; rm -rf "$scratch"' EXIT
trap 'exit 130' INT TERM

# measure NAME BINARY ARGS API_VERSION CRDS [BENCH_FLAG...]
measure() {
  local name=$1 binary=$2 args=$3 api_version=$4 crds=$5
  shift 5
  $sandbox up
  $sandbox run kubectl create -f "$crds" >/dev/null
  await 60 $sandbox run kubectl wait --for condition=Established crd --all
  # shellcheck disable=SC2086 # The operator's arguments are one string of words.
  $sandbox run bin/bench -api-version "$api_version" -clusters "${N:-100}" -es-version "${ES_VERSION:-8.19.21}" \
    -unrelated-secrets "${UNRELATED_SECRETS:-0}" -unrelated-pods "${UNRELATED_PODS:-0}" \
    -log "bin/bench-$name.log" -json "bin/bench-$name.json" "$@" -- "$binary" $args
  $sandbox down
}

# measure_operator NAME [BENCH_FLAG...]
measure_operator() {
  measure "$1" "${OPERATOR:-bin/manager}" "${OPERATOR_ARGS---webhooks=false}" "${API_VERSION:-shardwright.io/v1}" \
    "${CRDS:-config/crd/bases}" "${@:2}"
}

[[ -z ${PEER:-} ]] || measure peer "$PEER" "${PEER_ARGS:-}" "$PEER_API_VERSION" "$PEER_CRDS"
measure_operator operator ${PEER:+-baseline bin/bench-peer.json}
if [[ ${1:-} == scale ]]; then
  UNRELATED_SECRETS=10000 UNRELATED_PODS=10000 measure_operator unrelated -baseline bin/bench-operator.json
  N=$((10 * ${N:-100})) measure_operator tenfold -baseline bin/bench-operator.json
fi
