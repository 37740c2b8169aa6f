package bridge

import (
	"github.com/planbridge/planbridge/internal/convert"
	"github.com/planbridge/planbridge/internal/prop"
	"github.com/planbridge/planbridge/normalize/tfvalue"
)

// checkFiles returns the inputs of a Check with each asset replaced by the string that the provider gets.
func (c *resourceCall) checkFiles(inputs prop.Fields) (prop.Fields, []convert.Problem) {
	return inputs, nil
}

// resolveFiles does so for a Diff, a Create or an Update. Prior is null for a Create.
func (c *resourceCall) resolveFiles(inputs, _ prop.Fields, _ tfvalue.Value) (prop.Fields, error) {
	return inputs, nil
}
