package bridge

import (
	"context"
	"fmt"
	"regexp"
	"testing"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/planbridge/planbridge/bridge/override"
	"github.com/planbridge/planbridge/internal/dev/pulumicli"
	"github.com/planbridge/planbridge/normalize"
	"github.com/planbridge/planbridge/prc/sdkv2"
)

func keepEmptyLabels(prior, config, planned normalize.Value) (normalize.Value, error) {
	labels, all := config.Get("labels"), planned.Get("all_labels")
	for i, key := range labels.Keys() {
		hadValue := prior.Get("all_labels").Get(key).Text() != ""
		if label := labels.At(i); label.Equal(normalize.String("")) && !hadValue && !all.IsUnknown() {
			all = all.With(key, label)
		}
	}
	return planned.With("all_labels", all), nil
}

// The provider sends the service all_labels, which it plans from labels, as Google's provider does.
func labelledProvider(k *kennel) *schema.Provider {
	resource := func() *schema.Resource {
		r := k.resource(kennelFields{
			"labels":     {Type: schema.TypeMap, Optional: true, Elem: kennelElement},
			"all_labels": {Type: schema.TypeMap, Computed: true, Elem: kennelElement},
		})
		r.CustomizeDiff = func(_ context.Context, d *schema.ResourceDiff, _ any) error {
			return d.SetNew("all_labels", d.Get("labels"))
		}
		return r
	}
	return &schema.Provider{ResourcesMap: map[string]*schema.Resource{"pet_plain": resource(), "pet_hooked": resource()}}
}

func TestAPlanHookSettlesAnEmptyLabel(t *testing.T) {
	t.Parallel()
	k := newKennel()
	stack := kennelStack(t, Package{
		Upstream:  sdkv2.New(func() *schema.Provider { return labelledProvider(k) }),
		Resources: map[string]override.Resource{"pet_hooked": {OnPlan: keepEmptyLabels}},
	})
	up := func(labels string) pulumicli.Result {
		return stack.Up(fmt.Sprintf(`
resources:
  plain: {type: "pet:Plain", properties: {labels: {%[1]s}}}
  hooked: {type: "pet:Hooked", properties: {labels: {%[1]s}}}
`, labels))
	}
	up(`a: "", b: x`)
	wantFromKennel(t, "the labels without the hook", k.object(stack, "plain")["all_labels"], map[string]any{"b": "x"})
	wantFromKennel(t, "the labels with it", k.object(stack, "hooked")["all_labels"], map[string]any{"a": "", "b": "x"})
	stack.WantChanges(up(`a: "", b: x`), map[string]string{"plain": "update"})

	stack.WantChanges(up(`a: y, b: "", c: ""`), map[string]string{"plain": "update", "hooked": "update"})
	wantFromKennel(t, "the changed labels", k.object(stack, "hooked")["all_labels"], map[string]any{"a": "y", "b": "x", "c": ""})
	stack.WantChanges(up(`a: y, b: "", c: ""`), map[string]string{"plain": "update"})
}

func TestTheReferenceShowsTheTestedHook(t *testing.T) {
	hook := regexp.MustCompile(`(?s)\nfunc keepEmptyLabels.*?\n}\n`)
	wantFromKennel(t, "the hook", hook.FindString(readSaved(t, "../docs/overrides.md")), hook.FindString(readSaved(t, "labels_test.go")))
}
