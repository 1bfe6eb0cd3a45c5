# The server runs in a job that has no key, and the key is in a job that runs no server.
name: Sign the MCP surface
on:
  release:
    types: [published]
permissions:
  contents: read
jobs:
  scan:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: npm ci
      - uses: ssx-mcp/ssx@main # or wherever your copy of ssx is
        with:
          args: scan --expires 365d -o unsigned.json -- node server.js
      - uses: actions/upload-artifact@v4
        with:
          name: unsigned
          path: unsigned.json
  sign:
    needs: scan
    runs-on: ubuntu-latest
    environment: release
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          name: unsigned
      - uses: ssx-mcp/ssx@main
        with:
          args: sign -o server.json unsigned.json
        env:
          SSX_KEY: ${{ secrets.SSX_KEY }}
      - run: gh release upload "$TAG" server.json --repo "$GITHUB_REPOSITORY"
        env:
          GH_TOKEN: ${{ github.token }}
          TAG: ${{ github.event.release.tag_name }}
