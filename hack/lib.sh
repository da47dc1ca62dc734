# shellcheck shell=bash
# Shared by the scripts under hack/. Keep it to what bash 3.2, the one in macOS, has.

ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
# Outside the checkout, so that every clone shares downloads, tools and images.
CACHE=${SHARDWRIGHT_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/shardwright}
KUBERNETES_VERSION=${KUBERNETES_VERSION:-1.34.3}
export ROOT CACHE KUBERNETES_VERSION CGO_ENABLED=0

# Progress goes to stderr, because several scripts answer with a path on stdout.
say() { echo "==> $*" >&2; }
die() { echo "error: $*" >&2; exit 1; }
have() { command -v "$1" >/dev/null 2>&1; }

# await SECONDS CMD... repeats CMD until it succeeds. On a timeout it shows the last output.
await() {
  local deadline=$((SECONDS + $1)) output
  shift
  until output=$("$@" 2>&1); do
    if ((SECONDS >= deadline)); then
      printf 'timed out waiting for: %s\n%s\n' "$*" "$output" >&2
      return 1
    fi
    sleep 0.5
  done
}

# conda_bin NAME PACKAGE... installs conda-forge packages once and prints their bin directory.
conda_bin() {
  local prefix=$CACHE/conda/$1 staging
  shift
  if [[ ! -d $prefix/bin ]]; then
    have micromamba || return 1
    say "Fetching $* from conda-forge"
    mkdir -p "$CACHE/conda"
    # Staged, so that an interrupted or concurrent install never passes for a finished one.
    staging=$(mktemp -d "$CACHE/conda/.staging.XXXXXX")
    if ! micromamba create --yes --quiet --override-channels --channel conda-forge --prefix "$staging/env" "$@" >&2; then
      rm -rf "$staging"
      return 1
    fi
    [[ -d $prefix ]] || mv "$staging/env" "$prefix"
    rm -rf "$staging"
  fi
  echo "$prefix/bin"
}

# control_plane_bin prints the directory that holds etcd, kube-apiserver and kubectl.
control_plane_bin() {
  conda_bin "control-plane-$KUBERNETES_VERSION" \
    "kubernetes-server=$KUBERNETES_VERSION" "kubernetes-client=$KUBERNETES_VERSION" etcd
}
