#!/usr/bin/env bash
# Runs a generator and fails if it changed a file. Uncommitted work does not count against it.
#
#   verify-generated.sh CMD...
set -euo pipefail
# shellcheck source=hack/lib.sh
source "$(dirname "$0")/lib.sh"
cd "$ROOT"

checksums() { find api config docs -type f -exec cksum {} + | sort -k3; }

before=$(checksums)
"$@"
changed=$(diff <(echo "$before") <(checksums) | awk '/^[<>]/ { print "  " $4 }' | sort -u) || true
[[ -z $changed ]] || die "these generated files were out of date, and have been rewritten:"$'\n'"$changed"
