package bridge

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/planbridge/planbridge/bridge/override"
	"github.com/planbridge/planbridge/prc/sdkv2"
)

// broker is the service behind the tests of replacements. It knows an object by its name alone, so a
// create writes over what is there. Deleting an object also deletes those that are inside it.
type broker struct {
	mutex   sync.Mutex
	objects map[string]brokerObject
	diary   []string
	made    int
}

type brokerObject struct{ inside, note string }

func (b *broker) pkg() Package {
	b.objects = map[string]brokerObject{}
	// No program sets a pet_bare's uses, so it has no ID.
	return Package{Resources: map[string]override.Resource{"pet_bare": {IDFrom: []string{"uses"}}}, Upstream: sdkv2.New(func() *schema.Provider {
		return &schema.Provider{ResourcesMap: map[string]*schema.Resource{
			"pet_named":  b.resource(func(name string) string { return name }),
			"pet_bare":   b.resource(func(string) string { return "bare" }),
			"pet_serial": b.resource(func(string) string { return fmt.Sprintf("s-%d0", b.made) }),
		}}
	})}
}

// resource fails a create whose note is "refuse", before it makes anything.
func (b *broker) resource(id func(name string) string) *schema.Resource {
	locked := func(body func(d *schema.ResourceData, name string) error) func(context.Context, *schema.ResourceData, any) diag.Diagnostics {
		return func(_ context.Context, d *schema.ResourceData, _ any) diag.Diagnostics {
			b.mutex.Lock()
			defer b.mutex.Unlock()
			return diag.FromErr(body(d, d.Get("name").(string)))
		}
	}
	return &schema.Resource{
		Schema: kennelFields{
			"name": kennelFixedText(), "note": kennelFixedText(), "inside": kennelFixedText(), "uses": kennelFixedText(),
			"link": kennelBlocks(1, kennelFields{"fixed": kennelFixedText(), "loose": kennelText()}),
		},
		CreateContext: locked(func(d *schema.ResourceData, name string) error {
			if d.Get("note") == "refuse" {
				return errors.New("refused")
			}
			b.made++
			d.SetId(id(name))
			b.objects[name], b.diary = brokerObject{d.Get("inside").(string), d.Get("note").(string)}, append(b.diary, "+"+name)
			return nil
		}),
		ReadContext: locked(func(d *schema.ResourceData, name string) error {
			object, found := b.objects[name]
			if !found {
				d.SetId("")
			}
			return d.Set("note", object.note)
		}),
		UpdateContext: schema.NoopContext,
		DeleteContext: locked(func(_ *schema.ResourceData, name string) error {
			if _, found := b.objects[name]; !found {
				return errors.New("there is no " + name)
			}
			maps.DeleteFunc(b.objects, func(other string, object brokerObject) bool { return other == name || object.inside == name })
			b.diary = append(b.diary, "-"+name)
			return nil
		}),
	}
}

// wantDiary checks and clears the list of creates (+) and deletes (-). Each sequence gives the order of some
// of them, and together they must name all.
func (b *broker) wantDiary(t *testing.T, sequences ...string) {
	t.Helper()
	b.mutex.Lock()
	defer b.mutex.Unlock()
	unnamed := slices.Clone(b.diary)
	for _, sequence := range sequences {
		want := strings.Fields(sequence)
		named := func(entry string) bool { return slices.Contains(want, entry) }
		got := slices.DeleteFunc(slices.Clone(b.diary), func(entry string) bool { return !named(entry) })
		wantFromKennel(t, "the service's calls", got, want)
		unnamed = slices.DeleteFunc(unnamed, named)
	}
	if len(unnamed) > 0 {
		t.Errorf("the service was also asked for %q", unnamed)
	}
	b.diary = nil
}

func (b *broker) clearDiary() {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	b.diary = nil
}

func (b *broker) wantObjects(t *testing.T, names string) {
	t.Helper()
	b.mutex.Lock()
	defer b.mutex.Unlock()
	wantFromKennel(t, "the service's objects", strings.Join(slices.Sorted(maps.Keys(b.objects)), " "), names)
}
