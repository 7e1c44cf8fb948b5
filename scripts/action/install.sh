#!/usr/bin/env bash
# Puts `report` on the PATH of later steps, built from the action's own source.
#   look    names the folder and its cache key, or nothing if `report` is already installed
#   build   fills that folder
set -euo pipefail

root=$RUNNER_TEMP/eval-report
cd "$GITHUB_ACTION_PATH"

if [[ $1 == build ]]; then
  cargo install --locked --path . --root "$root" --target-dir "$RUNNER_TEMP/eval-report-build"
elif ! command -v report >/dev/null; then
  # The action may be named by a branch, so only its content says which build is right.
  source_hash=$(find Cargo.toml Cargo.lock askama.toml src static templates -type f |
    LC_ALL=C sort | git hash-object --stdin-paths | git hash-object --stdin)
  echo "$root/bin" >>"$GITHUB_PATH"
  {
    echo "root=$root"
    echo "cache-key=eval-report-${ImageOS:-$RUNNER_OS}-$RUNNER_ARCH-$source_hash"
  } >>"$GITHUB_OUTPUT"
fi
