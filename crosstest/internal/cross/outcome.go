package cross

import (
	"cmp"
	"slices"
	"strings"

	"github.com/planbridge/planbridge/crosstest/internal/trace"
)

const noError = "(no error)"

// sameOutcome reports whether two runs both succeed, or both fail for the same reason.
func (c *comparison) sameOutcome(where string, tf, pu *trace.Phase) bool {
	c.address = ""
	switch theirs, ours := tf.Error(), pu.Error(); {
	case theirs == "" && ours == "":
		return true
	case theirs == "" || ours == "":
		return c.texts(where+": error", cmp.Or(theirs, noError), cmp.Or(ours, noError))
	}
	ours := c.pulumiFailure(pu)
	// The author vouches for a text, also where the rest varies, as the ID of a request does.
	if c.fails != "" && strings.Contains(tf.Error(), c.fails) {
		ours.errors = slices.DeleteFunc(ours.errors, c.holdsExpected)
	}
	if unexplained := ours.unexplainedBy(c.terraformLens.texts(tf.Errors)); unexplained != "" {
		c.add(where+": the reason for failing", "", tf.Error(), unexplained)
		return false
	}
	return true
}

func (c *comparison) pulumiFailure(pu *trace.Phase) failure {
	return failure{c.pulumiLens.texts(pu.Errors), pu.Names}
}

func (c *comparison) holdsExpected(ours string) bool {
	return strings.Contains(ours, c.fails) && !strings.Contains(ours, bridgePanic)
}

// failsAsExpected reports whether an error of Terraform's holds the step's text, and Pulumi gives that reason too.
func (c *comparison) failsAsExpected(tf, pu *trace.Phase) bool {
	if !strings.Contains(tf.Error(), c.fails) || pu == nil {
		return false
	}
	return c.holdsExpected(pu.Error()) || slices.ContainsFunc(tf.Errors, func(theirs string) bool {
		return strings.Contains(theirs, c.fails) && c.pulumiFailure(pu).tells(c.terraformLens.texts([]string{theirs})[0])
	})
}
