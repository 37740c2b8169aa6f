// Package functions has pulumi-terraform-bridge read the provider functions in our mapping.
package functions
