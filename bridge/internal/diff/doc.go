// Package diff shows a Terraform plan as Pulumi's detailed diff.
//
// Set elements are matched by content, allowing for defaults and computed values. One that comes is shown at its
// position in the program, and one that goes at its position in the stored outputs. Where the two are the same, the
// CLI shows one element with its changed fields. SDKv2 plans a whole set of strings as unknown when one element is,
// and the diff still names only that element. A set is named whole when the provider plans an element that is not
// in the program, or when an upgrade has changed how its stored outputs nest. A map is named whole for a key that
// ends in a backslash, which no path can hold.
//
// The paths that force a replacement have a kind that ends in -replace. A provider's paths stop at a set, so every
// requested change in that set gets that kind. A change of secrecy alone is not in the diff, so replaceOnChanges
// does not act on it.
//
// testdata has what the CLI prints for typical changes, and `go test -update` rewrites it.
package diff
