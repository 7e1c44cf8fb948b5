#!/usr/bin/env bash
# Renders the site. Outside a pull request, the comparison also becomes the job's summary.
set -euo pipefail
# shellcheck source-path=SCRIPTDIR
source "$GITHUB_ACTION_PATH/scripts/action/inputs.sh"

# A new folder, since the usual one may hold files that are not meant to be published.
site=$(mktemp -d "$RUNNER_TEMP/site.XXXXXX")
chmod a+rx "$site"
report render --output "$site" "${arguments[@]}"
echo "site=$site" >>"$GITHUB_OUTPUT"

if [[ $GITHUB_EVENT_NAME != pull_request ]]; then
  report compare --quiet --format markdown "${arguments[@]}" >>"$GITHUB_STEP_SUMMARY"
fi
