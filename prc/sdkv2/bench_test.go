package sdkv2_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/planbridge/planbridge/internal/seam"
	"github.com/planbridge/planbridge/prc/internal/seamtest"
	"github.com/planbridge/planbridge/prc/sdkv2"
)

// BenchmarkPlan plans an unchanged resource of 20 fields on the bare SDK and through the adapter.
func BenchmarkPlan(b *testing.B) {
	thing, values := object(fields{}), []string{`"id":"1"`}
	for i := range 20 {
		thing.Schema[fmt.Sprint("f", i)] = &schema.Schema{Type: schema.TypeString, Optional: true}
		values = append(values, fmt.Sprintf(`"f%d":"value"`, i))
	}
	p := seamtest.Start(b, sdkv2.New(providerOf(thing)))
	state := seamtest.Encode(p.Root("thing"), "{"+strings.Join(values, ",")+"}")

	b.Run("bare", func(b *testing.B) {
		server, state := providerOf(thing)().GRPCProvider(), &tfprotov5.DynamicValue{MsgPack: state.MsgPack}
		request := &tfprotov5.PlanResourceChangeRequest{TypeName: "thing", PriorState: state, ProposedNewState: state, Config: state}
		for b.Loop() {
			seamtest.Must(server.PlanResourceChange(b.Context(), request))
		}
	})
	b.Run("adapter", func(b *testing.B) {
		request := &tfprotov6.PlanResourceChangeRequest{TypeName: "thing", PriorState: state, ProposedNewState: state, Config: state}
		for b.Loop() {
			seamtest.Must(p.Server.PlanResourceChange(b.Context(), request))
		}
	})
}

// BenchmarkStart starts a provider of 1,500 resource types.
func BenchmarkStart(b *testing.B) {
	resources := map[string]*schema.Resource{}
	for i := range 1500 {
		resources[fmt.Sprint("thing_", i)] = thingThat(nil)
	}
	source := sdkv2.New(func() *schema.Provider { return &schema.Provider{ResourcesMap: resources} })
	for b.Loop() {
		seamtest.Must(seam.Unseal(source).Start(b.Context(), seam.Options{Log: func(seam.Level, string) {}})).Close()
	}
}
