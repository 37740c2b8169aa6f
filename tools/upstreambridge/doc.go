// Package upstreambridge holds the tests and benchmarks that compare planbridge with pulumi-terraform-bridge.
package upstreambridge
