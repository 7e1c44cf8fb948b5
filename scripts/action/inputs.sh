# shellcheck shell=bash
# Turns the action's inputs into the array `arguments`. No input is ever evaluated or expanded.

arguments=()
[[ -z ${INPUT_CONFIG:-} ]] || arguments+=("--config=$INPUT_CONFIG")
[[ -z ${INPUT_BASELINE:-} ]] || arguments+=("--baseline=$INPUT_BASELINE")
arguments+=(--)
while read -r path; do
  [[ -z $path ]] || arguments+=("$path")
done <<<"${INPUT_PATHS:-}"
