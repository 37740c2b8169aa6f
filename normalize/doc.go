// Package normalize has Terraform's values, and its rules about them.
//
// Each rule is a pure function that gives what Terraform itself computes between two calls to a provider:
//
//	Config, Blocks     the configuration as the provider gets it, with empty block collections
//	IgnoreInConfig     that configuration under ignore_changes
//	ProposedNew        the state that is proposed to the provider's plan
//	IgnoreInPlan       an SDKv2 provider's plan under ignore_changes
//	WithoutWriteOnly   a plan or a state as it is kept
//	WithoutRemoved     stored state as it is handed to an upgrade
//
// Package prc applies them in that order. No rule panics: a value that cannot have its schema's type comes
// back as it is, and Config says why. The hooks in override.Resource work on the same values.
package normalize
