version: "2"
formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/ssx-mcp/ssx]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
linters:
  enable: [bodyclose, depguard, errorlint, gocritic, misspell, nilerr, nolintlint, revive, unconvert, unparam]
  exclusions:
    presets: [std-error-handling]
  settings:
    # The import direction of docs/architecture.md. In each rule the whole module is
    # denied, and the more specific entries under allow win.
    depguard:
      rules:
        leaves:
          list-mode: lax
          files: ["**/internal/memory/*", "**/internal/syntaxhint/*", "**/internal/jsonobject/*", "**/finding/*", "**/internal/glob/*", "**/internal/pointer/*", "**/internal/atomicfile/*", "**/internal/parallel/*", "**/internal/lazy/*", "!$test"]
          deny: &upwards
            - pkg: github.com/ssx-mcp/ssx
              desc: imports go downwards only; see docs/architecture.md
        canon:
          list-mode: lax
          files: ["**/canon/*", "!$test"]
          deny: *upwards
          allow:
            - github.com/ssx-mcp/ssx/internal/memory
            - github.com/ssx-mcp/ssx/internal/parallel
            - github.com/ssx-mcp/ssx/internal/syntaxhint
        on-canon:
          list-mode: lax
          files: ["**/keys/*", "**/manifest/*", "**/internal/mcpclient/*", "**/internal/schema/*", "**/internal/safetext/*", "**/internal/check/hidden/*", "!$test"]
          deny: *upwards
          allow:
            - github.com/ssx-mcp/ssx/canon
            - github.com/ssx-mcp/ssx/internal/glob
            - github.com/ssx-mcp/ssx/internal/lazy
            - github.com/ssx-mcp/ssx/internal/parallel
            - github.com/ssx-mcp/ssx/internal/pointer
        files:
          list-mode: lax
          files: ["**/internal/document/*", "**/internal/policy/formats/*", "!$test"]
          deny: *upwards
          allow:
            - github.com/ssx-mcp/ssx/canon
            - github.com/ssx-mcp/ssx/internal/document
            - github.com/ssx-mcp/ssx/internal/lazy
            - github.com/ssx-mcp/ssx/internal/safetext
            - github.com/ssx-mcp/ssx/internal/syntaxhint
            - github.com/ssx-mcp/ssx/internal/pointer
        scan:
          list-mode: lax
          files: ["**/scan/*", "!$test"]
          deny: *upwards
          allow:
            - github.com/ssx-mcp/ssx/canon
            - github.com/ssx-mcp/ssx/internal/document
            - github.com/ssx-mcp/ssx/internal/policy/formats
            - github.com/ssx-mcp/ssx/internal/mcpclient
            - github.com/ssx-mcp/ssx/manifest
        signatures:
          list-mode: lax
          files: ["**/sign/*", "**/verify/*", "!$test"]
          deny: *upwards
          allow:
            - github.com/ssx-mcp/ssx/canon
            - github.com/ssx-mcp/ssx/finding
            - github.com/ssx-mcp/ssx/internal/parallel
            - github.com/ssx-mcp/ssx/keys
            - github.com/ssx-mcp/ssx/manifest
        diff:
          list-mode: lax
          files: ["**/diff/*", "!$test"]
          deny: *upwards
          allow:
            - github.com/ssx-mcp/ssx/canon
            - github.com/ssx-mcp/ssx/finding
            - github.com/ssx-mcp/ssx/internal/check/hidden
            - github.com/ssx-mcp/ssx/internal/jsonobject
            - github.com/ssx-mcp/ssx/internal/parallel
            - github.com/ssx-mcp/ssx/internal/pointer
            - github.com/ssx-mcp/ssx/internal/schema
            - github.com/ssx-mcp/ssx/manifest
        offline:
          list-mode: lax
          files: ["**/internal/report/*", "**/internal/home/*", "**/internal/check/*", "**/internal/policy/*", "**/internal/fleet/config/*", "**/internal/mcpclient/oauth/*", "**/internal/review/*", "!$test"]
          deny:
            - {pkg: github.com/ssx-mcp/ssx/scan, desc: this package reaches no server}
            - {pkg: github.com/ssx-mcp/ssx/internal/mcpclient, desc: this package reaches no server}
            - {pkg: github.com/ssx-mcp/ssx/internal/cli, desc: imports go downwards only}
        below-review:
          list-mode: lax
          files: ["**/internal/report/*", "**/internal/home/*", "**/internal/check/*", "**/internal/policy/*", "**/internal/fleet/config/*", "**/internal/mcpclient/oauth/*", "!$test"]
          deny:
            - {pkg: github.com/ssx-mcp/ssx/internal/review, desc: imports go downwards only}
        below-watch:
          list-mode: lax
          files: ["**/internal/*/*", "!**/internal/cli/*", "!**/internal/fleet/watch/*", "!$test"]
          deny:
            - {pkg: github.com/ssx-mcp/ssx/internal/fleet/alert, desc: imports go downwards only}
            - {pkg: github.com/ssx-mcp/ssx/internal/fleet/watch, desc: imports go downwards only}
            - {pkg: github.com/ssx-mcp/ssx/internal/guard/proxy, desc: imports go downwards only}
        test-helpers:
          list-mode: lax
          files: ["!$test", "!**/tools/**"]
          deny:
            - {pkg: github.com/ssx-mcp/ssx/internal/testkit/fixture, desc: only tests and tools import it}
            - {pkg: github.com/ssx-mcp/ssx/internal/testkit/mock, desc: only tests and tools import it}
