// Command bench measures planbridge beside other ways to run a provider, and prints Markdown tables. Run it in its
// own folder, on Linux. docs/results.md has its results. The first run builds pulumi-terraform-bridge, which takes
// minutes, and executables stay in .cache/bench. The aws row sets up the AWS provider, of 1.3 GB, and gives it
// dummy keys and a loopback endpoint.
//
// # Sides
//
// Every side serves the same provider source, internal/fixture/workload, as a process of its own over gRPC.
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
// # Method
//
//   - Times are the process's CPU time, user and system, for one resource. The sides take turns, a different one
//     first in each round. A figure is the median, ± half the distance between the quartiles. The cold build and
//     the AWS row take one sample.
//   - Rows through the CLI count every process. Their memory, and the plugin's share of the CPU, are sampled every
//     50 ms. For AWS, memory is the sum of the processes' peaks.
//   - Every answer is checked: outputs hold the inputs, an unchanged resource has no diff, an update is no
//     replacement, and a name is free again after its delete.
//   - An update changes one value, at the deepest level. The nested resource has three elements in each set, 120
//     blocks in all. Each of the 1,500 types has about 30 fields. The OpenStack resource is a Keystone project on a
//     loopback mock.
//   - Executables are built with -ldflags='-s -w', and neither OpenStack plugin embeds the upstream's docs.
//
// The row of the 10 MB string is the least steady. CI runs planbridge's own sides at a small size, and checks their
// answers, not their times.
package main
