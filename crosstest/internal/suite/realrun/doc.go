// Command realrun cross-tests an unmodified provider executable against its service on loopback, and prints each
// resource's actions. It fails if Pulumi did anything that Terraform did not, or left a secret readable.
//
//	go run ./crosstest/internal/suite/realrun [-differences FOLDER | -move] vault|kubernetes|aws
//
// It needs no account, and sets up what is missing. The AWS provider is a download of 1.3 GB. The run has dummy
// credentials and an empty home folder, and requests for other hosts go to a proxy that refuses them. The servers
// end with the run, also when it is killed. CI takes some of the Vault and Kubernetes resources through the same
// steps.
//
// Terraform and Pulumi each get a server of their own, and the resources in NAME/resources.tf. The steps are:
//
//   - Create what must exist before the rest can be planned, and then the rest.
//   - Change most of them in place: ROUND in the file goes from 1 to 2.
//   - Change some objects and delete one behind both tools' backs, refresh, and repair that drift.
//   - Replace some: EDITION goes from 1 to 2.
//   - Destroy them all, create another set, import that into an empty state, and destroy it.
//
// The second set leaves out the types that have no importer, and the resources that refer to those. Three of
// Vault's importers cannot read a field that forces a replacement, so the program ignores those fields. Values that
// a server generates, such as IDs and certificates, are not compared. In the output, "then" marks a second plan
// that is not empty, under Terraform too.
//
// With -move, Terraform alone creates the resources, and its state is moved to Pulumi and back: once with the
// configuration at hand, and once without. The preview and the plan must be empty, and the state the same. CI does the
// first for all of Vault's.
package main
