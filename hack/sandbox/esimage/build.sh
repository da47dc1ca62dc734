#!/usr/bin/env bash
# Packs Elastic's own server build from Maven Central as an image laid out like the official one,
# and prints the path of an archive for `ctr images import`.
#
#   build.sh VERSION[-oss]
#
# The archive carries the official image's name, so manifests need no `image` in the sandbox.
set -euo pipefail
HERE=$(dirname "$(realpath "$0")")
# shellcheck source=hack/lib.sh
source "$HERE/../../lib.sh"
# shellcheck source=hack/sandbox/packages.sh
source "$HERE/../packages.sh"

[[ ${1:-} =~ ^([0-9]+\.[0-9]+\.[0-9]+)(-oss)?$ ]] || die "expected a version such as 8.19.21 or 6.8.23-oss, got '${1:-}'"
version=${BASH_REMATCH[1]}
flavor=${BASH_REMATCH[2]}
ES_HOME=usr/share/elasticsearch
# Keyed by the recipe, so that a change to it never meets an image made before.
IMAGES=$CACHE/images/$(cat "$HERE"/* | sha256sum | cut -c-12)
archive=$IMAGES/elasticsearch$flavor-$version.tar
work=$IMAGES/work

base_layer() {
  local root=$work/base jdk
  say "Building the base layer: Debian and a JDK"
  need_debian debootstrap:debootstrap gcc:gcc /usr/include/unistd.h:libc6-dev javac:openjdk-17-jdk-headless
  jdk=${JDK:-$(dirname "$(dirname "$(realpath "$(command -v javac)")")")}
  # In a mount namespace of its own, so that an interrupted run leaves nothing mounted.
  unshare --mount debootstrap --variant=minbase --include=curl,tini bookworm "$root" >"$work/debootstrap.log" 2>&1 ||
    { tail "$work/debootstrap.log"; die "debootstrap failed"; }
  "$jdk/bin/jlink" --add-modules ALL-MODULE-PATH --module-path "$jdk/jmods" --output "$root/$ES_HOME/jdk"
  "$root/$ES_HOME/jdk/bin/java" -Xshare:dump >/dev/null
  chroot "$root" useradd --uid 1000 --user-group --groups 0 --home-dir "/$ES_HOME" elasticsearch
  install -m 755 "$HERE/entrypoint.sh" "$root/usr/local/bin/docker-entrypoint.sh"
  gcc -shared -fPIC "$HERE/nofile.c" -o "$root/usr/lib/libnofile.so"
  rm -rf "$root"/var/{cache/apt,lib/apt/lists} "$root"/usr/share/{doc,locale,man}
  tar -C "$root" -cf "$work/layer.tar" .
  mv "$work/layer.tar" "$IMAGES/base.tar"
}

server_layer() {
  local group=integ-test-zip home=$work/root/$ES_HOME
  say "Packing Elasticsearch $version$flavor"
  need_debian mvn:maven unzip:unzip
  [[ $version == 6.* ]] && group=zip
  (cd "$work" && mvn -q -B dependency:copy -DoutputDirectory="$work" \
    -Dartifact="org.elasticsearch.distribution.$group:elasticsearch$flavor:$version:zip")
  unzip -q "$work"/*.zip -d "$work"
  mkdir -p "$(dirname "$home")"
  mv "$work/elasticsearch-$version" "$home"
  mkdir -p "$home"/{data,logs}
  printf 'cluster.name: docker-cluster\nnetwork.host: 0.0.0.0\n' >"$home/config/elasticsearch.yml"
  # From 7 on, the docker type is what turns environment variables into settings.
  [[ $version == 6.* ]] || sed -i 's/^ES_DISTRIBUTION_TYPE=zip/ES_DISTRIBUTION_TYPE=docker/' "$home/bin/elasticsearch-env"
  chown -R 1000:0 "$home"
  chmod -R g=u "$home"
  tar -C "$work/root" -cf "$work/server.tar" "$ES_HOME"
}

digest() { echo "sha256:$(openssl dgst -sha256 -r "$1" | cut -c-64)"; }

pack() {
  local java_home=ES_JAVA_HOME user=1000:0
  [[ $version == 6.* ]] && java_home=JAVA_HOME
  [[ $version == [67].* ]] && user=0
  ln "$IMAGES/base.tar" "$work/base.tar"
  cat >"$work/config.json" <<JSON
{"architecture":"$(go env GOHOSTARCH)","os":"linux",
 "config":{"User":"$user","WorkingDir":"/$ES_HOME","Cmd":["eswrapper"],
  "Entrypoint":["/usr/bin/tini","--","/usr/local/bin/docker-entrypoint.sh"],
  "Env":["PATH=/$ES_HOME/bin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin","$java_home=/$ES_HOME/jdk","ELASTIC_CONTAINER=true",
   "LD_PRELOAD=/usr/lib/libnofile.so"]},
 "rootfs":{"type":"layers","diff_ids":["$(digest "$work/base.tar")","$(digest "$work/server.tar")"]}}
JSON
  cat >"$work/manifest.json" <<JSON
[{"Config":"config.json","RepoTags":["docker.elastic.co/elasticsearch/elasticsearch$flavor:$version"],"Layers":["base.tar","server.tar"]}]
JSON
  tar -C "$work" -cf "$work/image.tar" manifest.json config.json base.tar server.tar
  mv "$work/image.tar" "$archive"
}

mkdir -p "$IMAGES"
exec 9>"$IMAGES/lock"
[[ -f $archive ]] || flock 9
if [[ ! -f $archive ]]; then
  ((EUID == 0)) || die "building an Elasticsearch image needs root"
  umask 022
  trap 'rm -rf "$work"' EXIT
  rm -rf "$work"
  mkdir "$work"
  need_debian openssl:openssl
  [[ -f $IMAGES/base.tar ]] || base_layer >&2
  server_layer >&2
  pack
fi
echo "$archive"
