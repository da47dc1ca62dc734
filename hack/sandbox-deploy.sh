#!/usr/bin/env bash
# Replaces the operator in the running sandbox with bin/manager-image.tar. Run by `make sandbox-deploy`.
set -euo pipefail
# shellcheck source=hack/cluster/cluster.sh
source "$(dirname "$0")/cluster/cluster.sh"
use_cluster sandbox
sandbox status >/dev/null
deploy_operator
