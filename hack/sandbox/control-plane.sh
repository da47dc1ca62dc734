#!/usr/bin/env bash
# The sandbox's first process, in new network, mount and PID namespaces: starts the control plane,
# then the nodes. Run by `sandbox.sh up`.
set -euo pipefail
SANDBOX_DIR=$1
# shellcheck source=hack/sandbox/env.sh
source "$(dirname "$0")/env.sh"
# shellcheck source=hack/sandbox/nodes.sh
source "$SANDBOX/nodes.sh"
(($$ == 1)) || die "this script is run by sandbox.sh up"
cd "$SANDBOX_DIR"

start_network() {
  mount -t tmpfs tmpfs /run
  ip link set lo up
  ip link add br0 type bridge
  ip addr add "$API/24" dev br0
  ip link set br0 up
  touch network-ready
}

start_control_plane() {
  start etcd etcd --data-dir etcd --unsafe-no-fsync --heartbeat-interval 500 --election-timeout 2500
  # OwnerReferencesPermissionEnforcement is on in OpenShift, and asks more of an operator's RBAC.
  start apiserver kube-apiserver --etcd-servers http://127.0.0.1:2379 --advertise-address "$API" \
    --service-cluster-ip-range "$SERVICE_CIDR" --tls-cert-file tls.crt --tls-private-key-file tls.key \
    --token-auth-file tokens.csv --authorization-mode RBAC --allow-privileged \
    --enable-admission-plugins OwnerReferencesPermissionEnforcement \
    --service-account-issuer https://kubernetes.default.svc --service-account-key-file tls.crt \
    --service-account-signing-key-file tls.key --kubelet-preferred-address-types InternalIP --enable-aggregator-routing \
    --audit-policy-file "$SANDBOX/audit-policy.yaml" --audit-log-path "$SANDBOX_AUDIT_LOG" --audit-log-maxsize 8192
  await 300 kubectl get --raw /readyz
  # The long grace period keeps a busy machine from passing for three dead nodes.
  start controller-manager kube-controller-manager --kubeconfig "$SYSTEM_KUBECONFIG" --leader-elect=false --secure-port 0 \
    --service-account-private-key-file tls.key --root-ca-file tls.crt --node-monitor-grace-period 5m
  start scheduler kube-scheduler --kubeconfig "$SYSTEM_KUBECONFIG" --leader-elect=false --secure-port 0
}

start_nodes() {
  local n
  printf '.:53 {\n kubernetes cluster.local in-addr.arpa {\n  kubeconfig %s sandbox\n  pods insecure\n  ttl 1\n }\n}\n' \
    "$SYSTEM_KUBECONFIG" >Corefile
  start coredns coredns -conf Corefile
  # What the provisioner mounts under a shared mount reaches the nodes.
  mount --bind --make-shared volumes volumes
  start provisioner ./provisioner -kubeconfig "$SYSTEM_KUBECONFIG" -root "$SANDBOX_DIR/volumes"
  for n in $(seq "$NODES"); do start_node "$n"; done
}

main() {
  start_network
  start_control_plane
  ((NODES == 0)) || start_nodes
  wait
  exit
}
main
