// Package takeover tests that stacks which pulumi-terraform-bridge, the peer, wrote open under
// planbridge. It holds the providers that both bridges serve. The peer's executable is peer/takeover,
// in a module of its own, so nothing here but the tests may import package bridge.
package takeover

import (
	"fmt"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/planbridge/planbridge/internal/casegen"
	"github.com/planbridge/planbridge/internal/casegen/framework"
	"github.com/planbridge/planbridge/internal/cross/named"
)

// Upstream names a provider in a way that can be sent to the peer's process.
type Upstream struct {
	// Count generated cases, from the seed First. With no Count, First is the index of a named case,
	// or Together.
	First, Count int
	Framework    bool
	// Step is the step of those cases whose version of the provider it is.
	Step int
}

// Together stands for one provider with the resources of all named cases, which saves an instance for each.
const Together = -1

// NamedType returns what the resource of a named case is called.
func NamedType(index int) string { return fmt.Sprintf("x_thing%d", index) }

// Name returns the provider's name.
func (u Upstream) Name() string {
	if u.Count == 0 {
		return "x"
	}
	return casegen.Prefix
}

// Generated returns the generated cases.
func (u Upstream) Generated() []casegen.Case {
	draw := casegen.SDK
	if u.Framework {
		draw = casegen.Framework
	}
	cases := make([]casegen.Case, u.Count)
	for i := range cases {
		cases[i] = draw(u.First + i)
	}
	return cases
}

// SDK returns the constructor of an SDKv2 provider.
func (u Upstream) SDK() func() *schema.Provider {
	if u.Count > 0 {
		cases := u.Generated()
		return func() *schema.Provider { return casegen.SDKProvider(u.Step, cases...) }
	}
	cases := named.Cases()
	return func() *schema.Provider {
		all := &schema.Provider{}
		resources := map[string]*schema.Resource{}
		for i, c := range cases {
			if u.First != i && u.First != Together {
				continue
			}
			step := min(u.Step, len(c.Steps)-1)
			for c.Steps[step].Provider == nil {
				step--
			}
			own := c.Steps[step].Provider()
			if resources[NamedType(i)] = own.ResourcesMap["x_thing"]; u.First == i {
				all = own
			}
		}
		all.ResourcesMap = resources
		return all
	}
}

// Server returns the constructor of a framework provider.
func (u Upstream) Server() func() tfprotov6.ProviderServer {
	cases := u.Generated()
	return func() tfprotov6.ProviderServer { return framework.Server(u.Step, cases...) }
}
