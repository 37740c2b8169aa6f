version: "2"

run:
  allow-parallel-runners: true

linters:
  default: standard # errcheck, govet, ineffassign, staticcheck, unused
  enable:
    - bodyclose
    - copyloopvar
    - durationcheck
    - errorlint
    - intrange
    - makezero
    - misspell
    - modernize
    - nilerr
    - nilnesserr
    - nolintlint
    - reassign
    - revive
    - unconvert
    - unparam
    - usestdlibvars
    - usetesting
    - wastedassign
  settings:
    errcheck:
      exclude-functions:
        - os.RemoveAll # of temporary folders
    nolintlint:
      allow-unused: true # which directives count as used varies with the cache
      require-explanation: true
      require-specific: true
    revive:
      rules:
        - name: context-as-argument
          arguments: [{allowTypesBefore: "*testing.T,testing.TB"}]
        - name: error-naming
        - name: error-return
        - name: exported
        - name: indent-error-flow
        - name: package-comments
        - name: receiver-naming
        - name: superfluous-else
        - name: unreachable-code
        - name: unused-parameter
        - name: var-naming
  exclusions:
    presets:
      - std-error-handling # unchecked Close and Print
    rules:
      # The warning is for providers that set the flag. Terraform's side must read it.
      - linters: [staticcheck]
        text: "UnsafeToUseLegacyTypeSystem is deprecated"
        path: ^prc/
      # A method that implements an interface is documented there.
      - linters: [revive]
        text: "exported method"
        path: (^|/)internal/

formatters:
  enable:
    - gofmt
    - goimports
  settings:
    goimports:
      local-prefixes:
        - github.com/planbridge/planbridge

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
