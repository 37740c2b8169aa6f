package named

import (
	"context"
	"errors"

	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
)

func failures() []Case {
	const refusal = "the service refused"
	refuseBad := func(d data) error {
		if d.Get("note") == "bad" {
			return errors.New(refusal)
		}
		return nil
	}
	picky, bad := thing(nil, onWrite(refuseBad)), up(`note = "bad"`)
	return []Case{
		steps("a create fails after setting the ID, gcp 2700", picky, bad.failing(refusal), up(`note = "good"`)),
		steps("a failed create stays tainted through a refresh", picky, bad.failing(refusal), refresh, up(`note = "good"`)),
		steps("an update fails", picky, up(""), bad.failing(refusal), up(`note = "good"`)),

		steps("a delete fails",
			thing(nil, func(r *schema.Resource) {
				r.DeleteContext = func(_ context.Context, d data, _ any) diag.Diagnostics { return diag.FromErr(refuseBad(d)) }
			}),
			bad, Step{Fails: refusal}, up(`note = "good"`)),

		steps("a validator refuses",
			thing(fields{"size": {Type: schema.TypeInt, Optional: true, ValidateFunc: func(any, string) ([]string, []error) {
				return nil, []error{errors.New("no size fits")}
			}}}),
			up("size = 1").failing("no size fits"), up("")),

		steps("a replacement's error comes before its delete",
			thing(fields{"name": forceNew()}, onPlan(func(d *schema.ResourceDiff) error {
				if d.GetRawState().IsNull() && d.Get("name") == "taken" {
					return errors.New(refusal)
				}
				return nil
			})),
			up(`name = "a"`), up(`name = "taken"`).failing(refusal), up(`name = "a"`)),
	}
}
