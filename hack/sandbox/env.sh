# shellcheck shell=bash
# Names, addresses and the way in, shared by the sandbox's scripts.

SANDBOX=$(dirname "$(realpath "${BASH_SOURCE[0]}")")
# shellcheck source=hack/lib.sh
source "$SANDBOX/../lib.sh"

SANDBOX_DIR=$(realpath -m "${SANDBOX_DIR:-/tmp/shardwright-sandbox}")
NODES=${NODES:-3}
# What `up` settled on wins over the caller's environment.
if [[ -O $SANDBOX_DIR && -r $SANDBOX_DIR/sandbox.env ]]; then
  # shellcheck source=/dev/null
  source "$SANDBOX_DIR/sandbox.env"
fi

# Every sandbox has a network of its own, so all use the same addresses. Cgroups are the machine's.
API=10.77.0.1
SERVICE_CIDR=10.96.0.0/16
CGROUP=shardwright-$(cksum <<<"$SANDBOX_DIR" | cut -d' ' -f1)
PAUSE_IMAGE=localhost/busybox:local
SYSTEM_KUBECONFIG=$SANDBOX_DIR/system.kubeconfig
export SANDBOX_DIR NODES API SERVICE_CIDR CGROUP PAUSE_IMAGE SYSTEM_KUBECONFIG
export KUBECONFIG=$SANDBOX_DIR/kubeconfig SANDBOX_AUDIT_LOG=$SANDBOX_DIR/log/audit.log
# Tests lose and restore nodes with this.
export SANDBOX_COMMAND=$SANDBOX/sandbox.sh
# Every sandbox has the same address, so a shared discovery cache would show one the kinds of another.
export KUBECACHEDIR=$SANDBOX_DIR/kubectl-cache

node_ip() { echo "10.77.0.1$1"; }
pod_cidr() { echo "10.78.$1.0/24"; }

# start NAME CMD... runs a daemon with its output in the state directory.
start() {
  local name=$1
  shift
  "$@" >"$SANDBOX_DIR/log/$name.log" 2>&1 &
}

# supervisor_pid prints the process whose death ends the sandbox. The id on file may have been
# reused since, so it counts only if that process still names this state directory.
supervisor_pid() {
  local pid
  pid=$(cat "$SANDBOX_DIR/pid" 2>/dev/null) && grep -qszxF "$SANDBOX_DIR" "/proc/$pid/cmdline" && echo "$pid"
}

require_running() {
  ((EUID == 0)) || die "the sandbox needs root"
  supervisor_pid >/dev/null || die "no sandbox is running in $SANDBOX_DIR: start one with hack/sandbox/sandbox.sh up"
}

# enter CMD... replaces this shell with a command in the sandbox's network.
enter() {
  # shellcheck disable=SC2016 # The inner shell expands them.
  PATH=$KUBECTL_DIR:$ROOT/bin:$PATH exec nsenter --target "$(supervisor_pid)" --net unshare --mount \
    sh -c 'mount --bind "$0" /etc/resolv.conf && exec "$@"' "$SANDBOX_DIR/resolv.conf" "$@"
}

in_sandbox() { (enter "$@"); }
