name: ssx
description: Sign what an MCP server offers, verify it, and report what changed.
inputs:
  args:
    description: The arguments of ssx. Quotes group words; nothing else is interpreted.
    required: true
  summary:
    description: Whether to add the report of verify, diff, check or watch to the job's summary.
    default: "false"
  sarif:
    description: A file to write that report to as SARIF.
    default: ""
outputs:
  status:
    description: 0 if nothing fails, 2 if a finding does, 1 if ssx could not run.
    value: ${{ steps.ssx.outputs.status }}
runs:
  using: composite
  # There is no actions/setup-go here, because it changes PATH and GOTOOLCHAIN for the caller's later steps.
  steps:
    - id: ssx
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/action.sh"
      env:
        INPUT_ARGS: ${{ inputs.args }}
        INPUT_SUMMARY: ${{ inputs.summary }}
        INPUT_SARIF: ${{ inputs.sarif }}
