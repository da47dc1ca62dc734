#!/usr/bin/env bash
# Prints the path of the pinned Helm, fetching it from conda-forge on first use, and links it into bin/.
# On a machine without micromamba it takes the Helm on PATH.
set -euo pipefail
# shellcheck source=hack/lib.sh
source "$(dirname "$0")/lib.sh"
version=4.2.0

if dir=$(conda_bin "kubernetes-helm-$version" "kubernetes-helm=$version"); then
  path=$dir/helm
elif have micromamba; then
  die "could not fetch Helm $version from conda-forge"
else
  path=$(command -v helm) || die "Helm is missing: install micromamba, which fetches it, or put Helm 4 on your PATH"
fi
[[ $path -ef $ROOT/bin/helm || ! -w $ROOT/bin ]] || ln -sf "$path" "$ROOT/bin/helm"
echo "$path"
