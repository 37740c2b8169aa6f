package bridge

import (
	"maps"
	"os"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/planbridge/planbridge/internal/convert"
	"github.com/planbridge/planbridge/internal/explain"
	"github.com/planbridge/planbridge/internal/limit"
	"github.com/planbridge/planbridge/internal/prop"
	"github.com/planbridge/planbridge/internal/secrecy"
	"github.com/planbridge/planbridge/internal/shape"
	"github.com/planbridge/planbridge/internal/tfrules"
	"github.com/planbridge/planbridge/internal/tfvalue"
)

// reading is convert.Inputs or convert.StoredInputs.
type reading func(*shape.Node, *structpb.Value) (tfvalue.Value, []convert.Problem)

// readInputs makes the call's configuration, as Terraform would have decoded it.
func (c *call) readInputs(read reading, inputs prop.Fields) []convert.Problem {
	inputs, excesses := limit.Inputs(inputs)
	c.inputs = prop.Object(inputs)
	config, problems := read(c.root, c.inputs)
	c.config = tfrules.Blocks(c.root.Schema, config)
	c.learn(c.config)
	return append(excesses, problems...)
}

// readInputs also takes out what is the bridge's own, and runs the author's hook.
func (c *resourceCall) readInputs(read reading, inputs prop.Fields) ([]convert.Problem, error) {
	o := c.shape.Override
	var problems []convert.Problem
	if o.ReplaceUnready != nil {
		_, problems = replacesUnready(inputs)
		inputs = editable(inputs)
		delete(inputs, shape.ReplaceUnreadyInput)
	}
	problems = append(problems, c.call.readInputs(read, inputs)...)
	if o.OnConfig == nil {
		return problems, nil
	}
	config, err := c.onConfig(c.config)
	if err != nil {
		return problems, err
	}
	c.config = secrecy.Copy(c.config, config)
	c.learn(c.config)
	return problems, nil
}

// mustReadInputs is readInputs after Check, when a problem is an error.
func (c *resourceCall) mustReadInputs(read reading, inputs prop.Fields) error {
	problems, err := c.readInputs(read, inputs)
	if err != nil {
		return err
	}
	return asError(problems)
}

func asError(problems []convert.Problem) error {
	if len(problems) == 0 {
		return nil
	}
	return explain.Worded(problems)
}

// failures leaves Property empty, since the engine would print that property's unchecked value, which
// is not yet marked secret.
func failures(problems []convert.Problem) []*pulumirpc.CheckFailure {
	list := make([]*pulumirpc.CheckFailure, len(problems))
	for i, problem := range problems {
		list[i] = &pulumirpc.CheckFailure{Reason: problem.Error()}
	}
	return list
}

func editable(fields prop.Fields) prop.Fields {
	copied := make(prop.Fields, len(fields)+1)
	maps.Copy(copied, fields)
	return copied
}

// withEnvDefaults returns inputs with unset properties taken from their environment variables.
func withEnvDefaults(root *shape.Node, inputs prop.Fields) prop.Fields {
	for _, field := range root.Fields {
		for _, variable := range field.Override.Env {
			if text := os.Getenv(variable); text != "" && prop.IsNull(prop.Plain(inputs[field.Name])) {
				inputs = editable(inputs)
				inputs[field.Name] = convert.Setting(field, structpb.NewStringValue(text))
			}
		}
	}
	return inputs
}
