// Package clitest is pulumicli for tests: any error fails the test.
//
//	stack := clitest.New(t)
//	stack.Install("files", "1.0.0", clitest.Build(t, "./pulumi-resource-files"))
//	stack.KeepSecret("open-sesame") // fails the test if any command shows or stores it
//	result := stack.Up(`resources: {token: {type: "files:Secret", properties: {path: token, content: open-sesame}}}`)
//	stack.WantChanges(result, map[string]string{"token": "create"})
//
// Each run of the CLI is costly, so put many resources in one.
//
//   - Attach serves a provider from the test's own process, with a new server for each provider instance.
//   - Each stack has its own Pulumi home and file backend. PULUMI_*, TF_*, VAULT_* and PG* are not inherited, so
//     put those that you want in Env.
//   - HTTPS_PROXY and HTTP_PROXY point at a loopback listener that refuses everything.
//   - That listener also keeps the key for secrets, which saves deriving one from a passphrase in every command.
//     Set config with `pulumi config` or --config, since writing over Pulumi.test.yaml brings the passphrase back.
//   - The CLI runs with GOGC=400, and plugins inherit that. Add an empty GOGC= to Env when you measure one.
package clitest
