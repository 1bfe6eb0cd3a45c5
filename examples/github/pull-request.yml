name: Review the MCP surface
on: pull_request
permissions:
  contents: read
  security-events: write
env:
  SSX_TRUST: ${{ vars.SSX_TRUST }} # the public key, where a pull request's files cannot change it
jobs:
  diff:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: ssx-mcp/ssx@main # or wherever your copy of ssx is
        with:
          args: verify server.json
      - run: npm ci
      - uses: ssx-mcp/ssx@main
        with:
          args: scan -o proposed.json -- node server.js
      - uses: ssx-mcp/ssx@main
        with:
          args: diff --fail-on breaking,risky,violation server.json proposed.json
          summary: "true"
          sarif: ssx.sarif
      - if: ${{ !cancelled() && hashFiles('ssx.sarif') != '' }}
        uses: github/codeql-action/upload-sarif@v4
        with:
          sarif_file: ssx.sarif
