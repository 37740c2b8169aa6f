package stock

import (
	"fmt"
	"strings"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"
)

// Message is a message of protocol 5 or 6, whose Go types terraform-plugin-go keeps to itself.
type Message struct{ protoreflect.Message }

// Messages returns an empty request and response for a gRPC method, such as /tfplugin5.Provider/GetSchema.
func Messages(path string) (request, response Message, err error) {
	found, _ := protoregistry.GlobalFiles.FindDescriptorByName(protoreflect.FullName(strings.ReplaceAll(strings.TrimPrefix(path, "/"), "/", ".")))
	method, ok := found.(protoreflect.MethodDescriptor)
	if !ok || !strings.HasPrefix(path, "/tfplugin") {
		return request, response, fmt.Errorf("%s is no call of a provider", path)
	}
	input, err := protoregistry.GlobalTypes.FindMessageByName(method.Input().FullName())
	if err != nil {
		return request, response, err
	}
	output, err := protoregistry.GlobalTypes.FindMessageByName(method.Output().FullName())
	if err != nil {
		return request, response, err
	}
	return Message{input.New()}, Message{output.New()}, nil
}

// Call returns the name of the call that a request or a response belongs to, such as PlanResourceChange.
func (m Message) Call() string { return string(m.Descriptor().Parent().Name()) }

// Proto returns the message as gRPC takes it.
func (m Message) Proto() proto.Message { return m.Interface() }

// Field describes a field, and is nil if there is no such one.
func (m Message) Field(name protoreflect.Name) protoreflect.FieldDescriptor {
	return m.Descriptor().Fields().ByName(name)
}

// Value returns a field's value.
func (m Message) Value(name protoreflect.Name) protoreflect.Value { return m.Get(m.Field(name)) }

// SetText sets a string field.
func (m Message) SetText(name protoreflect.Name, text string) {
	m.Set(m.Field(name), protoreflect.ValueOfString(text))
}

// Part returns a field that is a message. One that is absent is not IsValid, and reads as empty.
func (m Message) Part(name protoreflect.Name) Message { return Message{m.Value(name).Message()} }

// Parts returns a field that is a list of messages.
func (m Message) Parts(name protoreflect.Name) []Message {
	list := m.Value(name).List()
	parts := make([]Message, list.Len())
	for i := range parts {
		parts[i] = Message{list.Get(i).Message()}
	}
	return parts
}

// Holds reports whether the message has such a field, and it is set.
func (m Message) Holds(name protoreflect.Name) bool {
	return m.Field(name) != nil && m.Has(m.Field(name))
}

// SetBytes sets a bytes field.
func (m Message) SetBytes(name protoreflect.Name, data []byte) {
	m.Set(m.Field(name), protoreflect.ValueOfBytes(data))
}

// SetPart sets a field that is a message, unless part is absent.
func (m Message) SetPart(name protoreflect.Name, part Message) {
	if part.IsValid() {
		m.Set(m.Field(name), protoreflect.ValueOfMessage(part.Message))
	}
}

// Edit returns a field that is a message, to write to.
func (m Message) Edit(name protoreflect.Name) Message {
	return Message{m.Mutable(m.Field(name)).Message()}
}

// Add appends an element to a list of messages, and returns it.
func (m Message) Add(name protoreflect.Name) Message {
	return Message{m.Mutable(m.Field(name)).List().AppendMutable().Message()}
}
