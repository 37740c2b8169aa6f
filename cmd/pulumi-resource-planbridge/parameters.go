package main

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/spf13/pflag"

	"github.com/planbridge/planbridge/cmd/pulumi-resource-planbridge/internal/attach"
	"github.com/planbridge/planbridge/cmd/pulumi-resource-planbridge/internal/overrides"
	"github.com/planbridge/planbridge/cmd/pulumi-resource-planbridge/internal/pin"
)

// parameters are saved in a project's SDK and in its stacks, as JSON. Later runs get nothing else.
type parameters struct {
	Name string `json:"name"`
	pin.Pin
	selection
	// PlainSettings are the attribute paths of provider settings that are not secret, whatever they look like.
	PlainSettings []string `json:"plainSettings,omitempty"`
	// Names is a lock of only the names that are not the defaults, so that a stack needs no project's file.
	Names string `json:"names,omitempty"`
	// Takeover gives the package the defaults of pulumi-terraform-bridge's terraform-provider plugin.
	Takeover bool `json:"takeover,omitempty"`
	// Overrides are those of the project's file, as it was when the SDK was generated.
	Overrides overrides.Set `json:"overrides,omitzero"`
}

// sameChoices reports whether two parameters make the same package of one executable.
func (p parameters) sameChoices(other parameters) bool {
	return p.equals(other.selection) && p.Takeover == other.Takeover && p.Overrides.Equals(other.Overrides)
}

func (p *parameters) flags() *pflag.FlagSet {
	flags := pflag.NewFlagSet(pluginName, pflag.ContinueOnError)
	flags.SetOutput(io.Discard)
	flags.SortFlags = false
	flags.StringVar(&p.Name, "name", "", "the package's `NAME` (default: the provider's)")
	flags.StringSliceVar(&p.Include, "include", nil, "keep only the Terraform types that match these `PATTERNS`, such as aws_s3_*,aws_vpc")
	flags.StringSliceVar(&p.Exclude, "exclude", nil, "leave out the types that match these `PATTERNS`")
	flags.StringSliceVar(&p.PlainSettings, "plain-settings", nil, "do not make secret the provider settings at these Terraform `PATHS`, such as token,auth.password")
	flags.StringVar(&p.Address, "address", "", "the source `ADDRESS` of the executable at PATH (default: hashicorp/NAME)")
	flags.BoolVar(&p.Takeover, "takeover", false, "keep the names and the stacks of Pulumi's terraform-provider plugin")
	return flags
}

func usage() string {
	return `Usage:
  pulumi package add planbridge [HOST/]NAMESPACE/NAME [VERSION] [-- FLAGS]
  pulumi package add planbridge PATH [VERSION] [-- FLAGS]

Flags:
` + new(parameters).flags().FlagUsages() + `
A release that can break programs is refused until ` + acceptVariable + `=NAME@VERSION accepts it.
Overrides go in planbridge.NAME.yaml, beside Pulumi.yaml. Run pulumi install after each change.
A provider that ` + attach.Variable + ` names is used in place of the executable.
`
}

func misuse(problem string) error { return errors.New(problem + "\n\n" + usage()) }

var packageName = regexp.MustCompile(`^[a-z][a-z0-9]*(-[a-z0-9]+)*$`)

// fromArguments reads what follows `pulumi package add planbridge`, and pins the provider. A relative
// path starts in dir, or with none in the working directory.
func fromArguments(ctx context.Context, dir string, args []string) (p parameters, err error) {
	flags := p.flags()
	if err := flags.Parse(args); err != nil {
		return p, misuse(err.Error())
	}
	source, version := flags.Arg(0), flags.Arg(1)
	switch {
	case source == "" || flags.NArg() > 2:
		return p, misuse("name one provider, and at most one version")
	case isPath(dir, source):
		p.Pin, err = pin.Local(within(dir, source), p.Address, version)
	case p.Address != "":
		return p, misuse("--address goes with a path, and there is no file " + source)
	default:
		p.Pin, err = pinAddress(ctx, source, strings.TrimPrefix(version, "v"))
	}
	if err != nil {
		return p, err
	}
	if p.Name = cmp.Or(p.Name, p.Pin.Name()); !packageName.MatchString(p.Name) || p.Name == "pulumi" || p.Name == pluginName {
		return p, fmt.Errorf("a package cannot be named %q; choose another name with --name, of lower-case letters, digits and hyphens", p.Name)
	}
	return p, nil
}

// isPath also holds for a missing file that is plainly meant as one, so that no registry is asked for it.
func isPath(dir, source string) bool {
	info, err := os.Stat(within(dir, source))
	return err == nil && !info.IsDir() ||
		filepath.IsAbs(source) || strings.ContainsAny(source[:1], ".~") || strings.HasPrefix(filepath.Base(source), pin.FilePrefix)
}

func within(dir, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, path)
}

// fromSaved refuses a field that it does not know, which a later plugin may rely on.
func fromSaved(saved []byte) (p parameters, err error) {
	decoder := json.NewDecoder(bytes.NewReader(saved))
	decoder.DisallowUnknownFields()
	if err = decoder.Decode(&p); err == nil && (p.Name == "" || p.Address == "" || p.Version == "" || p.Checksum == "") {
		err = errors.New("the name, address, version or checksum is missing")
	}
	if err != nil {
		return p, fmt.Errorf("the package's saved parameters are damaged, or from a later planbridge; `pulumi install` writes them again: %w", err)
	}
	return p, nil
}
