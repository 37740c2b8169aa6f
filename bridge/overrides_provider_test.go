package bridge

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"github.com/planbridge/planbridge/internal/dev/clitest"
	"github.com/planbridge/planbridge/prc"
	"github.com/planbridge/planbridge/prc/sdkv2"
)

// kennel is the service behind the providers that the tests of overrides use. It keeps what it is sent.
type kennel struct {
	mutex   sync.Mutex
	objects map[string]map[string]any
	made    int
}

type kennelFields = map[string]*schema.Schema

func newKennel() *kennel { return &kennel{objects: map[string]map[string]any{}} }

var kennelElement = &schema.Schema{Type: schema.TypeString}

func kennelText() *schema.Schema { return &schema.Schema{Type: schema.TypeString, Optional: true} }

func kennelFixedText() *schema.Schema {
	return &schema.Schema{Type: schema.TypeString, Optional: true, ForceNew: true}
}

func kennelBlocks(maxItems int, of kennelFields) *schema.Schema {
	return &schema.Schema{Type: schema.TypeList, Optional: true, MaxItems: maxItems, Elem: &schema.Resource{Schema: of}}
}

// resource has the given fields and a "note". A create whose note is "fail" fails once the object exists.
func (k *kennel) resource(fields kennelFields) *schema.Resource {
	all := kennelFields{"note": kennelText()}
	maps.Copy(all, fields)
	locked := func(body func(*schema.ResourceData) error) func(context.Context, *schema.ResourceData, any) diag.Diagnostics {
		return func(_ context.Context, d *schema.ResourceData, _ any) diag.Diagnostics {
			k.mutex.Lock()
			defer k.mutex.Unlock()
			return diag.FromErr(body(d))
		}
	}
	read := func(d *schema.ResourceData) (err error) {
		for name := range all {
			if value, ok := k.objects[d.Id()][name]; ok {
				err = errors.Join(err, d.Set(name, value))
			}
		}
		return err
	}
	write := func(d *schema.ResourceData) error {
		k.objects[d.Id()] = map[string]any{}
		for name := range all {
			if value, ok := d.GetOk(name); ok {
				k.objects[d.Id()][name] = value
			}
		}
		return read(d)
	}
	return &schema.Resource{
		Schema: all,
		CreateContext: locked(func(d *schema.ResourceData) error {
			k.made++
			d.SetId(fmt.Sprint("object-", k.made))
			if err := write(d); err != nil || d.Get("note") != "fail" {
				return err
			}
			return errors.New("the kennel is full")
		}),
		ReadContext:   locked(read),
		UpdateContext: locked(write),
		DeleteContext: locked(func(d *schema.ResourceData) error { delete(k.objects, d.Id()); return nil }),
	}
}

// object returns what the service holds for a resource of the stack. No command may be running.
func (k *kennel) object(stack *clitest.Stack, name string) map[string]any {
	id := stack.State().Resources[name].ID
	k.mutex.Lock()
	defer k.mutex.Unlock()
	return k.objects[id]
}

func (k *kennel) provider(settings kennelFields, types map[string]kennelFields) prc.Provider {
	return sdkv2.New(func() *schema.Provider {
		p := &schema.Provider{Schema: settings, ResourcesMap: map[string]*schema.Resource{}}
		for name, fields := range types {
			p.ResourcesMap[name] = k.resource(fields)
		}
		return p
	})
}

// serveKennel makes a package the stack's provider "pet" from the next command on.
func serveKennel(stack *clitest.Stack, pkg Package) {
	pkg.Name, pkg.Version = "pet", "1.0.0"
	stack.Attach("pet", func() (pulumirpc.ResourceProviderServer, error) { return New(pkg), nil })
}

func kennelStack(t *testing.T, pkg Package) *clitest.Stack {
	stack := clitest.New(t)
	serveKennel(stack, pkg)
	return stack
}

func wantFromKennel(t *testing.T, what string, got, want any) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}
