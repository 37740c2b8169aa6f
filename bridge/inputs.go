package bridge

import (
	"maps"
	"os"
	"strconv"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/planbridge/planbridge/bridge/internal/convert"
	"github.com/planbridge/planbridge/bridge/internal/explain"
	"github.com/planbridge/planbridge/bridge/internal/limit"
	"github.com/planbridge/planbridge/internal/pulumi/prop"
	"github.com/planbridge/planbridge/internal/pulumi/shape"
	"github.com/planbridge/planbridge/internal/tf/tfschema"
	"github.com/planbridge/planbridge/internal/tf/tfvalue"
	"github.com/planbridge/planbridge/prc"
)

// reading is convert.Inputs or convert.StoredInputs.
type reading func(*shape.Node, *structpb.Value) (tfvalue.Value, []convert.Problem)

// inputs are a program's inputs in both of their forms.
type inputs struct {
	// properties are in Pulumi's spelling, with each asset replaced by the string that the provider gets.
	properties *structpb.Value
	// config is the configuration, as Terraform would have decoded it.
	config         tfvalue.Value
	unchangedFiles []unchangedFile
}

// locatedError is an error about some inputs, which say where the program has the element of a set.
type locatedError struct {
	error
	in inputs
}

func (e locatedError) Unwrap() error { return e.error }

func (in inputs) locate(err error) error {
	if err == nil {
		return nil
	}
	return locatedError{err, in}
}

// convertInputs returns the inputs also when they have problems. Each faulty part is unknown then.
func (c *call) convertInputs(read reading, fields prop.Fields) (inputs, []convert.Problem) {
	fields, excesses := limit.Inputs(fields)
	in := inputs{properties: prop.Object(fields)}
	config, problems := read(c.root, in.properties)
	in.config = convert.WithBlocks(c.root, config)
	c.redactor.Learn(c.root, in.config)
	return in, append(excesses, problems...)
}

// readInputs is convertInputs for a resource. It takes out what is the bridge's own, and runs the author's
// hook, whose failure is the error.
func (c *resourceCall) readInputs(read reading, fields prop.Fields) (inputs, []convert.Problem, error) {
	var own []convert.Problem
	if c.shape.Override.ReplaceUnready != nil {
		_, own = replacesUnready(fields)
		fields = editable(fields)
		delete(fields, shape.ReplaceUnreadyInput)
	}
	in, problems := c.convertInputs(read, fields)
	config, err := c.onConfig(in.config)
	if err == nil {
		in.config = config
	}
	return in, append(own, problems...), in.locate(err)
}

// readChecked reads the inputs that follow a Check, when a problem is an error. Prior is zero for a create.
func (c *resourceCall) readChecked(read reading, news, olds *structpb.Struct, prior prc.Object) (inputs, error) {
	fields, unchanged, problems := c.renderFiles(news.GetFields(), olds.GetFields(), valueOf(prior))
	if len(problems) > 0 {
		return inputs{}, asError(problems)
	}
	in, problems, err := c.readInputs(read, fields)
	in.unchangedFiles = unchanged
	if err != nil {
		return in, err
	}
	return in, asError(problems)
}

// storedConfig converts stored inputs as far as they still fit.
func (c *resourceCall) storedConfig(stored *structpb.Struct) tfvalue.Value {
	in, _ := c.convertInputs(convert.StoredInputs, stored.GetFields())
	return in.config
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

// withEnvDefaults returns inputs with unset properties taken from their environment variables, or else their
// Default overrides.
func withEnvDefaults(root *shape.Node, fields prop.Fields) prop.Fields {
	for _, field := range root.Fields {
		for _, variable := range field.Override.Env {
			if text := os.Getenv(variable); text != "" && prop.IsNull(prop.Plain(fields[field.Name])) {
				// Providers and Pulumi's SDKs also take "True" from the environment, which HCL does not.
				if truth, err := strconv.ParseBool(text); err == nil && field.Schema.Kind == tfschema.Bool && text != "0" && text != "1" {
					text = strconv.FormatBool(truth)
				}
				fields = editable(fields)
				fields[field.Name] = convert.Setting(field, structpb.NewStringValue(text))
			}
		}
		if text := field.Override.Default; text != "" && prop.IsNull(prop.Plain(fields[field.Name])) {
			fields = editable(fields)
			fields[field.Name] = structpb.NewStringValue(text)
		}
	}
	return fields
}
