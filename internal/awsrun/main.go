// Awsrun cross-tests the AWS provider's executable against moto, a mock of AWS on loopback. It prints
// what Terraform did with each resource type, and fails if Pulumi did anything else.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"strings"

	"github.com/planbridge/planbridge/bridge"
	"github.com/planbridge/planbridge/internal/cross"
	"github.com/planbridge/planbridge/internal/cross/trace"
	"github.com/planbridge/planbridge/internal/seam"
	"github.com/planbridge/planbridge/internal/toolchain"
	"github.com/planbridge/planbridge/prc/binary"
)

// generated are the attributes that each mock fills in by chance or by the clock.
var generated = []string{
	"id", "arn", "default_network_acl_id", "default_route_table_id", "default_security_group_id", "main_route_table_id",
	"dhcp_options_id", "key_id", "unique_id", "create_date", "lock_token", "security_group_rule_id",
}

func main() {
	folder := flag.String("differences", "", "a `folder` for every difference and both programs of each step")
	flag.Parse()
	if err := run(*folder); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(folder string) error {
	for _, tool := range []*toolchain.Tool{toolchain.Pulumi, toolchain.Terraform, toolchain.Moto} {
		if _, err := tool.Path(); err != nil { // while there is a network
			return err
		}
	}
	executable, err := toolchain.AWSProvider.Path()
	if err != nil {
		return err
	}
	refuser, err := confine()
	if err != nil {
		return err
	}
	defer refuser.Close()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	var backends []map[string]string
	for range 2 {
		endpoint, stopMoto, err := startMoto(ctx)
		if err != nil {
			return err
		}
		defer stopMoto()
		backends = append(backends, map[string]string{"endpoint": endpoint})
	}
	providers := &pool{source: seam.Unseal(binary.New(executable)), byEndpoint: map[string]*seam.Instance{}}
	defer providers.close()
	return crossTest(ctx, &bridge.Package{Name: "aws", Version: toolchain.AWSProvider.Version(), Upstream: seam.Seal(providers)}, backends, folder)
}

// crossTest runs two cases. The first ends by leaving objects for the second, whose state is empty, to import.
func crossTest(ctx context.Context, aws *bridge.Package, backends []map[string]string, folder string) error {
	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	life, err := play(ctx, backends, []cross.Step{
		{Package: aws, HCL: providerBlock + resources(made, "1")},
		{HCL: providerBlock + resources(made, "2")},
		{Refresh: true, Before: func(vars map[string]string) {
			if err := drift(ctx, vars["endpoint"]); err != nil {
				fail(err)
			}
		}},
		{HCL: providerBlock + resources(found, "1")},
	})
	if err != nil {
		return errors.Join(err, context.Cause(ctx))
	}
	if err := judge(life, folder); err != nil {
		return err
	}
	adoption, err := play(ctx, []map[string]string{withImportIDs(life.Terraform), withImportIDs(life.Pulumi)}, []cross.Step{
		{Package: aws, HCL: providerBlock + resources(found, "1") + imports()},
		{},
	})
	if err == nil {
		err = judge(adoption, folder)
	}
	if err == nil {
		printTable(life.Terraform.Steps, adoption.Terraform.Steps)
		met := slices.Concat(life.Intended, adoption.Intended)
		slices.Sort(met)
		fmt.Printf("\nPulumi did the same. Intended differences that were met: %q\n", slices.Compact(met))
	}
	return err
}

func play(ctx context.Context, backends []map[string]string, steps []cross.Step) (cross.Result, error) {
	results, err := cross.Run(ctx, cross.Options{}, []cross.Case{{
		Name: "aws", Steps: steps, Generated: generated, Secrets: []string{"open-sesame"},
		Backend: func() (vars map[string]string) {
			vars, backends = backends[0], backends[1:]
			return vars
		},
	}})
	if err != nil {
		return cross.Result{}, err
	}
	return results[0], nil
}

func judge(result cross.Result, folder string) error {
	switch report := result.Report(); {
	case report == "":
		return nil
	case folder == "":
		return errors.New(report)
	default:
		return errors.Join(errors.New(report), result.WriteFolder(folder))
	}
}

func printTable(life, adoption []trace.Step) {
	fmt.Println("| Type | Create | Change | Plan after refresh | Destroy | Import | Destroy |\n|---|---|---|---|---|---|---|")
	for _, typeName := range resourceTypes() {
		own, imported := typeName+"."+made, typeName+"."+found
		fmt.Printf("| `%s` | %s |\n", typeName, strings.Join([]string{
			outcome(life[0], own), outcome(life[1], own), string(life[2].Replan.Resource(own).Action), outcome(life[3], own),
			outcome(adoption[0], imported), outcome(adoption[1], imported),
		}, " | "))
	}
}

// outcome is a step's action, and that of its second plan unless that is empty.
func outcome(step trace.Step, address string) string {
	first, second := step.Plan.Resource(address).Action, step.Replan.Resource(address).Action
	if second == trace.None {
		return string(first)
	}
	return fmt.Sprintf("%s; then %s", first, second)
}
