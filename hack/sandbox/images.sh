# shellcheck shell=bash
# Gets images into the nodes, which have no registry to pull from.

# write_pause_image packs BusyBox, which holds every pod's namespaces and serves tests as a small image.
write_pause_image() (
  local dir=$SANDBOX_DIR/pause applet
  umask 022
  mkdir -p "$dir/root/bin"
  install -d -m 1777 "$dir/root/tmp"
  cp /bin/busybox "$dir/root/bin/"
  for applet in $(/bin/busybox --list); do [[ $applet == busybox ]] || ln -s busybox "$dir/root/bin/$applet"; done
  tar -C "$dir/root" -cf "$dir/layer.tar" .
  printf '{"architecture":"%s","os":"linux","config":{"Env":["PATH=/bin"],"Cmd":["sleep","inf"]},"rootfs":{"type":"layers","diff_ids":["sha256:%s"]}}' \
    "$(go env GOHOSTARCH)" "$(sha256sum "$dir/layer.tar" | cut -c-64)" >"$dir/config.json"
  printf '[{"Config":"config.json","RepoTags":["%s"],"Layers":["layer.tar"]}]' "$PAUSE_IMAGE" >"$dir/manifest.json"
  tar -C "$dir" -cf "$SANDBOX_DIR/pause.tar" manifest.json config.json layer.tar
  rm -rf "$dir"
)

# load_image ARCHIVE imports an archive into every node, unless its tags already name that image.
load_image() {
  local archive=$1 manifest tags config identity record n
  [[ -f $archive ]] || die "no such image archive: $archive"
  manifest=$(tar -xOf "$archive" --occurrence manifest.json | tr -d ' \n') || die "$archive is not an image archive with a manifest.json"
  tags=$(sed -E 's/.*"RepoTags":\[([^]]*)\].*/\1/; s/"//g' <<<"$manifest")
  config=$(sed -E 's/.*"Config":"([^"]*)".*/\1/' <<<"$manifest")
  # The config lists the layers' digests, so it identifies the image without reading them.
  identity=$(tar -xOf "$archive" --occurrence "$config" | sha256sum)
  record=$SANDBOX_DIR/loaded/$(sha256sum <<<"$tags" | cut -c-64)
  if [[ -f $record && $(<"$record") == "$identity" ]]; then
    say "$tags is already loaded"
    return
  fi
  for n in $(seq "$NODES"); do
    node_running "$n" || die "node$n is lost and would miss the image: first run hack/sandbox/sandbox.sh restore node$n"
  done
  say "Loading $tags"
  mkdir -p "$SANDBOX_DIR/loaded"
  rm -f "$record"
  seq "$NODES" | xargs -P0 -I{} ctr -a "$SANDBOX_DIR/node{}/containerd.sock" -n k8s.io images import "$archive" >/dev/null
  echo "$identity" >"$record"
}
