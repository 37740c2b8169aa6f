package generated_test

import (
	"fmt"
	"strings"
	"testing"

	"google.golang.org/protobuf/types/known/structpb"

	"github.com/planbridge/planbridge/crosstest/internal/cross"
	"github.com/planbridge/planbridge/crosstest/internal/trace"
	. "github.com/planbridge/planbridge/internal/fixture/casegen"
	"github.com/planbridge/planbridge/internal/pulumi/prop"
)

// checkSecrets holds all outputs to the flags that the case was drawn with. No schema lies between the two.
func checkSecrets(c Case, result cross.Result) (found []cross.Difference) {
	for i, step := range result.Pulumi.Steps {
		for _, phase := range []*trace.Phase{step.Plan, step.Apply, step.Replan} {
			r := phase.Resource(c.Address())
			if r.Outputs == nil {
				continue
			}
			root := spelled(c.RootAt(i), r.Shape)
			for _, path := range readableSecrets(root, fromProperty(root, structpb.NewStructValue(r.Outputs)), "") {
				found = append(found, cross.Difference{
					Step: i + 1, Address: c.Address(), Where: "secrets", Path: path, Terraform: "sensitive", Pulumi: "not secret",
				})
			}
		}
	}
	return found
}

func readableSecrets(f *Field, v *tree, path string) (paths []string) {
	if f == nil || v == nil || v.secret || v.leaf == unknown {
		return nil
	}
	if f.Is.Any(Sensitive | WriteOnly | Concealed) {
		return []string{path}
	}
	for _, key := range v.keys() {
		paths = append(paths, readableSecrets(inside(f, key), v.at(key), path+"/"+key)...)
	}
	return paths
}

func TestAReadableSecretIsCaughtByTheCasesOwnFlags(t *testing.T) {
	c := Case{
		Name: "hidden",
		Fields: []*Field{{Name: "rule", Kind: List, Is: Optional | Block | Single, Elem: &Field{Kind: Object, Fields: []*Field{
			{Name: "data", Kind: String, Is: Optional | Sensitive},
		}}}},
		Steps: []Step{{Body: "rule {\n  data = \"SESAME\"\n}\n"}},
	}
	result := withSDK.run(t, []Case{c})[0]
	if len(result.Differences) > 0 || !strings.Contains(c.HCL(0), c.Secrets()[0]) {
		t.Fatal(result.Report(), c.HCL(0))
	}
	rule := result.Pulumi.Steps[0].Apply.Resource(c.Address()).Outputs.GetFields()["rule"].GetStructValue()
	rule.Fields["data"] = prop.Plain(rule.Fields["data"])
	if found := checkSecrets(c, result); !strings.Contains(fmt.Sprint(found), "/rule/0/data") {
		t.Errorf("the check finds %v", found)
	}
}
