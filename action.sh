#!/usr/bin/env bash
# The GitHub Action's one step; action.yml explains its inputs.
set -euo pipefail

# The status stays 1 unless ssx runs to its end.
status=1
trap 'echo "status=$status" >>"$GITHUB_OUTPUT"; exit "$status"' EXIT

folder=$RUNNER_TEMP/ssx-action
mkdir -p "$folder"

# The parentheses keep these settings from ssx and from the server that it starts.
build() (
  cd "$GITHUB_ACTION_PATH"
  # A runner may have Go only in its tool cache.
  for bin in "${RUNNER_TOOL_CACHE:-}"/go/*/*/bin; do
    PATH=$PATH:$bin
  done
  if ! command -v go >/dev/null; then
    echo "The ssx action needs Go 1.21 or later on the runner. Add actions/setup-go before it." >&2
    exit 1
  fi
  # The caller's settings are meant for the caller's code. An older Go fetches the one that go.mod names.
  export GOTOOLCHAIN=auto GOWORK=off GOFLAGS=-buildvcs=false
  GOOS=$(go env GOHOSTOS) GOARCH=$(go env GOHOSTARCH) go build -o "$folder/" .
)
[[ -x $folder/ssx ]] || build

# xargs splits on quotes as a shell does, and runs nothing that it reads.
xargs printf '%s\0' <<<"$INPUT_ARGS" >"$folder/args"
args=()
while IFS= read -r -d '' word; do
  args+=("$word")
done <"$folder/args"

# The reports go right after the command's name, since what follows -- belongs to the server.
command=("$folder/ssx" "${args[0]}")
summary=$folder/summary.md
rm -f "$summary"
if [[ $INPUT_SUMMARY == true ]]; then
  command+=(--report "markdown=$summary")
fi
# An earlier file must not pass for the report of a run that writes none.
if [[ -f $INPUT_SARIF ]]; then
  rm -- "$INPUT_SARIF"
fi
if [[ -n $INPUT_SARIF ]]; then
  command+=(--report "sarif=$INPUT_SARIF")
fi
command+=("${args[@]:1}")

# ssx quotes a server's text, in which the runner must not look for workflow commands.
token=$(od -An -N16 -tx1 /dev/urandom | tr -d ' \n')
echo "::stop-commands::$token"
if "${command[@]}" 2>&1; then
  status=0
else
  status=$?
fi
printf '\n::%s::\n' "$token"

if [[ -f $summary ]]; then
  cat "$summary" >>"$GITHUB_STEP_SUMMARY"
fi
