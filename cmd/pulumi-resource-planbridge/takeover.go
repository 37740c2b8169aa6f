package main

import (
	"context"
	"errors"
	"fmt"
	"regexp"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
)

var (
	otherSource = regexp.MustCompile(`\bterraform-provider(\.exe)?(@.*)?$`)
	// otherParameters finds that plugin's in base64, which start with {"remote":{ or {"local":{.
	otherParameters = regexp.MustCompile(`eyJyZW1vdGUiOn|eyJsb2NhbCI6ey`)
)

// checkTakeover refuses to drop the other plugin's defaults unasked. Without its generated names, objects are replaced.
func (a addition) checkTakeover() error {
	if a.Takeover || a.purpose == looking || a.accepted() {
		return nil
	}
	var before parameters
	_ = before.flags().Parse(a.project.arguments(a.Name)) // they were taken once
	saved, found := a.project.inSDK(a.Name)
	if before.Takeover || found && saved.Takeover ||
		otherSource.MatchString(a.project.read().Packages[a.Name].Source) || a.project.sdkHas(a.Name, otherParameters.Match) {
		return fmt.Errorf("the package %s has had the names of the terraform-provider plugin so far. To keep them, and the resources "+
			"of its stacks, give the flag --takeover after --\nThe package was not changed. To do without, run the command again with %s",
			a.Name, a.acceptance())
	}
	return nil
}

// envelopeKey is the output that only planbridge writes.
const envelopeKey = "__planbridge"

// Diff is the last guard, for a project that no longer showed the other plugin when the package was added. That
// plugin does not say which names it has generated.
func (p *plugin) Diff(ctx context.Context, req *pulumirpc.DiffRequest) (*pulumirpc.DiffResponse, error) {
	resp, err := p.Server.Diff(ctx, req)
	losesName := req.GetOldInputs().GetFields()["name"] != nil && req.GetNews().GetFields()["name"] == nil
	if len(resp.GetReplaces()) > 0 && losesName && !p.chosen.Takeover && req.GetOlds().GetFields()[envelopeKey] == nil {
		return nil, errors.New("this object would be replaced and lose its name, which another plugin may have generated. To keep it, " +
			"add the package with --takeover, or set name. If the name is to go, run `pulumi refresh` with it set, and then take it out")
	}
	return resp, err
}
