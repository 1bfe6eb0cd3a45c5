# For those who use servers: checks the ones in ssx.yaml against their pins, and sends alerts.
name: Watch MCP servers
on:
  schedule:
    - cron: "17 * * * *"
  workflow_dispatch:
permissions:
  contents: read
concurrency: ssx-watch
jobs:
  watch:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      # Without the last run's state, every run would alert again.
      - uses: actions/cache/restore@v4
        with:
          path: .ssx
          key: ssx-state-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: ssx-state-
      - uses: ssx-mcp/ssx@main # or wherever your copy of ssx is
        with:
          args: watch --once --state .ssx
          summary: "true"
        env:
          SSX_TRUST: ${{ vars.SSX_TRUST }} # the public keys of those who may pin
          SLACK_WEBHOOK_URL: ${{ secrets.SLACK_WEBHOOK_URL }}
      - if: ${{ always() }} # a run that finds drift fails, and has the most to remember
        uses: actions/cache/save@v4
        with:
          path: .ssx
          key: ssx-state-${{ github.run_id }}-${{ github.run_attempt }}
