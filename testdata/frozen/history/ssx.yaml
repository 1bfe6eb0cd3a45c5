trust: approvers
threshold: 2
servers:
  notes:
    command: [mock, server]
    cwd: ${SERVERS}
    publisher: {trust: publisher.pub, name: acme-notes, manifest: "${SERVERS}/release.json"}
    ignore:
      - {match: "search:/title", reason: holds a date, until: 2999-01-01}
  tickets:
    url: https://tickets.example/mcp
    tls: {ca: ca.pem, cert: client.pem, key: client.key}
    threshold: 1
    disabled: true
alerts:
  - webhook: ${HOOK}
