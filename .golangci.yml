version: "2"

run:
  timeout: 10m
  # Several checkouts may be linted at once.
  allow-parallel-runners: true

linters:
  default: standard # errcheck, ineffassign, staticcheck, unused
  disable:
    - govet # `make lint` runs go vet itself.
  enable:
    - asasalint
    - bidichk
    - bodyclose
    - copyloopvar
    - depguard
    - durationcheck
    - errname
    - errorlint
    - exptostd
    - gocheckcompilerdirectives
    - gocognit
    - gocritic
    - intrange
    - makezero
    - mirror
    - modernize
    - nilerr
    - nilnesserr
    - nolintlint
    - nosprintfhostport
    - reassign
    - revive
    - unconvert
    - usestdlibvars
    - wastedassign
  settings:
    depguard:
      rules:
        one-driver:
          files: ["!**/internal/store/neo/**", "!**/graphtest/**", "!**/bench/**", "!$test"]
          deny:
            - pkg: github.com/neo4j/neo4j-go-driver
              desc: only internal/store/neo talks to Neo4j
        pure-learning:
          files: ["**/learn/**", "!$test"]
          deny:
            - pkg: guildgraph/internal/store
              desc: learn takes a history and touches no database
            - pkg: guildgraph/graphsync
              desc: learn takes a history and touches no database
    errcheck:
      exclude-functions:
        - fmt.Fprint
        - fmt.Fprintf
        - fmt.Fprintln
    gocognit:
      min-complexity: 30
    nolintlint:
      require-explanation: true
      require-specific: true
  exclusions:
    presets:
      - std-error-handling

formatters:
  enable:
    - gofmt

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
