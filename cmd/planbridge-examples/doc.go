// Command planbridge-examples converts the examples in a Terraform provider's docs to Pulumi's languages. A provider's
// docs command runs it, and gives it a request on standard input.
//
// It is a module of its own, as it links Pulumi's program generators. It requires no other part of planbridge, so that
// go install takes it.
//
// It rewrites each block of HCL for those generators, and keeps an example only if it binds against the package's
// schema.
//
//   - A variable, or a value from a resource that the example does not declare, comes from the stack's
//     configuration.
//   - A provider block becomes `pulumi config set` commands, with --secret for a setting that is or holds a secret.
//     With an alias or a value that is no constant, it becomes a Provider resource.
//   - count, for_each, dynamic, depends_on, lifecycle and timeouts become loops and resource options.
//   - These functions become the language's own: file, filebase64, filebase64sha256, sha1, base64encode,
//     base64decode, jsonencode, join, split, length, lookup, element, one, min, max, sensitive, nonsensitive,
//     tostring, tolist, toset, tomap, a plain format, and the provider's functions.
//
// An example is converted in part if it has a module or another provider's resource, or skips a required argument.
// The program then takes what it needs from configuration. It is also in part if it has an option that Pulumi
// lacks, or if a generator fails on it: YAML has no loops or conditions, and Java's generator no loops.
//
// An example is left out, with the text that only introduces it, if it calls any other function, has a provisioner,
// or is wrong for the upstream's own schema.
package main
