package shape

import "github.com/planbridge/planbridge/internal/tf/tfschema"

// actionResult is the answer of every action, though in Terraform it has none. SDKs make the form of a function that
// takes outputs and dependsOn only if it returns something. The engine refuses an unknown there, so it is a value that
// a preview can give too.
var actionResult = tfschema.NewObject(&tfschema.Node{
	Name: "action", Kind: tfschema.String, Computed: true,
	Description: "The action's Terraform name. What uses this value waits until the action has run.",
})
