# shellcheck shell=bash
# Installs the programs that the sandbox is made of.

# need_debian FILE_OR_COMMAND:PACKAGE... installs the packages whose file or command is missing.
need_debian() {
  local pair missing=()
  for pair; do
    have "${pair%:*}" || [[ -e ${pair%:*} ]] || missing+=("${pair#*:}")
  done
  ((${#missing[@]})) || return 0
  have apt-get || die "install your distribution's equivalents of these Debian packages: ${missing[*]}"
  say "Installing ${missing[*]}"
  apt-get update -qq >&2
  DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends -o DPkg::Lock::Timeout=300 "${missing[@]}" >/dev/null
}

# install_programs puts the control plane's programs, and the nodes' if there are any, on PATH.
install_programs() {
  have micromamba || die "the sandbox takes Kubernetes from conda-forge: install micromamba"
  need_debian ip:iproute2 openssl:openssl pgrep:procps
  PATH=$(control_plane_bin):$PATH
  ((NODES > 0)) || return 0
  need_debian containerd:containerd runc:runc /usr/lib/cni/ptp:containernetworking-plugins \
    iptables:iptables conntrack:conntrack /usr/share/doc/busybox-static:busybox-static
  PATH=$PATH:$(conda_bin "node-$KUBERNETES_VERSION" "kubernetes-node=$KUBERNETES_VERSION" coredns=1.8.4)
}
