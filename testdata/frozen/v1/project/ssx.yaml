trust: ../key.pub
manifests: manifests
import: [client.json]
servers:
  notes:
    command: [mock, server]
    cwd: ${SERVERS}
    env: {TOKEN: "${TOKEN:-none}", NODE_OPTIONS: --no-warnings}
    timeout: 2m
    ignore: ["*:/title"]
    fail_on: [any]
alerts:
  - webhook: ${HOOK}
