#!/usr/bin/env bash
# Starts Kubernetes, deploys the operator, creates a cluster and searches it. Run by `make demo`.
#
#   demo.sh [down]
set -euo pipefail
# shellcheck source=hack/cluster/cluster.sh
source "$(dirname "$0")/../cluster/cluster.sh"
use_cluster "${CLUSTER:-}"
MANIFEST=$ROOT/hack/demo/elasticsearch.yaml
HOST=demo-es-http.default.svc

ready_condition() { echo "{.status.conditions[?(@.type==\"Ready\")].$1}"; }

# await_ready prints the cluster's state each time that it changes.
await_ready() {
  local start=$SECONDS state last=
  while ((SECONDS - start < 900)); do
    state=$(kube get -f "$MANIFEST" --output \
      "jsonpath=$(ready_condition status)|$(ready_condition reason): $(ready_condition message)")
    if [[ $state != "$last" && $state != "|: " ]]; then printf '    %3ds  %s\n' $((SECONDS - start)) "${state#*|}"; fi
    [[ $state != True* ]] || return 0
    last=$state
    sleep 2
  done
  show_operator
  die "the cluster was not ready after 15 minutes; 'make demo-down' removes it"
}

secret() { kube get secret --namespace default "$1" --output "go-template={{index .data \"$2\" | base64decode}}"; }

connect() {
  scratch=$(mktemp -d)
  secret demo-es-http-certs-public ca.crt >"$scratch/ca.crt"
  echo "user = \"elastic:$(secret demo-es-elastic-user elastic)\"" >"$scratch/curlrc"
  "${RUN[@]}" kubectl port-forward --namespace default service/demo-es-http :9200 >"$scratch/forward" 2>&1 &
  forwarder=$!
  trap 'kill "$forwarder" 2>/dev/null; rm -rf "$scratch"' EXIT
  await 60 grep 'from 127.0.0.1' "$scratch/forward"
  port=$(sed -n 's/.*from 127.0.0.1:\([0-9]*\).*/\1/p' "$scratch/forward")
}

# request METHOD PATH [BODY] calls Elasticsearch with the password, and verifies its certificate.
request() {
  echo "\$ $*"
  "${RUN[@]}" curl --silent --show-error --fail --noproxy '*' --config "$scratch/curlrc" --cacert "$scratch/ca.crt" \
    --connect-to "$HOST:9200:127.0.0.1:$port" --header 'Content-Type: application/json' \
    --request "$1" "https://$HOST:9200$2" ${3:+--data "$3"}
  echo
}

farewell() {
  cat <<TEXT

The cluster is running. To look around, open a shell that reaches it:

  ${SANDBOX_DIR:+SANDBOX_DIR=$SANDBOX_DIR }${RUN[*]#"$ROOT/"} bash

  kubectl get elasticsearch,nodesets,pods
  kubectl get secret demo-es-elastic-user -o go-template='{{.data.elastic | base64decode}}'
  kubectl port-forward service/demo-es-http 9200
  kubectl edit elasticsearch demo

To stop it and delete its data:

  ${SANDBOX_DIR:+SANDBOX_DIR=$SANDBOX_DIR }make demo-down
TEXT
}

if [[ ${1:-} == down ]]; then
  cluster_down
  exit
fi

cluster_running || cluster_up
load_elasticsearch "$(awk '$1 == "version:" { print $2 }' "$MANIFEST")"
deploy_operator

say "Creating a three-node cluster from ${MANIFEST#"$ROOT/"}"
# The Service may take a moment longer than the pod to reach the webhook.
await 120 kube apply -f "$MANIFEST"
await_ready
kube get --namespace default elasticsearch,pods

say "Indexing and searching, over TLS and with the generated password"
connect
request PUT '/books/_doc/1?filter_path=result' '{"title": "The Art of the Shipwright"}'
request PUT '/books/_doc/2?refresh&filter_path=result' '{"title": "A Field Guide to Shards"}'
request GET '/books/_search?q=title:shards&filter_path=hits.hits._source'
request GET '/_cat/nodes?v&h=name,master,version'
farewell
