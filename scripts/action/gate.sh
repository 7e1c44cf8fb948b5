#!/usr/bin/env bash
# Checks the runs that a pull request adds or changes against those of its base branch.
set -euo pipefail
# shellcheck source-path=SCRIPTDIR
source "$GITHUB_ACTION_PATH/scripts/action/inputs.sh"

# What is checked out is usually the pull request merged into a base that is newer than BASE_SHA.
read -r first second _ <<<"$(git cat-file commit HEAD | sed -n '/^$/,$d; s/^parent //p' | tr '\n' ' ')"
base=$BASE_SHA
[[ $second != "$HEAD_SHA" ]] || base=$first
git cat-file -e "$base^{commit}" 2>/dev/null || git fetch --quiet --depth=1 origin "$base"

tree=$(mktemp -d "$RUNNER_TEMP/base.XXXXXX")
git worktree add --quiet --detach "$tree" "$base"
trap 'git worktree remove --force "$tree"' EXIT

report check-change --base "$tree/$(git rev-parse --show-prefix)" \
  --summary "$GITHUB_STEP_SUMMARY" "${arguments[@]}"
