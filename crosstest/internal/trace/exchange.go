package trace

import (
	"context"
	"errors"
	"fmt"

	v6 "github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/zclconf/go-cty/cty"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/planbridge/planbridge/crosstest/internal/recording"
	"github.com/planbridge/planbridge/crosstest/internal/stock"
	"github.com/planbridge/planbridge/internal/tf/tfvalue"
)

// The methods that only a recording has.
const (
	ValidateSettings  Method = "ValidateProviderConfig"
	UpgradeIdentity   Method = "UpgradeResourceIdentity"
	Move              Method = "MoveResourceState"
	ValidateData      Method = "ValidateDataResourceConfig"
	ReadData          Method = "ReadDataSource"
	ValidateEphemeral Method = "ValidateEphemeralResourceConfig"
	Open              Method = "OpenEphemeralResource"
	Renew             Method = "RenewEphemeralResource"
	Close             Method = "CloseEphemeralResource"
	Function          Method = "CallFunction"
)

// Exchange is a call of a recording, decoded.
type Exchange struct {
	*Call
	// Type names the resource type, data source or function.
	Type              string
	Raw               *recording.Call
	Request, Response stock.Message
}

// Decode reads a recorded call to the provider that the schemas describe.
func (s *Schemas) Decode(raw *recording.Call) (*Exchange, error) {
	e := &Exchange{Raw: raw, Call: &Call{Method: Method(raw.Method())}}
	var err error
	if e.Request, e.Response, err = raw.Messages(); err != nil {
		return nil, err
	}
	for _, field := range []protoreflect.Name{"type_name", "target_type_name", "name"} {
		if e.Request.Holds(field) {
			e.Type = e.Request.Value(field).String()
		}
	}
	found := func(call *Call) { e.Call = call }
	answered := func() (stock.Message, error) { return e.Response, nil }
	err = errors.Join(NewWire(s, found).Record(WithSink(context.Background(), found), e.Request, answered), s.addTheRest(e))
	e.Errors = errorsOf(e)
	return e, err
}

// addTheRest decodes what a written case has no need of.
func (s *Schemas) addTheRest(e *Exchange) error {
	q, answer := e.Request, e.Response
	switch e.Method {
	case ValidateSettings:
		e.Fields = []Field{dynamicField(Config, dynamic(q.Part("config")), ctyType(s.Provider.ValueType()))}
	case Plan:
		for _, path := range answer.Parts("requires_replace") {
			e.Replaces = append(e.Replaces, pathIn(path))
		}
	case Import:
		for _, imported := range answer.Parts("imported_resources") {
			if imported.Value("type_name").String() == e.Type && e.State.Name == "" {
				e.State = dynamicField("State", dynamic(imported.Part("state")), s.StateType(e.Type))
			}
		}
	case UpgradeIdentity:
		e.Fields = []Field{Known("Version", cty.NumberIntVal(q.Value("version").Int())), jsonField("RawIdentity", q.Part("raw_identity").Value("json").Bytes())}
	case Move:
		e.Fields = []Field{
			Known("SourceTypeName", cty.StringVal(q.Value("source_type_name").String())),
			Known("SourceProviderAddress", cty.StringVal(q.Value("source_provider_address").String())),
			Known("SourceSchemaVersion", cty.NumberIntVal(q.Value("source_schema_version").Int())),
			jsonField("SourceState", q.Part("source_state").Value("json").Bytes()), jsonField("SourcePrivate", q.Value("source_private").Bytes()),
			jsonField("SourceIdentity", q.Part("source_identity").Value("json").Bytes()),
		}
		e.State = dynamicField("TargetState", dynamic(answer.Part("target_state")), s.StateType(e.Type))
	case ValidateData, ReadData:
		e.lookUp(s.DataSourceSchemas[e.Type], "state")
	case ValidateEphemeral, Open:
		e.lookUp(s.EphemeralResourceSchemas[e.Type], "result")
	case Renew, Close:
		e.Fields = []Field{jsonField("Private", q.Value("private").Bytes())}
	case Function:
		return e.callFunction(s.Functions[e.Type])
	}
	return nil
}

// StateType returns the type of a resource's values.
func (s *Schemas) StateType(typeName string) cty.Type { return s.typesOf(typeName).state }

func (e *Exchange) lookUp(schema *v6.Schema, answer protoreflect.Name) {
	of := ctyType(schema.ValueType())
	e.Fields = []Field{dynamicField(Config, dynamic(e.Request.Part("config")), of)}
	if schema != nil {
		e.Sensitive = sensitiveInBlock("", schema.Block)
	}
	if e.Response.Holds(answer) {
		e.State = dynamicField("Result", dynamic(e.Response.Part(answer)), of)
	}
}

func (e *Exchange) callFunction(signature *v6.Function) error {
	for i, argument := range e.Request.Parts("arguments") {
		if signature == nil || i >= len(signature.Parameters) && signature.VariadicParameter == nil {
			return fmt.Errorf("the function %s has no parameter %d", e.Type, i+1)
		}
		parameter := signature.VariadicParameter
		if i < len(signature.Parameters) {
			parameter = signature.Parameters[i]
		}
		e.Fields = append(e.Fields, dynamicField(fmt.Sprintf("argument %d", i+1), dynamic(argument), ctyType(parameter.Type)))
	}
	if signature != nil && e.Response.Holds("result") {
		result := dynamicField("", dynamic(e.Response.Part("result")), ctyType(signature.Return.Type))
		e.State = Known("Result", cty.ObjectVal(map[string]cty.Value{"result": result.Value()})) // as Pulumi returns it
	}
	return nil
}

func errorsOf(e *Exchange) []string {
	switch {
	case e.Raw.Error != "":
		return []string{e.Raw.Error}
	case e.Method == Function && e.Response.Holds("error"):
		return []string{e.Response.Part("error").Value("text").String()}
	case e.Response.Holds("diagnostics"):
		return ErrorsIn(e.Response)
	}
	return nil
}

func pathIn(attribute stock.Message) (path tfvalue.Path) {
	for _, step := range attribute.Parts("steps") {
		if step.Holds("element_key_int") {
			path = path.Index(int(step.Value("element_key_int").Int()))
		} else {
			path = path.Key(step.Value("attribute_name").String() + step.Value("element_key_string").String())
		}
	}
	return path
}
