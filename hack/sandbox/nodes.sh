# shellcheck shell=bash
# Starts nodes, loses them and brings them back.

# start_node N connects a node to the network and starts it. It runs in the control plane's namespaces.
start_node() {
  local n=$1
  ip netns add "node$n"
  ip link add "veth$n" type veth peer name eth0 netns "node$n"
  ip link set "veth$n" master br0 up
  ip route replace "$(pod_cidr "$n")" via "$(node_ip "$n")"
  # With slave propagation the node sees the volumes that the provisioner mounts later, and keeps its own mounts to itself.
  start "node$n" nsenter --net="/run/netns/node$n" \
    unshare --mount --propagation slave --uts --pid --fork --mount-proc "$SANDBOX/node.sh" "$n"
  mkdir -p "$SANDBOX_DIR/node$n"
  echo $! >"$SANDBOX_DIR/node$n/pid"
  route_services
}

# stop_node N kills everything on a node, and disconnects it. It runs in the control plane's namespaces,
# where the id on file is valid.
stop_node() {
  local n=$1 pid
  pid=$(<"$SANDBOX_DIR/node$n/pid")
  # The end of a PID namespace's init ends all in it. Its parent exits only after that.
  kill -KILL "$(pgrep -P "$pid")"
  await 120 test ! -e "/proc/$pid"
  rm "$SANDBOX_DIR/node$n/pid"
  ip link delete "veth$n"
  ip netns delete "node$n"
  route_services
}

node_running() { [[ -f $SANDBOX_DIR/node$1/pid ]]; }

# route_services sends the traffic for Services through the first node that runs, because only nodes have kube-proxy.
route_services() {
  local n
  for n in $(seq "$NODES"); do
    node_running "$n" || continue
    ip route replace "$SERVICE_CIDR" via "$(node_ip "$n")"
    return
  done
}

# in_control_plane FUNCTION ARG... calls a function of this file in the control plane's namespaces.
in_control_plane() {
  # shellcheck disable=SC2016 # The inner shell expands them.
  setsid --wait nsenter --target "$(pgrep -P "$(supervisor_pid)")" --net --mount --pid \
    bash -euo pipefail -c 'source "$0/env.sh"; source "$0/nodes.sh"; "$@"' "$SANDBOX" "$@" </dev/null
}

node_number() {
  [[ $1 =~ ^node[1-9]$ ]] && ((${1#node} <= NODES)) || die "the sandbox has $NODES nodes, named node1 and so on, and none is named '$1'"
  echo "${1#node}"
}

# lose_node NAME does what the loss of a machine does: its processes die without warning, the data of its local
# volumes is gone, and its Node is deleted, as a cloud's controller would do. The PersistentVolumes stay.
lose_node() {
  local name=$1 n volumes volume
  n=$(node_number "$name")
  node_running "$n" || die "$name is already lost"
  volumes=$(in_sandbox kubectl get persistentvolumes --output \
    "jsonpath={.items[?(@.spec.nodeAffinity.required.nodeSelectorTerms[0].matchExpressions[0].values[0]=='$name')].metadata.name}")
  in_control_plane stop_node "$n"
  for volume in $volumes; do rm -rf --one-file-system "$SANDBOX_DIR/volumes/$volume"; done
  rm -rf --one-file-system "$SANDBOX_DIR/node$n"/var/lib/{kubelet,cni}
  in_sandbox kubectl delete node "$name" >/dev/null
  say "Lost $name"
}

# restore_node NAME starts an empty node in the place of a lost one. It keeps only the images that were loaded.
restore_node() {
  local name=$1 n
  n=$(node_number "$name")
  ! node_running "$n" || die "$name is not lost"
  install_programs
  in_control_plane start_node "$n"
  await_node "$n"
  say "Restored $name"
}

await_node() { await 300 in_sandbox kubectl wait --for condition=Ready "node/node$1"; }
