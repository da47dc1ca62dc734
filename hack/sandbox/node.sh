#!/usr/bin/env bash
# One node: containerd, the kubelet and kube-proxy, in namespaces of its own. Run by start_node in nodes.sh.
set -euo pipefail
# shellcheck source=hack/sandbox/env.sh
source "$(dirname "$0")/env.sh"
(($$ == 1)) || die "this script is run by sandbox.sh up"
n=$1
dir=$SANDBOX_DIR/node$n

isolate_files() {
  local path setting copy
  mount -t tmpfs tmpfs /run
  for path in /var/lib/kubelet /var/lib/containerd /var/lib/cni /var/log; do
    mkdir -p "$dir$path" "$path"
    mount --bind "$dir$path" "$path"
  done
  # The kubelet would set these for the whole machine; it gets copies that already hold its values.
  for setting in vm/overcommit_memory=1 vm/panic_on_oom=0 kernel/panic=10 kernel/panic_on_oops=1 \
    kernel/keys/root_maxkeys=1000000 kernel/keys/root_maxbytes=25000000; do
    copy=$(mktemp -p /run)
    echo "${setting#*=}" >"$copy"
    [[ ! -e /proc/sys/${setting%=*} ]] || mount --bind "$copy" "/proc/sys/${setting%=*}"
  done
  mount --make-rshared /
}

create_cgroups() {
  local controller file
  for controller in /sys/fs/cgroup/*/; do mkdir -p "$controller/$CGROUP-node$n"; done
  for file in cpuset.cpus cpuset.mems; do
    cat "/sys/fs/cgroup/cpuset/$file" >"/sys/fs/cgroup/cpuset/$CGROUP-node$n/$file"
  done
}

start_network() {
  local peer
  hostname "node$n"
  ip link set lo up
  ip addr add "$(node_ip "$n")/24" dev eth0
  ip link set eth0 up
  ip route add default via "$API"
  for peer in $(seq "$NODES"); do ((peer == n)) || ip route add "$(pod_cidr "$peer")" via "$(node_ip "$peer")"; done
  echo 1 >/proc/sys/net/ipv4/ip_forward
  mkdir -p "$dir/cni"
  cat >"$dir/cni/10.conflist" <<JSON
{"cniVersion":"1.0.0","name":"pods","plugins":[
 {"type":"ptp","ipam":{"type":"host-local","subnet":"$(pod_cidr "$n")","routes":[{"dst":"0.0.0.0/0"}]}}]}
JSON
}

# Without CAP_SYS_RESOURCE nothing may lower its OOM score: hence restrict_oom_score_adj here, and
# oomScoreAdj and the KubeletInUserNamespace gate below.
start_containerd() {
  cat >"$dir/containerd.toml" <<TOML
version = 2
grpc.address = "$dir/containerd.sock"
[plugins."io.containerd.internal.v1.opt"]
  path = "$dir/opt"
[plugins."io.containerd.grpc.v1.cri"]
  sandbox_image = "$PAUSE_IMAGE"
  restrict_oom_score_adj = true
  disable_apparmor = true
  disable_hugetlb_controller = true
  stats_collect_period = 600
  cni = { bin_dir = "/usr/lib/cni", conf_dir = "$dir/cni" }
TOML
  start "containerd$n" containerd --config "$dir/containerd.toml"
  await 120 ctr -a "$dir/containerd.sock" -n k8s.io images import "$SANDBOX_DIR/pause.tar"
}

# Nothing here reads usage figures, and three kubelets gathering them would keep a core busy.
start_kubelet() {
  cat >"$dir/kubelet.yaml" <<YAML
apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
containerRuntimeEndpoint: unix://$dir/containerd.sock
volumePluginDir: $dir/volume-plugins
cgroupRoot: /$CGROUP-node$n
oomScoreAdj: 0
featureGates: {KubeletInUserNamespace: true}
failSwapOn: false
clusterDNS: [$API]
clusterDomain: cluster.local
resolvConf: ""
syncFrequency: 20s
volumeStatsAggPeriod: 1h
imageGCHighThresholdPercent: 100
evictionHard: {nodefs.available: 0%, imagefs.available: 0%}
authentication: {anonymous: {enabled: true}, webhook: {enabled: false}}
authorization: {mode: AlwaysAllow}
YAML
  start "kubelet$n" kubelet --config "$dir/kubelet.yaml" --kubeconfig "$SYSTEM_KUBECONFIG" --node-ip "$(node_ip "$n")" \
    --housekeeping-interval 60s \
    --node-labels "topology.kubernetes.io/region=region-1,topology.kubernetes.io/zone=zone-$n,example.test/rack=rack-$n"
}

start_proxy() {
  start "proxy$n" kube-proxy --kubeconfig "$SYSTEM_KUBECONFIG" --cluster-cidr 10.78.0.0/16 --oom-score-adj 0 \
    --conntrack-max-per-core 0 --conntrack-tcp-timeout-established 0 --conntrack-tcp-timeout-close-wait 0
}

main() {
  create_cgroups
  isolate_files
  start_network
  start_containerd
  start_kubelet
  start_proxy
  wait
  exit
}
main
