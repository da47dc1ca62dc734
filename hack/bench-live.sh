#!/usr/bin/env bash
# Measures the last release and the checkout on running clusters, against a stand-in for Elasticsearch,
# and then as they create clusters. Run by `make bench-live`; docs/internals/performance.md lists the settings.
set -euo pipefail
# shellcheck source=hack/lib.sh
source "$(dirname "$0")/lib.sh"
cd "$ROOT"
sandbox=hack/sandbox/sandbox.sh

live=() create=false flags=()
scenarios=${SCENARIOS:-fleet drain stalled decide roll rolls master create}
for scenario in ${scenarios//,/ }; do
  if [[ $scenario == create ]]; then create=true; else live+=("$scenario"); fi
done
for variable in CLUSTERS DATA_NODES COPIES SHARDS_PER_INDEX PASSES ROLL_COPIES ROLL_CLUSTERS INDICES FIELDS \
  REST_WINDOW WINDOW STAND_FOR RELEASE_LIMIT SCENARIO_TIMEOUT PROFILE; do
  [[ -z ${!variable:-} ]] || flags+=("-$(tr 'A-Z_' 'a-z-' <<<"$variable")=${!variable}")
done

released=$(hack/released.sh)
say "Building the last release and the benchmark"
main=./cmd
[[ -f $released/cmd/main.go ]] || main=./cmd/manager
go -C "$released" build -ldflags '-s -w' -o "$ROOT/bin/manager-released" "$main"
go build -ldflags '-s -w' -o bin/bench-live ./test/bench/live

scratch=$(mktemp -d)
export SANDBOX_DIR=$scratch/sandbox NODES=0
trap '$sandbox down; rm -rf "$scratch"' EXIT
trap 'exit 130' INT TERM

# unpack_server takes the server and its JDK out of the sandbox's image.
unpack_server() {
  local image layer home=usr/share/elasticsearch
  image=$($sandbox image 8.19.21)
  chmod 711 "$scratch"
  for layer in base.tar server.tar; do
    tar -xOf "$image" "$layer" | tar -x -C "$scratch" --wildcards "*$home/*"
  done
  chown -R 1000:0 "$scratch/$home"
  flags+=("-elasticsearch=$scratch/$home")
}

# end_controllers ends this sandbox's scheduler and controller manager. The benchmark does their work, and much faster.
end_controllers() {
  local init
  init=$(pgrep -P "$(<"$SANDBOX_DIR/pid")")
  # shellcheck disable=SC2046 # There are two process IDs.
  kill $(pgrep -P "$init" 'kube-(sched|contr)')
}

status=0
if ((${#live[@]} > 0)); then
  [[ " ${live[*]} " != *" master "* ]] || unpack_server
  $sandbox up
  end_controllers
  # As in an upgrade, the release runs under the new CRDs.
  $sandbox run kubectl create -f config/crd/bases >/dev/null
  await 60 $sandbox run kubectl wait --for condition=Established crd --all
  $sandbox run bin/bench-live -release bin/manager-released -release-source "$released" -checkout "${OPERATOR:-bin/manager}" \
    "${flags[@]}" "${live[@]}" | tee bin/bench-live.txt || status=$?
  $sandbox down
fi
if $create; then
  PEER=bin/manager-released PEER_ARGS=--webhooks=false PEER_API_VERSION=shardwright.io/v1 PEER_CRDS=$released/config/crd/bases \
    hack/bench.sh | tee bin/bench-live-create.txt
fi
exit "$status"
