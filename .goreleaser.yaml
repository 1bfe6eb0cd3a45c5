version: 2
project_name: ssx
before:
  hooks:
    - bash tools/extras v{{ .Version }}
builds:
  - env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    # The tag leaves out a Markdown library that would run at every start.
    tags: [urfave_cli_no_docs]
    ldflags: ["-s -w -X github.com/ssx-mcp/ssx/internal/cli.releasedVersion=v{{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"
archives:
  - formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    files:
      - README.md
      - docs/*
      - examples/github/*
      - examples/systemd/*
      - examples/kubernetes/watch.yaml
      - {src: build/completions/*, dst: completions}
      - {src: build/man/*, dst: man}
      - {src: build/third-party-licences.txt, strip_parent: true}
checksum:
  name_template: checksums.txt
# Nothing is published: the archives are left in dist/.
release:
  disable: true
