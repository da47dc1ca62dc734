#!/usr/bin/env bash
# A real multi-node Kubernetes cluster on one Linux machine, with no Docker and no image registry.
#
#   sandbox.sh up               start it; needs root
#   sandbox.sh down             stop it and delete all that it holds
#   sandbox.sh status           succeed if it is running
#   sandbox.sh run CMD...       run a command in its network, with KUBECONFIG and cluster DNS
#   sandbox.sh load IMAGE.tar   import an image into every node
#   sandbox.sh image VERSION    build an Elasticsearch image and print the archive's path
#   sandbox.sh lose NODE        kill a node, destroy its local volumes and delete its Node
#   sandbox.sh restore NODE     start an empty node in the place of a lost one
#
# SANDBOX_DIR names the state directory, and so the sandbox. `up` also reads NODES (3; 0 gives the
# control plane alone) and KUBERNETES_VERSION. See docs/internals/sandbox.md.
set -euo pipefail
# shellcheck source=hack/sandbox/env.sh
source "$(dirname "$(realpath "$0")")/env.sh"
# shellcheck source=hack/sandbox/lifecycle.sh
source "$SANDBOX/lifecycle.sh"
# shellcheck source=hack/sandbox/images.sh
source "$SANDBOX/images.sh"

command=${1:-}
shift || true
case $command:$# in
  up:0) up ;;
  down:0) down ;;
  status:0) require_running && echo "running in $SANDBOX_DIR" ;;
  run:[1-9]*) require_running && enter "$@" ;;
  load:1) require_running && load_image "$1" ;;
  image:1) "$SANDBOX/esimage/build.sh" "$1" ;;
  lose:1) require_running && lose_node "$1" ;;
  restore:1) require_running && restore_node "$1" ;;
  *) sed -n '2,/^set /s/^# \{0,1\}//p' "$0" >&2; exit 2 ;;
esac
