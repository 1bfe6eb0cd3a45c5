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
          files: ["**/finding/*", "**/internal/atomicfile/*", "**/internal/glob/*", "**/internal/lazy/*", "**/internal/parallel/*", "**/internal/pointer/*", "**/internal/syntaxhint/*", "**/internal/version/*", "!$test"]
          deny: &upwards
            - pkg: github.com/ssx-mcp/ssx
              desc: imports go downwards only; see docs/architecture.md
        canon:
          list-mode: lax
          files: ["**/canon/*", "!$test"]
          deny: *upwards
          allow:
            - github.com/ssx-mcp/ssx/internal/syntaxhint
        on-canon:
          list-mode: lax
          files: ["**/keys/*", "**/manifest/*", "**/internal/mcpclient/*", "**/internal/schema/*", "**/internal/safetext/*", "**/internal/longarray/*", "**/internal/splice/*", "**/internal/check/hidden/*", "!$test"]
          deny: *upwards
          allow:
            - github.com/ssx-mcp/ssx/canon
            - github.com/ssx-mcp/ssx/internal/glob
            - github.com/ssx-mcp/ssx/internal/lazy
            - github.com/ssx-mcp/ssx/internal/longarray
            - github.com/ssx-mcp/ssx/internal/parallel
            - github.com/ssx-mcp/ssx/internal/pointer
        files:
          list-mode: lax
          files: ["**/internal/document/*", "**/internal/policy/formats/*", "**/internal/home/*", "**/internal/trust/*", "!$test"]
          deny: *upwards
          allow:
            - github.com/ssx-mcp/ssx/canon
            - github.com/ssx-mcp/ssx/internal/atomicfile
            - github.com/ssx-mcp/ssx/internal/document
            - github.com/ssx-mcp/ssx/internal/home
            - github.com/ssx-mcp/ssx/internal/lazy
            - github.com/ssx-mcp/ssx/internal/pointer
            - github.com/ssx-mcp/ssx/internal/safetext
            - github.com/ssx-mcp/ssx/internal/syntaxhint
            - github.com/ssx-mcp/ssx/keys
        connections:
          list-mode: lax
          files: ["**/scan/*", "**/internal/mcpclient/oauth/*", "!$test"]
          deny: *upwards
          allow:
            - github.com/ssx-mcp/ssx/canon
            - github.com/ssx-mcp/ssx/internal/atomicfile
            - github.com/ssx-mcp/ssx/internal/document
            - github.com/ssx-mcp/ssx/internal/home
            - github.com/ssx-mcp/ssx/internal/mcpclient
            - github.com/ssx-mcp/ssx/internal/policy/formats
            - github.com/ssx-mcp/ssx/manifest
        signatures:
          list-mode: lax
          files: ["**/sign/*", "**/verify/*", "**/internal/signer/*", "!$test"]
          deny: *upwards
          allow:
            - github.com/ssx-mcp/ssx/internal/atomicfile
            - github.com/ssx-mcp/ssx/canon
            - github.com/ssx-mcp/ssx/finding
            - github.com/ssx-mcp/ssx/internal/home
            - github.com/ssx-mcp/ssx/internal/version
            - github.com/ssx-mcp/ssx/keys
            - github.com/ssx-mcp/ssx/manifest
            - github.com/ssx-mcp/ssx/sign
        diff:
          list-mode: lax
          files: ["**/diff/*", "!$test"]
          deny: *upwards
          allow:
            - github.com/ssx-mcp/ssx/canon
            - github.com/ssx-mcp/ssx/finding
            - github.com/ssx-mcp/ssx/internal/check/hidden
            - github.com/ssx-mcp/ssx/internal/check/suspect
            - github.com/ssx-mcp/ssx/internal/parallel
            - github.com/ssx-mcp/ssx/internal/pointer
            - github.com/ssx-mcp/ssx/internal/schema
            - github.com/ssx-mcp/ssx/manifest
        judges:
          list-mode: lax
          files: ["**/internal/check/*", "**/internal/policy/*", "**/internal/review/*", "**/internal/guard/enforce/*", "!$test"]
          deny: *upwards
          allow:
            - github.com/ssx-mcp/ssx/canon
            - github.com/ssx-mcp/ssx/diff
            - github.com/ssx-mcp/ssx/finding
            - github.com/ssx-mcp/ssx/internal/atomicfile
            - github.com/ssx-mcp/ssx/internal/check
            - github.com/ssx-mcp/ssx/internal/document
            - github.com/ssx-mcp/ssx/internal/glob
            - github.com/ssx-mcp/ssx/internal/lazy
            - github.com/ssx-mcp/ssx/internal/parallel
            - github.com/ssx-mcp/ssx/internal/pointer
            - github.com/ssx-mcp/ssx/internal/policy
            - github.com/ssx-mcp/ssx/internal/review
            - github.com/ssx-mcp/ssx/internal/safetext
            - github.com/ssx-mcp/ssx/internal/schema
            - github.com/ssx-mcp/ssx/internal/version
            - github.com/ssx-mcp/ssx/keys
            - github.com/ssx-mcp/ssx/manifest
            - github.com/ssx-mcp/ssx/verify
        gateway:
          list-mode: lax
          files: ["**/gateway/*", "!$test"]
          deny:
            - {pkg: github.com/ssx-mcp/ssx/scan, desc: the library has no transport}
            - {pkg: github.com/ssx-mcp/ssx/internal/mcpclient, desc: the library has no transport}
            - {pkg: github.com/ssx-mcp/ssx/internal/guard/proxy, desc: the library has no transport}
        publish:
          list-mode: lax
          files: ["**/internal/publish/*", "!$test"]
          deny: *upwards
          allow:
            - github.com/ssx-mcp/ssx/internal/attest
            - github.com/ssx-mcp/ssx/internal/policy
            - github.com/ssx-mcp/ssx/internal/review
            - github.com/ssx-mcp/ssx/internal/signer
            - github.com/ssx-mcp/ssx/manifest
            - github.com/ssx-mcp/ssx/verify
        report:
          list-mode: lax
          files: ["**/internal/report/*", "!$test"]
          deny: *upwards
          allow:
            - github.com/ssx-mcp/ssx/canon
            - github.com/ssx-mcp/ssx/finding
            - github.com/ssx-mcp/ssx/internal/document
            - github.com/ssx-mcp/ssx/internal/lazy
            - github.com/ssx-mcp/ssx/internal/parallel
            - github.com/ssx-mcp/ssx/internal/pointer
            - github.com/ssx-mcp/ssx/internal/review
            - github.com/ssx-mcp/ssx/internal/safetext
            - github.com/ssx-mcp/ssx/keys
            - github.com/ssx-mcp/ssx/manifest
        project-files:
          list-mode: lax
          files: ["**/internal/fleet/launch/*", "**/internal/fleet/clients/*", "**/internal/fleet/channel/*", "**/internal/fleet/config/*", "!$test"]
          deny: *upwards
          allow:
            - github.com/ssx-mcp/ssx/canon
            - github.com/ssx-mcp/ssx/finding
            - github.com/ssx-mcp/ssx/internal/atomicfile
            - github.com/ssx-mcp/ssx/internal/document
            - github.com/ssx-mcp/ssx/internal/fleet/channel
            - github.com/ssx-mcp/ssx/internal/fleet/clients
            - github.com/ssx-mcp/ssx/internal/fleet/launch
            - github.com/ssx-mcp/ssx/internal/lazy
            - github.com/ssx-mcp/ssx/internal/mcpclient$
            - github.com/ssx-mcp/ssx/internal/pointer
            - github.com/ssx-mcp/ssx/internal/safetext
            - github.com/ssx-mcp/ssx/internal/splice
            - github.com/ssx-mcp/ssx/internal/syntaxhint
            - github.com/ssx-mcp/ssx/manifest
        protect:
          list-mode: lax
          files: ["**/internal/fleet/protect/*", "!$test"]
          deny: *upwards
          allow:
            - github.com/ssx-mcp/ssx/finding
            - github.com/ssx-mcp/ssx/internal/atomicfile
            - github.com/ssx-mcp/ssx/internal/document
            - github.com/ssx-mcp/ssx/internal/fleet$
            - github.com/ssx-mcp/ssx/internal/fleet/clients
            - github.com/ssx-mcp/ssx/internal/fleet/config
            - github.com/ssx-mcp/ssx/internal/fleet/launch
            - github.com/ssx-mcp/ssx/internal/home
            - github.com/ssx-mcp/ssx/internal/lazy
            - github.com/ssx-mcp/ssx/internal/pointer
            - github.com/ssx-mcp/ssx/internal/safetext
            - github.com/ssx-mcp/ssx/internal/splice
            - github.com/ssx-mcp/ssx/verify
        status:
          list-mode: lax
          files: ["**/internal/fleet/status/*", "!$test"]
          deny: *upwards
          allow:
            - github.com/ssx-mcp/ssx/finding
            - github.com/ssx-mcp/ssx/internal/atomicfile
            - github.com/ssx-mcp/ssx/internal/fleet$
            - github.com/ssx-mcp/ssx/internal/fleet/config
            - github.com/ssx-mcp/ssx/internal/fleet/history
            - github.com/ssx-mcp/ssx/internal/report
            - github.com/ssx-mcp/ssx/internal/review
            - github.com/ssx-mcp/ssx/verify
        page:
          list-mode: lax
          files: ["**/internal/fleet/page/*", "!$test"]
          deny: *upwards
          allow:
            - github.com/ssx-mcp/ssx/internal/fleet/config
            - github.com/ssx-mcp/ssx/internal/fleet/status
            - github.com/ssx-mcp/ssx/internal/report
            - github.com/ssx-mcp/ssx/internal/review
            - github.com/ssx-mcp/ssx/internal/safetext
        proxy:
          list-mode: lax
          files: ["**/internal/guard/proxy/*", "!$test"]
          deny: *upwards
          allow:
            - github.com/ssx-mcp/ssx/canon
            - github.com/ssx-mcp/ssx/finding
            - github.com/ssx-mcp/ssx/internal/guard/enforce
            - github.com/ssx-mcp/ssx/internal/longarray
            - github.com/ssx-mcp/ssx/internal/mcpclient
            - github.com/ssx-mcp/ssx/internal/safetext
            - github.com/ssx-mcp/ssx/internal/schema
            - github.com/ssx-mcp/ssx/manifest
        fleet:
          list-mode: lax
          files: ["**/internal/fleet/**", "!$test"]
          deny:
            - {pkg: github.com/ssx-mcp/ssx/internal/guard, desc: imports go downwards only}
        below-cli:
          list-mode: lax
          files: ["**/internal/**", "!$test"]
          deny:
            - {pkg: github.com/ssx-mcp/ssx/internal/cli, desc: imports go downwards only}
        flags:
          list-mode: lax
          files: ["!**/internal/cli/*"]
          deny:
            - {pkg: github.com/urfave/cli, desc: only internal/cli knows flags}
        decisions:
          list-mode: lax
          files: ["**/internal/cli/*", "!$test"]
          deny:
            - {pkg: github.com/ssx-mcp/ssx/diff, desc: cli decides nothing and leaves this to the packages below}
            - {pkg: github.com/ssx-mcp/ssx/sign$, desc: cli decides nothing and leaves this to the packages below}
            - {pkg: github.com/ssx-mcp/ssx/internal/check, desc: cli decides nothing and leaves this to the packages below}
            - {pkg: github.com/ssx-mcp/ssx/internal/home, desc: cli decides nothing and leaves this to the packages below}
        test-helpers:
          list-mode: lax
          files: ["!$test", "!**/tools/**", "!**/internal/testkit/**"]
          deny:
            - {pkg: github.com/ssx-mcp/ssx/internal/testkit, desc: only tests and tools import it}
