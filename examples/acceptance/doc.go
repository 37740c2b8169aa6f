// Package acceptance holds ordinary acceptance tests of two Terraform providers. They know nothing of Pulumi,
// and this makes cross-tests of them:
//
//	TF_ACC=1 crosstest run -- go test ./...
package acceptance
