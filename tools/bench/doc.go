// Command bench measures planbridge beside other ways to run a provider, and prints Markdown tables. Run it in its
// own folder, on Linux. docs/results.md has its results. The first run builds pulumi-terraform-bridge, which takes
// minutes, and executables stay in .cache/bench. The AWS rows set up the AWS provider, of 1.3 GB, and give it
// dummy keys and a loopback endpoint.
//
// # Sides
//
// These four serve the same provider source, internal/fixture/workload, as a process of its own over gRPC.
//
//   - planbridge is bridge.Main on sdkv2.New.
//   - pulumi-terraform-bridge runs on its fork of the SDK, with its schema and its trimmed runtime metadata
//     generated ahead of time and embedded. For AWS it is its dynamic package.
//   - The floor, or "SDK alone", decodes the request, makes Terraform's calls to the SDK with recorded arguments,
//     and returns a recorded answer. It has planbridge's gRPC and collector settings, and drops the provider's log.
//     Terraform's calls are validate for Check; upgrade and plan for Diff; plan and apply for Create; upgrade, plan
//     and apply for Update; and upgrade and apply for Delete. A recording with any other is refused.
//   - "own" is planbridge over an SDK that answers from a recording: gRPC and our own work, without the SDK's.
//
// The terraform and import rows run unmodified provider executables. There planbridge is the no-code plugin, and:
//
//   - Terraform is its CLI after `terraform init` from a mirror, with local state. So it has a lock file, and checks
//     the executable's hash in each command.
//   - "before" is the no-code plugin of the commit that -before names.
//   - The move of Terraform's state starts with empty caches and adds the package. There "the plugin" is the converter
//     and every plugin that it or the engine starts.
//   - The floor of an import is the provider's importer and read, with no search for inputs.
//
// # Method
//
//   - Times are the process's CPU time, user and system, for one resource. The sides take turns, a different one
//     first in each round. A figure is the median, ± half the distance between the quartiles. Costly rows take
//     three samples. The cold build, the aws row, an up and the import of the rule group take one.
//   - Rows through a CLI count every process. Their memory, and each process's share of the CPU, are sampled every
//     20 ms, so the shares add up to a little less than the whole. In the aws row, memory is the sum of the
//     processes' peaks. Beside Terraform, which starts a provider several times in turn, it is the most that all
//     processes held at one time.
//   - An import is sent straight to the plugin, so it counts the plugin and the provider. Its inputs must plan no
//     change, and be those that "before" finds. Terraform's is `terraform plan -generate-config-out`. The rule group
//     is read from a loopback mock, and the 500 fields are those of plugins/fields.
//   - Every answer is checked: outputs hold the inputs, an unchanged resource has no diff, an update is no
//     replacement, and a name is free again after its delete.
//   - An update changes one value, at the deepest level. The nested resource has three elements in each set, 120
//     blocks in all. Each of the 1,500 types has about 30 fields. The OpenStack resource is a Keystone project on a
//     loopback mock.
//   - Executables are built with -ldflags='-s -w', and neither OpenStack plugin embeds the upstream's docs.
//
// The row of the 10 MB string is the least steady. CI runs planbridge's own sides and Terraform at a small size, and
// checks their answers, not their times.
package main
