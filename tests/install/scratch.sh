# shellcheck shell=bash
# Sourced by each test: moves to an empty folder, which goes when the test ends.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
export here
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

fail() {
    echo "failed: $*" >&2
    exit 1
}
