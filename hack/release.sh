#!/usr/bin/env bash
# Builds every file of a release into dist/release, and publishes nothing. Run by `make release`.
#
#   IMG=IMAGE release.sh VERSION
set -euo pipefail
# shellcheck source=hack/lib.sh
source "$(dirname "$0")/lib.sh"
cd "$ROOT"

version=${1:-}
version=${version#v}
number='(0|[1-9][0-9]*)'
[[ $version =~ ^$number\.$number\.$number(-[0-9a-z]+([.-][0-9a-z]+)*)?$ ]] ||
  die "VERSION is '${1:-}', which is not a release's: run make release VERSION=0.2.0, or VERSION=0.2.0-rc.1"
export IMG=${IMG:-shardwright:v$version}
[[ $IMG != *@* ]] || die "IMG names a digest, which an image gets only once it is pushed: use a tag"
kustomize=$(hack/tool.sh kustomize)
helm=$(hack/tool.sh helm)

# Staged, so that an interrupted run never passes for a release.
mkdir -p dist
work=$(mktemp -d "$ROOT/dist/.release.XXXXXX")
trap 'rm -rf "$work"' EXIT
out=$work/release
mkdir "$out"

# compile OS ARCH PACKAGE OUTPUT
compile() { GOOS=$1 GOARCH=$2 go build -ldflags "-s -w -X main.version=v$version" -o "$4" "$3"; }

# pack ARCHIVE DIRECTORY FILE... leaves out the builder's user and macOS's file attributes.
pack() { COPYFILE_DISABLE=1 tar --create --gzip --owner=0 --group=0 --numeric-owner --file "$out/$1" --directory "$2" "${@:3}"; }

say "Writing the manifests, the chart and the bundle for $IMG"
hack/render-install.sh >"$out/install.yaml"
go run ./hack/chart -version "$version" -image "$IMG" -kustomize "$kustomize" -output "$work/chart"
"$helm" package "$work/chart" --destination "$out" >/dev/null
"$kustomize" build config/manifests | go run ./hack/bundle -version "$version" -image "$IMG" -channel "${BUNDLE_CHANNEL:-stable}" -output "$work" bundle
pack "shardwright-bundle-$version.tar.gz" "$work" bundle bundle.Dockerfile
cp config/grafana/dashboard.json "$out/grafana-dashboard.json"

for arch in amd64 arm64; do
  say "Building the image for $arch"
  compile linux "$arch" ./cmd "$work/manager"
  go run ./hack/imagearchive -binary "$work/manager" -arch "$arch" -tag "$IMG" -output "$out/shardwright-image-$version-$arch.tar"
done

cp LICENSE "$work"
for platform in linux-amd64 linux-arm64 darwin-amd64 darwin-arm64 windows-amd64; do
  say "Building the plugin for $platform"
  program=kubectl-es
  [[ $platform != windows-* ]] || program=kubectl-es.exe
  compile "${platform%-*}" "${platform#*-}" ./cmd/kubectl-es "$work/$program"
  pack "kubectl-es-$version-$platform.tar.gz" "$work" "$program" LICENSE
done

checksum=(shasum -a 256)
if have sha256sum; then checksum=(sha256sum); fi
(cd "$out" && "${checksum[@]}" -- *) >"$work/checksums.txt"
mv "$work/checksums.txt" "$out"

rm -rf dist/release
mv "$out" dist/release
say "The release is in dist/release"
ls dist/release
