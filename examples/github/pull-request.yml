# For a publisher: holds a pull request to the policy, and to the last release that release.yml published.
name: Review the MCP surface
on: pull_request
permissions:
  contents: read
  security-events: write
jobs:
  review:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: npm ci
      # Code scanning shows findings only in files of the repository, so mcp-surface.json is committed.
      - name: Is mcp-surface.json up to date? If not, commit what the next step's command writes
        uses: ssx-mcp/ssx@main # or wherever your copy of ssx is
        with:
          args: diff mcp-surface.json -- node server.js
      - name: Record the surface, with this pull request's version and policy
        uses: ssx-mcp/ssx@main
        with:
          args: scan --policy policy -o mcp-surface.json -- node server.js
      - name: Does it follow the MCP specification and the policy?
        uses: ssx-mcp/ssx@main
        with:
          args: check --policy policy mcp-surface.json
          summary: "true"
      - name: Does the version number declare the changes since the last release?
        uses: ssx-mcp/ssx@main
        with:
          args: diff --versioned --policy policy npm:@acme/notes mcp-surface.json
          summary: "true"
          sarif: ssx.sarif
        env:
          SSX_TRUST: ${{ vars.SSX_TRUST }} # the public half of SSX_KEY
      - if: ${{ !cancelled() && hashFiles('ssx.sarif') != '' }}
        uses: github/codeql-action/upload-sarif@v4
        with:
          sarif_file: ssx.sarif
