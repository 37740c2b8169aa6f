package main

import (
	"fmt"
	"testing"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/planbridge/planbridge/cmd/pulumi-converter-planbridge/internal/address"
	"github.com/planbridge/planbridge/cmd/pulumi-converter-planbridge/internal/pcl"
	"github.com/planbridge/planbridge/internal/dev/clitest"
	"github.com/planbridge/planbridge/internal/pulumi/prop"
)

func TestASharedNameIsNoReference(t *testing.T) {
	newObject := func(name string, inputs, outputs prop.Fields) *object {
		return &object{address: address.Instance{Type: "db_thing", Name: name}, static: "db_thing." + name, resource: &pcl.Resource{
			ResourceImport: &pulumirpc.ResourceImport{Name: name, Inputs: &structpb.Struct{Fields: inputs}, Outputs: &structpb.Struct{Fields: outputs}},
		}}
	}
	prod, arn := structpb.NewStringValue("prod"), structpb.NewStringValue("arn:1")
	group := newObject("group", prop.Fields{"name": prod}, prop.Fields{"name": prod, "arn": arn})
	server := newObject("server", prop.Fields{"groupName": prod, "identifier": prod, "source": arn}, nil)
	server.instance.Dependencies = []string{group.static}
	server.arguments = map[string]string{"groupName": "group_name", "identifier": "identifier", "source": "source"}
	server.block.Mentions = map[string][]string{"group_name": {group.static}, "identifier": {"var.name"}}
	m := move{objects: []*object{group, server}}
	m.link(graphOf(m.objects))
	program := pcl.Program([]*pcl.Resource{group.resource, server.resource}, false, new(standIns).literal)
	clitest.WantText(t, program, "groupName = group.name", `identifier = "prod"`, "source = group.arn")
}

// The generators for TypeScript and Python put a name between quotes as it is.
func TestTextsThatWouldBreakCodeAreEscaped(t *testing.T) {
	texts := standIns{runtime: "nodejs"}
	code := fmt.Sprintf(`new Dog("%s", {%s: "%s", "%s": 1})`, texts.literal(`pack["\u0024"]`, pcl.Name),
		texts.literal("a\nb\n", pcl.Key), texts.literal("a\n\"b\"", pcl.Value), texts.literal("c d", pcl.Key))
	if got, want := texts.restore(code), `new Dog("pack[\"\\u0024\"]", {"a\nb\n": "a\n\"b\"", "c d": 1})`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
