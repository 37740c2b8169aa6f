// Package binary runs an unmodified Terraform provider executable, on protocol 5 or 6.
//
// The process runs with mutual TLS, as under Terraform, and inherits the environment. If it dies, the calls in
// flight and all later ones fail with its exit status and its last output.
//
// A cancelled call is waited for, so that a new object's ID is recorded. The protocol can only stop all calls at
// once, so one cancelled call stops the provider only when no other call wants to go on.
//
// The process has a process group of its own, so a Ctrl-C in the terminal does not reach it. It ends with the
// bridge, also when the bridge is killed. Only Linux is tested.
//
//   - On Linux that takes the parent-death signal, and a /bin/sh that kills the group when its pipe from the bridge
//     closes. With no /bin/sh, the provider's own children are left.
//   - Other Unix systems have only that shell, and Windows has a job object. Both miss a kill in the instant after
//     the provider starts.
//
// # The schema cache
//
// A schema of 256 KiB or more is kept in planbridge/schemas-1 under os.UserCacheDir. Later runs read it from there,
// decode only the types that they use, and start the process when a call needs it. A provider that does not declare
// the schema call optional still gets that call.
//
// An entry is found by the executable's path, size, times, file identity and first 64 KiB, which hold a Go
// program's build ID. The names, never the values, of the environment variables that are set count too, except
// PULUMI_*, since SDKv2 reports a required field as optional when a variable supplies its default. Scripts are not
// cached. A damaged or unwritable cache is ignored, an entry that has not been read for 30 days is removed, and the
// folder is safe to delete.
package binary
