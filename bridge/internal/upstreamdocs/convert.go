package upstreamdocs

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os/exec"
	"slices"
	"strings"

	"github.com/planbridge/planbridge/bridge/override"
	"github.com/planbridge/planbridge/internal/pulumi/pkgschema"
	"github.com/planbridge/planbridge/internal/pulumi/shape"
	"github.com/planbridge/planbridge/internal/pulumi/surface"
)

// request is what the converter reads. The command planbridge-examples declares the same, as it shares no code with
// this module.
type request struct {
	Protocol int             `json:"protocol"`
	Schema   json.RawMessage `json:"schema"`
	// Provider is the name of the upstream's provider block.
	Provider string `json:"provider"`
	// Tokens are by kind and Terraform name, as in "data source pet_dog".
	Tokens map[string]string `json:"tokens"`
	// Fields are by the token of a member or an object type, or "provider", and then by Terraform name.
	Fields map[string]map[string]field `json:"fields"`
	// Parameters holds the Terraform names of a provider function's, in order, by its token.
	Parameters map[string][]string `json:"parameters"`
	Examples   []string            `json:"examples"`
}

type field struct {
	Name      string `json:"name"`
	Flattened bool   `json:"flattened,omitempty"`
	// IsPath says that an asset or an archive stands for a file's name, and not for its content.
	IsPath bool `json:"isPath,omitempty"`
}

// conversion is the converter's answer for one example.
type conversion struct {
	// Code is by language. Under "sh" it has the commands that set the provider's settings.
	Code map[string]string `json:"code"`
	// Problems say why there is no code, or what it lacks.
	Problems []string `json:"problems"`
}

// Convert has a converter, which is an executable, add the examples to the docs. provider is the upstream's name in
// Terraform's configurations, and schema is the package's.
func (g *Gathered) Convert(ctx context.Context, converter, provider string, schema []byte) error {
	req := g.request(provider, schema)
	input, err := json.Marshal(req)
	if err != nil {
		return err
	}
	var stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, converter)
	cmd.Stdin, cmd.Stderr = bytes.NewReader(input), &stderr
	output, err := cmd.Output()
	if err != nil {
		return fmt.Errorf("%w%s", err, strings.TrimRight("\n"+stderr.String(), "\n"))
	}
	var conversions []conversion
	if json.Unmarshal(output, &conversions) != nil || len(conversions) != len(req.Examples) {
		return fmt.Errorf("its answer is not that of planbridge-examples: %.80q", output)
	}
	for _, e := range g.examples {
		i, _ := slices.BinarySearch(req.Examples, e.hcl)
		g.accept(e, conversions[i])
	}
	return nil
}

func (g *Gathered) accept(e example, c conversion) {
	for _, code := range c.Code {
		// The Registry ends a program at the first fence that it finds, also in the middle of a line.
		if strings.Contains(code, "```") || pkgschema.Inert(code) != code {
			c = conversion{Problems: []string{"it holds text that the Registry would read as markup"}}
			break
		}
	}
	line := e.place + ": " + strings.Join(c.Problems, "; ")
	switch {
	case len(c.Code) == 0:
		g.Report.LeftOut = append(g.Report.LeftOut, line)
		return
	case len(c.Problems) > 0:
		g.Report.Partial = append(g.Report.Partial, line)
	default:
		g.Report.Converted++
	}
	g.Docs[exampleKey(e.hcl)] = c.Code
}

func (g *Gathered) request(provider string, schema []byte) request {
	req := request{
		Protocol: 1, Schema: schema, Provider: provider,
		Tokens: map[string]string{}, Fields: map[string]map[string]field{}, Parameters: map[string][]string{},
	}
	req.describe(providerKey, g.surface.Provider)
	for _, m := range g.surface.Members {
		req.Tokens[keyOf(m.Kind, m.Name)] = m.Token
		req.describe(m.Token, m.Root)
		if m.Kind != shape.Function {
			continue
		}
		req.describe(m.Token, m.Result)
		if inner := m.Result.Properties[0].Object; m.Positional && inner != nil {
			req.describe(m.Token, inner) // its fields may be the function's own outputs
		}
		if resolved, err := m.Resolve(); err == nil { // the surface has resolved it once
			for _, parameter := range resolved.Signature.Parameters {
				req.Parameters[m.Token] = append(req.Parameters[m.Token], parameter.Name)
			}
			if rest := resolved.Signature.Variadic; rest != nil {
				req.Parameters[m.Token] = append(req.Parameters[m.Token], rest.Name+"...")
			}
		}
	}
	for _, e := range g.examples {
		req.Examples = append(req.Examples, e.hcl)
	}
	slices.Sort(req.Examples)
	req.Examples = slices.Compact(req.Examples)
	return req
}

func (r *request) describe(token string, root *surface.Object) {
	for _, o := range append(root.Types(), root) {
		key := o.Token
		if o == root {
			key = token
		}
		if r.Fields[key] == nil {
			r.Fields[key] = map[string]field{}
		}
		for _, p := range o.Properties {
			isPath := p.Override.File == override.AssetPath || p.Override.File == override.ArchivePath
			r.Fields[key][p.Schema.Name] = field{p.Name, p.Flatten, isPath}
		}
	}
}
