#!/bin/sh
# Sets up the tools that the tests need, then tests every module.
# Arguments go to "go test".
set -eu
cd "$(dirname "$0")"

# Tests build Pulumi from the Go modules that tools/ pins, and fetch no release of it.
export PLANBRIDGE_DOWNLOAD_PULUMI="${PLANBRIDGE_DOWNLOAD_PULUMI:-false}"

# A bridge that runs inside a test would otherwise look for its records in the user's Pulumi home.
export PULUMI_HOME="$PWD/.cache/pulumi-home"

echo "Finding the tools. The first run may build some, which takes minutes."
go run ./internal/dev/toolchain/setup

# Go cannot tell when a plugin that a test builds has changed, hence -count=1.
# .ci/run has go vet as a check of its own.
exec tools/each-module go test -count=1 -vet=off -timeout=30m "$@" ./...
