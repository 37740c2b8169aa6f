package main

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"github.com/planbridge/planbridge/internal/dev/pulumicli"
	"github.com/planbridge/planbridge/internal/dev/roundtrip"
	"github.com/planbridge/planbridge/internal/dev/toolchain"
)

// thereAndBack has Terraform create a selection, and moves its state to Pulumi and back. It returns the number of
// resources. With stateAlone it does so a second time, where the converter does not see the configuration, and
// the engine writes the program.
func thereAndBack(ctx context.Context, s selection, stateAlone bool) (moved int, err error) {
	running := &servers{}
	defer func() { err = errors.Join(err, running.stop()) }()
	at, startErr := s.start(ctx, running)
	root, rootErr := running.folder()
	if err := errors.Join(startErr, rootErr); err != nil {
		return 0, err
	}
	folder, err := roundtrip.NewFolder(root, toolchain.Terraform, s.provider)
	if err != nil {
		return 0, err
	}
	t := trip{selection: s, folder: folder, on: running}
	stack, err := t.newStack()
	if err != nil {
		return 0, err
	}
	if err := t.create(stack, at); err != nil {
		return 0, err
	}
	if err := t.move(stack, folder.Dir, roundtrip.ImportWithProgram); err != nil || !stateAlone {
		return len(s.all), err
	}
	// The second stack takes the first one's settings, as nothing shows them now.
	second, stackErr := t.newStack()
	bare, bareErr := running.folder()
	if err := errors.Join(stackErr, bareErr, copyFile(folder.Dir, bare, ".terraform.lock.hcl"), copyFile(stack.Dir, second.Dir, "Pulumi.test.yaml")); err != nil {
		return 0, err
	}
	if err := t.move(second, bare, roundtrip.Import); err != nil {
		return 0, fmt.Errorf("with the state alone: %w", err)
	}
	return len(s.all), nil
}

func copyFile(from, to, name string) error {
	text, err := os.ReadFile(filepath.Join(from, name))
	return errors.Join(err, os.WriteFile(filepath.Join(to, name), text, 0o600))
}

type trip struct {
	selection
	folder *roundtrip.Folder
	on     *servers
}

func (t trip) newStack() (*pulumicli.Stack, error) {
	root, err := t.on.folder()
	if err != nil {
		return nil, err
	}
	stack, err := pulumicli.New(root)
	if err != nil {
		return nil, err
	}
	t.on.cleanUps = append(t.on.cleanUps, func() error {
		stack.Close()
		return nil
	})
	return stack, t.folder.Prepare(stack)
}

// create writes the provider's settings as constants, and applies until Terraform's own plan is empty.
func (t trip) create(stack *pulumicli.Stack, at vars) error {
	block, err := files.ReadFile(t.name + "/provider.tf")
	settings := string(block)
	for _, name := range slices.Sorted(maps.Keys(at)) {
		constant := string(hclwrite.TokensForValue(cty.StringVal(at[name])).Bytes())
		settings = strings.NewReplacer("sensitive(var."+name+")", constant, "var."+name, constant).Replace(settings)
	}
	apply := func(some resources) error {
		if err := t.folder.Write("main.tf", settings+some.hcl(made)); err != nil {
			return err
		}
		_, err := t.folder.Run(stack, "apply", "-auto-approve")
		return err
	}
	if err := errors.Join(err, t.folder.Write("main.tf", settings)); err != nil {
		return err
	}
	_, err = t.folder.Run(stack, "init")
	for _, some := range []resources{t.all.only(t.first...), t.all, t.all} {
		if err == nil && len(some) > 0 {
			err = apply(some)
		}
	}
	if err == nil {
		_, err = t.folder.Run(stack, "plan", "-detailed-exitcode")
	}
	return err
}

type importer func(stack *pulumicli.Stack, state string, flags ...string) (pulumicli.Result, error)

func (t trip) move(stack *pulumicli.Stack, terraformDir string, run importer) error {
	imported, err := run(stack, t.folder.StatePath(), "--terraform-dir", terraformDir)
	if err != nil {
		return err
	}
	previewed, err := stack.Run("preview", "--diff")
	if err != nil {
		return err
	}
	if len(previewed.Changes()) > 0 || len(previewed.Steps) != len(t.all) {
		return fmt.Errorf("the first preview of %d resources has %v\n%s", len(t.all), previewed.Changes(), previewed.Output)
	}
	shown := imported.Output + imported.Events + previewed.Output + previewed.Events
	stored, stateErr := stack.State()
	program, programErr := os.ReadFile(filepath.Join(stack.Dir, roundtrip.Program))
	before, beforeErr := os.ReadFile(t.folder.StatePath())
	after, _, exportErr := roundtrip.Export(stack)
	if err := errors.Join(stateErr, programErr, beforeErr, exportErr); err != nil {
		return err
	}
	for _, secret := range t.secrets {
		if strings.Contains(shown+stored.JSON+string(program), secret) {
			return fmt.Errorf("%q is readable", secret)
		}
	}
	if differences, err := roundtrip.Differences(before, after); differences != "" || err != nil {
		return errors.Join(err, fmt.Errorf("the state came back changed (-before +after):\n%s", differences))
	}
	if err := t.folder.Write("terraform.tfstate", string(after)); err != nil {
		return err
	}
	_, err = t.folder.Run(stack, "plan", "-detailed-exitcode")
	return errors.Join(err, t.folder.Write("terraform.tfstate", string(before)))
}
