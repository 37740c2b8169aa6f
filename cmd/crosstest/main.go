// Command crosstest makes a cross-test of any command that uses Terraform, such as a provider's acceptance tests:
//
//	TF_ACC=1 crosstest run -- go test ./...
//
// docs/crosstest.md is the manual.
package main

import "github.com/planbridge/planbridge/crosstest"

func main() { crosstest.Main() }
