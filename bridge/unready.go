package bridge

import (
	"fmt"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"github.com/planbridge/planbridge/bridge/internal/convert"
	"github.com/planbridge/planbridge/internal/pulumi/prop"
	"github.com/planbridge/planbridge/internal/pulumi/shape"
	"github.com/planbridge/planbridge/internal/tf/diag"
	"github.com/planbridge/planbridge/internal/tf/tfschema"
	"github.com/planbridge/planbridge/prc"
)

// ownReasonToReplace says why an object is replaced whatever its inputs are, or returns "".
func (c *resourceCall) ownReasonToReplace(req *pulumirpc.DiffRequest, prior prc.Object) (string, error) {
	if prior.Tainted {
		return "its create failed", nil
	}
	if reason := c.wentWithParent(req.GetId(), prior); reason != "" {
		return reason, nil
	}
	check := c.shape.Override.ReplaceUnready
	if check == nil {
		return "", nil
	}
	if asked, _ := replacesUnready(req.GetNews().GetFields()); !asked {
		return "", nil
	}
	reason, err := check(prior.Value)
	if err != nil {
		return "", fmt.Errorf("checking whether the object is ready: %w", diag.Foreign(err))
	}
	if reason == "" {
		return "", nil
	}
	return "it is not ready: " + c.redactor.Redact(reason), nil
}

var replaceUnreadyShape = shape.Of(&tfschema.Node{Kind: tfschema.Bool})

// replacesUnready reads the replaceUnready input. An unknown one may turn out true, and a preview must
// not show less than the update does.
func replacesUnready(inputs prop.Fields) (bool, []convert.Problem) {
	asked, problems := convert.Inputs(replaceUnreadyShape, inputs[shape.ReplaceUnreadyInput])
	for i := range problems {
		problems[i].Path = prop.Path{{Key: shape.ReplaceUnreadyInput}}
	}
	return asked.True() || asked.IsUnknown(), problems
}
