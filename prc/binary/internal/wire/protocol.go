// Package wire translates between tfprotov6's structs and the messages of protocol 5 or 6.
//
// terraform-plugin-go has no client and keeps its generated messages internal, but it registers
// them. Their fields have the names of the structs' fields in both protocols, so one walk serves all.
package wire

import (
	"fmt"
	"reflect"
	"sync"

	_ "github.com/hashicorp/terraform-plugin-go/tfprotov5/tf5server" // registers tfplugin5
	_ "github.com/hashicorp/terraform-plugin-go/tfprotov6/tf6server" // registers tfplugin6
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"
)

// Protocol is 5 or 6.
type Protocol int

// namesIn5 holds the methods that protocol 6 renamed.
var namesIn5 = map[string]string{
	"GetProviderSchema":          "GetSchema",
	"ValidateProviderConfig":     "PrepareProviderConfig",
	"ValidateResourceConfig":     "ValidateResourceTypeConfig",
	"ValidateDataResourceConfig": "ValidateDataSourceConfig",
	"ConfigureProvider":          "Configure",
	"StopProvider":               "Stop",
}

// Method is one call of a protocol.
type Method struct {
	// Path is the name that gRPC knows the method by.
	Path              string
	Request, Response protoreflect.MessageDescriptor
}

// Method finds a call by its name in protocol 6.
func (p Protocol) Method(name string) (Method, error) {
	key := methodKey{p, name}
	if known, ok := knownMethods.Load(key); ok {
		return known.(Method), nil
	}
	method, err := p.findMethod(name)
	if err == nil {
		knownMethods.Store(key, method)
	}
	return method, err
}

type methodKey struct {
	protocol Protocol
	name     string
}

var knownMethods sync.Map // methodKey to Method

func (p Protocol) findMethod(name string) (Method, error) {
	if old, ok := namesIn5[name]; ok && p == 5 {
		name = old
	}
	service := fmt.Sprintf("tfplugin%d.Provider", p)
	found, _ := protoregistry.GlobalFiles.FindDescriptorByName(protoreflect.FullName(service + "." + name))
	method, ok := found.(protoreflect.MethodDescriptor)
	if !ok {
		return Method{}, fmt.Errorf("protocol %d has no method %s", p, name)
	}
	return Method{Path: "/" + service + "/" + name, Request: method.Input(), Response: method.Output()}, nil
}

// New returns an empty message.
func New(of protoreflect.MessageDescriptor) (proto.Message, error) {
	registered, err := protoregistry.GlobalTypes.FindMessageByName(of.FullName())
	if err != nil {
		return nil, err
	}
	return registered.New().Interface(), nil
}

// Encode returns the message for a tfprotov6 request.
func Encode[Request any](as protoreflect.MessageDescriptor, request *Request) (proto.Message, error) {
	message, err := New(as)
	if err == nil && request != nil {
		encodeStruct(message.ProtoReflect(), reflect.ValueOf(request).Elem())
	}
	return message, err
}

// Decode returns the tfprotov6 struct for a message.
func Decode[Struct any](message proto.Message) (*Struct, error) {
	decoded := new(Struct)
	if err := decodeStruct(reflect.ValueOf(decoded).Elem(), message.ProtoReflect()); err != nil {
		return nil, err
	}
	return decoded, nil
}

// Unmarshal returns the tfprotov6 struct for a message's bytes.
func Unmarshal[Struct any](as protoreflect.MessageDescriptor, data []byte) (*Struct, error) {
	message, err := New(as)
	if err != nil {
		return nil, err
	}
	if err := proto.Unmarshal(data, message); err != nil {
		return nil, err
	}
	return Decode[Struct](message)
}
