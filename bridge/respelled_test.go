package bridge_test

import (
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"github.com/planbridge/planbridge/bridge"
	"github.com/planbridge/planbridge/prc/sdkv2"
)

func TestAnIgnoredInputThatAnUpgradeRespellsIsRefusedUntilItIsWrittenAgain(t *testing.T) {
	t.Parallel()
	const ignoring = "ignoreChanges: [collar]"
	k := new(shelter)
	stack := k.stack(t)
	stack.Up(shelterProgram("collar: {neckSize: 1}", ignoring))

	upgraded := k.pkg()
	upgraded.Upstream = sdkv2.New(func() *schema.Provider {
		provider := k.provider()
		provider.ResourcesMap["shelter_dog"].Schema["collar"].Elem = &schema.Resource{Schema: map[string]*schema.Schema{
			"girth": {Type: schema.TypeInt, Optional: true},
		}}
		return provider
	})
	stack.Attach("shelter", func() (pulumirpc.ResourceProviderServer, error) { return bridge.New(upgraded), nil })
	stack.WriteProgram(shelterProgram("collar: {girth: 1}", ignoring))
	if refused := stack.Fail("up", "--skip-preview"); !strings.Contains(refused.Output, "collar.neckSize: unknown property") {
		t.Errorf("got\n%s", refused.Output)
	}

	stack.WantChanges(stack.Up(shelterProgram("collar: {girth: 1}", "")), map[string]string{"rex": "update"})
	stack.WantChanges(stack.Up(shelterProgram("collar: {girth: 2}", ignoring)), nil)
}
