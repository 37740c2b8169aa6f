package depot

import (
	"context"
	"errors"
	"fmt"
	"net/rpc"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/planbridge/planbridge/bridge"
	"github.com/planbridge/planbridge/bridge/override"
	"github.com/planbridge/planbridge/normalize"
	"github.com/planbridge/planbridge/prc/sdkv2"
)

// Package has one resource under several types, each with one of the author's options.
func Package() bridge.Package {
	return bridge.Package{Name: "depot", Version: "1.0.0", Upstream: sdkv2.New(Provider), Resources: map[string]override.Resource{
		"depot_crate":    {Aliases: []string{"depot:index/box:Box"}},
		"depot_named":    {Fields: map[string]override.Field{"name": {AutoName: &override.AutoName{}}}},
		"depot_repaired": {RepairFailedCreate: true},
		"depot_fresh":    {RefreshBeforeUpdate: override.Yes},
		"depot_watched":  {ReplaceUnready: unready},
	}}
}

func unready(state normalize.Value) (string, error) {
	switch {
	case state.Get("label").Text() == "unreadable":
		return "", errors.New("the label is unreadable")
	case !state.Get("ready").True():
		return "the crate is open", nil
	}
	return "", nil
}

// Provider returns the Terraform provider.
func Provider() *schema.Provider {
	resources := map[string]*schema.Resource{}
	for _, name := range []string{"crate", "named", "repaired", "fresh", "watched"} {
		resources["depot_"+name] = crateResource()
	}
	return &schema.Provider{
		ResourcesMap: resources,
		ConfigureContextFunc: func(context.Context, *schema.ResourceData) (any, diag.Diagnostics) {
			conn, err := rpc.Dial("tcp", os.Getenv(AddressVariable))
			cli, _ := strconv.Atoi(os.Getenv(CLIVariable)) // there is none in process
			return client{conn, cli}, diag.FromErr(err)
		},
	}
}

func crateResource() *schema.Resource {
	crud := func(do func(client, context.Context, *schema.ResourceData) error) func(context.Context, *schema.ResourceData, any) diag.Diagnostics {
		return func(ctx context.Context, d *schema.ResourceData, meta any) diag.Diagnostics {
			return diag.FromErr(do(meta.(client), ctx, d))
		}
	}
	return &schema.Resource{
		Schema: map[string]*schema.Schema{
			"slot":  {Type: schema.TypeString, Required: true},
			"name":  {Type: schema.TypeString, Optional: true},
			"zone":  {Type: schema.TypeString, Optional: true, ForceNew: true, Default: "north"},
			"label": {Type: schema.TypeString, Optional: true},
			"ready": {Type: schema.TypeBool, Computed: true},
		},
		Timeouts:      &schema.ResourceTimeout{Default: new(10 * time.Minute)},
		Importer:      &schema.ResourceImporter{StateContext: schema.ImportStatePassthroughContext},
		CreateContext: crud(client.create), ReadContext: crud(client.read),
		UpdateContext: crud(client.update), DeleteContext: crud(client.delete),
	}
}

var errFire = errors.New("the depot is on fire")

type client struct {
	cloud *rpc.Client
	cli   int
}

func (c client) event(op Op, d *schema.ResourceData) Event {
	text := func(key string) string { return d.Get(key).(string) }
	return Event{Op: op, Timeout: d.Timeout(string(op)), Plugin: os.Getpid(), CLI: c.cli, Crate: Crate{
		ID: d.Id(), Name: text("name"), Slot: text("slot"), Zone: text("zone"), Label: text("label"), Ready: op == Update,
	}}
}

func (c client) create(ctx context.Context, d *schema.ResourceData) error {
	if err := c.change(ctx, Create, d); err != nil {
		return err
	}
	if err := c.cloud.Call("Cloud.Change", c.event(Update, d), new("")); err != nil {
		return err
	}
	return c.read(ctx, d)
}

func (c client) update(ctx context.Context, d *schema.ResourceData) error {
	if err := c.change(ctx, Update, d); err != nil {
		return err
	}
	return c.read(ctx, d)
}

func (c client) delete(ctx context.Context, d *schema.ResourceData) error {
	return c.change(ctx, Delete, d)
}

func (c client) read(ctx context.Context, d *schema.ResourceData) error {
	var crate Crate
	if err := c.cloud.Call("Cloud.Read", d.Id(), &crate); err != nil {
		return err
	}
	if crate.Label == Watched {
		if err := c.reach(ctx, c.event(Read, d), Before); err != nil {
			return err
		}
	}
	d.SetId(crate.ID)
	return errors.Join(d.Set("slot", crate.Slot), d.Set("name", crate.Name), d.Set("zone", crate.Zone),
		d.Set("label", crate.Label), d.Set("ready", crate.Ready))
}

// change makes one change in the cloud, and stops for an order at each phase of it.
func (c client) change(ctx context.Context, op Op, d *schema.ResourceData) error {
	event := c.event(op, d)
	if err := c.reach(ctx, event, Before); err != nil {
		d.Partial(op == Update)
		return err
	}
	if err := c.cloud.Call("Cloud.Change", event, &event.Crate.ID); err != nil {
		return err
	}
	if err := c.reach(ctx, event, Unanswered); err != nil {
		return err
	}
	d.SetId(event.Crate.ID)
	return c.reach(ctx, event, After)
}

func (c client) reach(ctx context.Context, event Event, phase Phase) error {
	event.Phase = phase
	var order Order
	if err := c.cloud.Call("Cloud.Reach", event, &order); err != nil {
		return err
	}
	switch order {
	case Fail:
		return errFire
	case Rant:
		return fmt.Errorf("%w%s, and that is all", errFire, strings.Repeat(" é", 2<<20))
	case Hang:
		time.Sleep(time.Hour)
	case Panic:
		panic("the forklift tipped over")
	case AwaitCancel:
		<-ctx.Done()
		return ctx.Err()
	case IgnoreCancel:
		<-ctx.Done()
	case Outlive, OutliveAndFail:
		for os.Getppid() == c.cli {
			time.Sleep(5 * time.Millisecond)
		}
		fmt.Fprintln(os.Stderr, "is anybody there?")
		if order == OutliveAndFail {
			return errFire
		}
		return ctx.Err()
	case Crash:
		go panic("the roof came down")
		select {}
	}
	return nil
}
