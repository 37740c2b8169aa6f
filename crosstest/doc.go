// Package crosstest tests that a bridged provider behaves under Pulumi as it does under Terraform.
//
// Run takes a few configurations through both real CLIs, and fails where the provider is handed anything different.
// Replay does so for a recording of the provider's own acceptance tests. RunUpgrade checks that a new version of a
// provider replaces nothing that an old one made. docs/crosstest.md is the manual.
//
// # HCL in a written case
//
// Both sides do the work if the HCL has only resources and these:
//
//	unknown(v), sensitive(v)               unknown in the preview and v in the update; a secret
//	ignore_changes, create_before_destroy  the options ignoreChanges and deleteBeforeReplace
//	timeouts                               the option customTimeouts
//	references, depends_on, dynamic blocks, for expressions and templates
//	concat, format, join, jsondecode, jsonencode, keys, lower, merge, range, split, upper, values,
//	and the conversions such as tobool
//
// With anything else the case runs as under OneBackend. Terraform then validates every step that has no Fails
// before any case starts, and refuses a second provider. A module's source must be an absolute path. SavedPlan and
// a step's Pulumi are refused, what an SDKv2 provider's own functions see is not recorded, and the case shares no
// runs of the CLIs.
//
// # What is compared
//
// Terraform runs with -refresh=false, except in a refresh step. Calls are recorded at the provider protocol, below
// all of the bridge's conversion.
//
//   - Always: whether the run fails and why, the provider's settings, and the stored state as it is handed to an
//     upgrade.
//   - In a preview: the action, the order of a replacement and the top-level attributes that force it, the
//     validated configuration, every import and read, and the previewed outputs. Terraform's plans are compared
//     with those of the engine's Diff, or of its Create for a new resource.
//   - In an apply: every apply, the last plan before it, and the outputs.
//   - In the second preview: the action and the plans, which hold the resulting state, private data and identity.
//   - In a refresh: every read, and the outputs. Pulumi must report drift, and no change where Terraform finds none
//     or only a null that became empty.
//   - In an invoke: the validated configuration, the call, the result, and that an ephemeral resource is closed.
//   - In any outputs: that they are secret where the provider's own schema says Sensitive, where the program's
//     input is secret, and where they were before a refresh.
//
// When both sides fail, each of Pulumi's errors must give a reason that Terraform gives. That is the provider's
// message word for word, apart from attribute names and masked secrets, or the bridge's wording of one of
// Terraform's own checks. A text in Fails that both errors hold is enough, which helps where messages have a
// request's ID. A panic of the bridge's never passes.
//
// # Recorded commands
//
//	plan                                    preview, with --refresh if Terraform read the objects
//	apply                                   up, after a preview unless the plan was saved
//	destroy, refresh, import                the command of the same name
//	data sources, ephemerals, functions     invokes
//	import and moved blocks                 the import option and an alias
//	a taint, -replace, replace_triggered_by a taint
//	a reference, also through a module      a dependency on every instance of the block
//
// After each step the two states must hold the same objects. An object that Terraform had before the run, or that a
// difference has left Pulumi without, is imported as it is stored, so later steps are still compared. An identity's
// upgrade is compared by its result, and an ephemeral resource is never renewed. The real CLI is the one that
// --terraform or TF_ACC_TERRAFORM_PATH names, or else the one on PATH, whatever its version.
//
// In a Replay, no name is generated and replacements keep Terraform's order. The package's provider gives the
// schema, and is asked only for a validation, an upgrade or a plan that the recording lacks.
package crosstest
