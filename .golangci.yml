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
      # Clones share the linter's cache, and a cached finding has the path of the clone that found it. So no
      # rule may depend on where a clone is, and there are no nolint comments, which are read from that path.

      # These warnings are for providers. Terraform's side must still read or wrap what they set.
      - linters: [staticcheck]
        text: (UnsafeToUseLegacyTypeSystem|ConfigureFunc|ParseJSONType|plugin\.Handshake) is deprecated|ReadContext or|(Create|Update|Delete)Context or
      # A socket's path has about 100 bytes, and t.TempDir holds the test's name.
      - linters: [usetesting]
        text: in shortTempDir
      # The SDK sets the signatures of a provider's functions.
      - linters: [unparam]
        path: _test\.go$
        text: is always nil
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
