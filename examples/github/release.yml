# For a publisher: signs each release, and publishes the manifest inside the npm package.
# The jobs that run the package's code have no key, and the job that has the key runs none of it.
name: Publish with a signed MCP surface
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
          args: scan --policy policy --package @acme/notes --expires 365d -o unsigned.json -- node server.js
      - uses: actions/upload-artifact@v4
        with:
          name: unsigned
          path: unsigned.json
  sign:
    needs: scan
    runs-on: ubuntu-latest
    environment: release # holds SSX_KEY
    steps:
      - uses: actions/download-artifact@v5
        with:
          name: unsigned
      - id: tag
        run: echo "version=${GITHUB_REF_NAME#v}" >>"$GITHUB_OUTPUT"
      # The server could have written that file, so say what it must hold.
      - uses: ssx-mcp/ssx@main
        with:
          args: >-
            sign --server-name acme-notes --package @acme/notes --server-version ${{ steps.tag.outputs.version }}
            -o ssx-manifest.json unsigned.json
        env:
          SSX_KEY: ${{ secrets.SSX_KEY }}
      - uses: actions/upload-artifact@v4
        with:
          name: signed
          path: ssx-manifest.json
  publish:
    needs: sign
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          registry-url: https://registry.npmjs.org
      - run: npm ci
      - uses: actions/download-artifact@v5
        with:
          name: signed
      - run: npm publish # package.json lists ssx-manifest.json under files
        env:
          NODE_AUTH_TOKEN: ${{ secrets.NPM_TOKEN }}
