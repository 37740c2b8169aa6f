package plugin

import (
	"context"
	"errors"
	"fmt"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"github.com/pulumi/pulumi/sdk/v3/proto/go/codegen"
)

// Generate has a language's host translate a program from Pulumi's own language. Loader is where the engine serves schemas.
func Generate(ctx context.Context, host, loader, program string) (files map[string][]byte, _ error) {
	conn, stop, err := launch(host, loader) // a host watches that address to learn of the engine's end
	if err != nil {
		return nil, fmt.Errorf("%s does not start", host)
	}
	defer stop()
	resp, err := pulumirpc.NewLanguageRuntimeClient(conn).GenerateProgram(ctx, &pulumirpc.GenerateProgramRequest{
		Source: map[string]string{"main.pp": program}, LoaderTarget: loader,
	})
	if err != nil {
		return nil, plain(err)
	}
	for _, d := range resp.GetDiagnostics() {
		if d.GetSeverity() == codegen.DiagnosticSeverity_DIAG_ERROR {
			err = errors.Join(err, fmt.Errorf("%s %s", d.GetSummary(), d.GetDetail()))
		}
	}
	return resp.GetSource(), err
}
