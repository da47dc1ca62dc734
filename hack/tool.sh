#!/usr/bin/env bash
# Prints the path of a pinned tool, fetching or building it on first use, and links it into bin/.
#
#   tool.sh NAME
#
# Generators, whose output is committed, are pinned in hack/tools/go.mod. The other tools take
# minutes to compile, so they come from conda-forge where micromamba is installed.
set -euo pipefail
# shellcheck source=hack/lib.sh
source "$(dirname "$0")/lib.sh"
name=${1:?usage: tool.sh NAME}

from_conda() {
  local dir
  dir=$(conda_bin "$1-$2" "$1=$2") && echo "$dir/$name"
}

# from_debian PACKAGE... unpacks the tool from the first package that apt has. It installs nothing.
from_debian() {
  local dir=$CACHE/tools/$name-debian staging package
  if [[ ! -x $dir/$name ]]; then
    have apt-get || return 1
    say "Fetching $name with apt"
    staging=$(mktemp -d)
    apt-cache show "$@" >/dev/null 2>&1 || apt-get update -qq >&2
    for package; do
      (cd "$staging" && apt-get download -qq "$package" 2>/dev/null && dpkg-deb --extract ./*.deb .) && break
    done
    mkdir -p "$dir" && mv "$staging/usr/bin/$name" "$dir/"
    rm -rf "$staging"
  fi
  [[ -x $dir/$name ]] && echo "$dir/$name"
}

# build VERSION GO_INSTALL_ARGUMENT
build() {
  local dir=$CACHE/tools/$name-$1
  if [[ ! -x $dir/$name ]]; then
    say "Building $name $1"
    GOBIN=$dir go -C "$ROOT/hack/tools" install "$2" >&2 || return
  fi
  echo "$dir/$name"
}

# from_tools_module MODULE PACKAGE
from_tools_module() { build "$(awk -v module="$1" '$1 == module && NF > 1 { print $2 }' "$ROOT/hack/tools/go.mod")" "$1$2"; }

# from_source PACKAGE VERSION is for tools whose dependencies would fight with the generators'.
from_source() { build "$2" "$1@$2"; }

locate() {
  case $name in
    controller-gen) from_tools_module sigs.k8s.io/controller-tools /cmd/controller-gen ;;
    crd-ref-docs) from_tools_module github.com/elastic/crd-ref-docs "" ;;
    kustomize) from_conda kustomize 5.8.1 || from_source sigs.k8s.io/kustomize/kustomize/v5 v5.8.2 ;;
    golangci-lint) from_conda golangci-lint 2.12.2 || from_source github.com/golangci/golangci-lint/v2/cmd/golangci-lint v2.12.2 ;;
    setup-envtest) from_source sigs.k8s.io/controller-runtime/tools/setup-envtest v0.25.3 ;;
    helm) from_conda kubernetes-helm 4.2.0 || command -v helm || die "Helm is missing: install micromamba, which fetches it, or put Helm 4 on your PATH" ;;
    kind) from_source sigs.k8s.io/kind v0.33.0 ;;
    apidiff) from_source golang.org/x/exp/cmd/apidiff v0.0.0-20261211212107-2c960c75c82f ;;
    # conda-forge's Prometheus lacks promtool, and Prometheus's go.mod rules out go install.
    promtool) command -v promtool || from_debian promtool prometheus || die "promtool is missing: install Prometheus" ;;
    *) die "no tool is called $name" ;;
  esac
}

path=$(locate)
[[ $path -ef $ROOT/bin/$name || ! -w $ROOT/bin ]] || ln -sf "$path" "$ROOT/bin/$name"
echo "$path"
