# shellcheck shell=bash
# Starts and stops a sandbox.

# shellcheck source=hack/sandbox/packages.sh
source "$SANDBOX/packages.sh"
# shellcheck source=hack/sandbox/credentials.sh
source "$SANDBOX/credentials.sh"
# shellcheck source=hack/sandbox/nodes.sh
source "$SANDBOX/nodes.sh"

preflight() {
  [[ $(uname) == Linux ]] || die "the sandbox runs on Linux only; with a Docker engine, make demo and make e2e use kind"
  ((EUID == 0)) || die "the sandbox needs root; with a Docker engine, make demo and make e2e use kind and do not"
  [[ $NODES =~ ^[0-9]$ ]] || die "NODES must be 0 to 9, not '$NODES'"
  ((NODES == 0)) || [[ -f /sys/fs/cgroup/cpuset/cpuset.cpus ]] ||
    die "the sandbox's nodes need cgroup v1; with a Docker engine, make demo and make e2e use kind"
  ! supervisor_pid >/dev/null || die "a sandbox is already running in $SANDBOX_DIR: use it, stop it, or set another SANDBOX_DIR"
  [[ ! -f $SANDBOX_DIR/sandbox.env ]] || die "$SANDBOX_DIR holds a sandbox that has stopped: remove it with hack/sandbox/sandbox.sh down"
  [[ ! -e $SANDBOX_DIR ]] || die "$SANDBOX_DIR exists and is not a sandbox: set another SANDBOX_DIR"
}

up() {
  preflight
  install_programs
  mkdir -p "$(dirname "$SANDBOX_DIR")"
  mkdir -m 711 "$SANDBOX_DIR"
  mkdir "$SANDBOX_DIR"/{log,volumes}
  KUBECTL_DIR=$(control_plane_bin)
  printf 'NODES=%q\nKUBECTL_DIR=%q\n' "$NODES" "$KUBECTL_DIR" >"$SANDBOX_DIR/sandbox.env"
  trap abort_up EXIT
  write_credentials
  printf 'nameserver %s\nsearch svc.cluster.local cluster.local\noptions ndots:5\n' "$API" >"$SANDBOX_DIR/resolv.conf"
  if ((NODES > 0)); then
    write_pause_image
    say "Building the volume provisioner"
    go -C "$ROOT" build -ldflags '-s -w' -o "$SANDBOX_DIR/provisioner" ./hack/sandbox/provisioner
  fi

  say "Starting Kubernetes $KUBERNETES_VERSION with $NODES nodes in $SANDBOX_DIR"
  setsid unshare --net --mount --pid --fork --kill-child --mount-proc "$SANDBOX/control-plane.sh" "$SANDBOX_DIR" \
    </dev/null >"$SANDBOX_DIR/log/control-plane.log" 2>&1 &
  echo $! >"$SANDBOX_DIR/pid"
  disown
  # Until the control plane has configured its network, the supervisor may still be in ours.
  await 60 test -e "$SANDBOX_DIR/network-ready"
  await 300 in_sandbox kubectl get serviceaccount default
  if ((NODES > 0)); then
    in_sandbox kubectl create -f "$SANDBOX/storage-classes.yaml" >/dev/null
    for n in $(seq "$NODES"); do await_node "$n"; done
    in_sandbox kubectl get nodes -L topology.kubernetes.io/zone,example.test/rack
  fi
  trap - EXIT
}

abort_up() {
  tail -n 5 "$SANDBOX_DIR"/log/*.log 2>/dev/null | cut -c-300 >&2 || true
  down
}

remove_cgroups() {
  find /sys/fs/cgroup -depth -type d -path "*/$CGROUP-node*" -delete 2>/dev/null || true
  ! compgen -G "/sys/fs/cgroup/*/$CGROUP-node*"
}

down() {
  local pid init
  [[ -e $SANDBOX_DIR ]] || return 0
  ((EUID == 0)) || die "the sandbox needs root"
  [[ -f $SANDBOX_DIR/sandbox.env ]] || die "$SANDBOX_DIR is not a sandbox, so it is left alone"
  if pid=$(supervisor_pid); then
    # The end of a PID namespace's init ends all in it, and with them the mounts and the network.
    # The supervisor exits only after that.
    init=$(pgrep -P "$pid") || init=$pid
    kill -KILL "$init"
    await 120 stopped
  fi
  await 60 remove_cgroups
  rm -rf --one-file-system "$SANDBOX_DIR"
  say "Removed the sandbox in $SANDBOX_DIR"
}

stopped() { ! supervisor_pid; }
