version: "2"
linters:
  default: standard
  enable: [lll]
  settings:
    lll:
      line-length: 120
  exclusions:
    rules:
      # The help of a command's flag is a struct tag, which Go does not allow to be broken.
      - linters: [lll]
        path: ^cmd/
        source: '`.*help:".*`$'
formatters:
  enable: [gofmt]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
