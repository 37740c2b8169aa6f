package binary_test

import (
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"github.com/planbridge/planbridge/internal/dev/toolchain"
	"github.com/planbridge/planbridge/internal/seam"
	"github.com/planbridge/planbridge/prc/binary"
	"github.com/planbridge/planbridge/prc/internal/seamtest"
)

func startPublished(t testing.TB, tool *toolchain.Tool) *seamtest.Provider {
	t.Helper()
	return seamtest.Start(t, binary.New(seamtest.Must(tool.Path())))
}

func TestRandomCreatesReplacesAndImports(t *testing.T) {
	p := startPublished(t, toolchain.RandomProvider).Configure(`{}`)
	root := p.Root("random_password")
	seamtest.Contains(t, seamtest.Outline(root), "result string computed described sensitive")

	created := seamtest.Must(p.Apply(t.Context(), seamtest.Change{Type: "random_password", Prior: "null", Config: `{"length":9}`}))
	p.Succeeds(created.Diagnostics)
	state := seamtest.Decode(root, created.NewState)
	seamtest.Equal(t, len(state.Get("result").Text()), "9")

	plan := seamtest.Must(p.Plan(t.Context(), seamtest.Change{Type: "random_password", Prior: string(state.JSON()), Config: `{"length":10}`}))
	seamtest.Equal(t, plan.RequiresReplace, `[AttributeName("length")]`)

	imported := seamtest.Must(p.Server.ImportResourceState(t.Context(), &tfprotov6.ImportResourceStateRequest{TypeName: "random_integer", ID: "3,1,5"}))
	p.Succeeds(imported.Diagnostics)
	seamtest.Equal(t, seamtest.Decode(p.Root("random_integer"), imported.ImportedResources[0].State).Get("max").Text(), "5")
}

func TestTLSOpensAnEphemeralKeyAndReadsItsPublicHalf(t *testing.T) {
	p := startPublished(t, toolchain.TLSProvider).Configure(`{"proxy":[]}`)
	key := seamtest.Must(p.Catalog.Schema(seam.Ephemeral, "tls_private_key")).Root
	opened := seamtest.Must(p.Server.OpenEphemeralResource(t.Context(), &tfprotov6.OpenEphemeralResourceRequest{
		TypeName: "tls_private_key", Config: seamtest.Encode(key, `{"algorithm":"ED25519"}`),
	}))
	p.Succeeds(opened.Diagnostics)
	pair := seamtest.Decode(key, opened.Result)

	public := seamtest.Must(p.Catalog.Schema(seam.Data, "tls_public_key")).Root
	read := seamtest.Must(p.Server.ReadDataSource(t.Context(), &tfprotov6.ReadDataSourceRequest{
		TypeName: "tls_public_key", ProviderMeta: seamtest.Null(),
		Config: seamtest.Encode(public, `{"private_key_pem":`+string(pair.Get("private_key_pem").JSON())+`}`),
	}))
	p.Succeeds(read.Diagnostics)
	got := seamtest.Decode(public, read.State).Get("public_key_openssh").Text()
	if !strings.HasPrefix(got, "ssh-ed25519 ") || got != pair.Get("public_key_openssh").Text() {
		t.Errorf("the public key is %q", got)
	}
}

func TestProtocol5KeepsWriteOnlyApartFromNestedTypes(t *testing.T) {
	// The two protocols give the same field number to those two.
	p := startPublished(t, toolchain.PostgreSQLProvider)
	seamtest.Contains(t, seamtest.Outline(p.Root("postgresql_role")),
		"password_wo string described optional sensitive writeonly", "id string computed implicit optional")
}
