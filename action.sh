#!/usr/bin/env bash
# The GitHub Action's one step; action.yml explains its inputs.
set -euo pipefail

ssx=$RUNNER_TEMP/ssx-action/ssx$(go env GOEXE)
[[ -x $ssx ]] || go build -C "$GITHUB_ACTION_PATH" -o "$ssx" .

# xargs splits on quotes as a shell does, and runs nothing that it reads.
xargs printf '%s\0' <<<"$INPUT_ARGS" >"$RUNNER_TEMP/ssx-args"
args=()
while IFS= read -r -d '' word; do args+=("$word"); done <"$RUNNER_TEMP/ssx-args"

status=0
"$ssx" "${args[@]}" || status=$?

# Each report is a run of its own, and the worst status counts.
report() {
  local again=0
  "$ssx" "${args[0]}" --format "$1" "${args[@]:1}" || again=$?
  if ((again > status)); then status=$again; fi
}
if [[ $INPUT_SUMMARY == true ]]; then report markdown >>"$GITHUB_STEP_SUMMARY"; fi
if [[ -n $INPUT_SARIF ]]; then report sarif >"$INPUT_SARIF"; fi

echo "status=$status" >>"$GITHUB_OUTPUT"
exit "$status"
