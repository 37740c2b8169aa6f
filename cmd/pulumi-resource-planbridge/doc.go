// Command pulumi-resource-planbridge is the no-code plugin: it serves any Terraform provider's executable as a
// Pulumi package. docs/no-code.md is the manual.
//
// # Saved parameters
//
// Pulumi.yaml holds only the user's arguments. The generated SDK and the stack hold the parameters that those came
// to: the package's name, the patterns, the provider's address and version, the executable's BLAKE3 checksum and
// platform, the hashes from Terraform's lock file, the path if one was given, and those names of the lock that are
// not the defaults. A path inside the project is saved relative to it. The keys "overrides", with the project's file as
// JSON, and "takeover" are there only if they are used, as an earlier plugin refuses a key that it does not know. A
// provider that was added while it ran has the checksum "running:PID".
//
// Where the engine's version of a provider does not name its release, the provider's settings in the stack have a null
// under the key "__release:RELEASE". With overrides or --takeover, they have another under "__overrides:DIGEST".
//
// A file's address and version are read from Terraform's folder layout, HOST/NAMESPACE/NAME/VERSION/PLATFORM, or
// from a release's name, terraform-provider-NAME_v1.2.0. The defaults are hashicorp/NAME and 0.0.0.
//
// # The project's lock
//
// A lock that is empty or damaged is refused. With no lock, the names are those of the release that the project
// has: the one in sdks/NAME, or else the one in Pulumi.yaml. The plugin runs that executable to learn them. If it
// cannot, another version needs PLANBRIDGE_ACCEPT, and the same version gets a warning. That variable takes several
// packages, with commas between them.
//
// Types that --include or --exclude take out get a warning, and leave the lock. A field that an environment
// variable can supply shows as "now required" if that variable was set when the lock was written, and is not now.
//
// Commands that only look at a package, such as `package get-schema`, `package gen-sdk` and `pulumi do`, use the
// project's names, warn of what breaks, and write nothing. Outside a project, only `package add` writes a lock,
// beside sdks. Pulumi does not tell a plugin which command runs, so the plugin reads its parent's command line. On
// Windows it cannot, and every command in a project counts as `pulumi install`.
//
// # Fetching
//
// The CLI's init runs in a temporary folder with links to the folders in and above the project, so that relative paths
// in its settings start in the project. Of TF_CLI_ARGS and TF_CLI_ARGS_init it gets only -plugin-dir.
//
// # Caches
//
// In the folder planbridge of the user's cache directory, providers-1 has fetched providers and schemas-1 large
// schemas. With checksums-1, an executable is read again only when its size, times or file identity change. A
// damaged entry is made again. Whenever one of these folders gets a new entry, it loses those that no run has used for
// 30 days. A run holds a shared lock on its provider's FOLDER.use.lock, and such a provider stays.
package main
