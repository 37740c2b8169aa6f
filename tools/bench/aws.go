package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"github.com/planbridge/planbridge/internal/dev/toolchain"
	"github.com/planbridge/planbridge/tools/bench/side"
)

// noCodePlugins serve any provider's executable.
var noCodePlugins = map[side.Side]target{
	side.Planbridge: {name: "pulumi-resource-planbridge", module: ".", pkg: "./cmd/pulumi-resource-planbridge"},
	side.Peer:       {name: "peer/pulumi-resource-terraform-provider", module: "tools/upstreambridge", pkg: "github.com/pulumi/pulumi-terraform-bridge/v3/dynamic"},
}

const awsProgram = `
config:
  aws:region: {value: us-east-1}
  aws:skipCredentialsValidation: {value: true}
  aws:skipMetadataApiCheck: {value: "true"}
  aws:skipRequestingAccountId: {value: true}
resources:
  logs: {type: "aws:index/cloudwatchLogGroup:CloudwatchLogGroup", properties: {name: logs, retentionInDays: 7}}
`

// packageSchema is what the benchmark reads of one.
type packageSchema struct {
	Name, Version    string
	Resources, Types map[string]struct{}
	Parameterization struct {
		BaseProvider struct{ Name, Version string }
		Parameter    string
	}
}

// noCode measures the AWS provider's unmodified executable under each bridge's no-code plugin.
func (b *bench) noCode() error {
	installed, err := toolchain.AWSProvider.Path()
	if err != nil {
		return err
	}
	provider := filepath.Join(b.folder("aws"), "terraform-provider-aws") // the peer takes the name from the path
	if err := cmp.Or(os.Mkdir(b.folder("aws"), 0o755), os.Symlink(installed, provider)); err != nil {
		return err
	}
	figures := map[string]samples{}
	return each(b.among(side.Planbridge, side.Peer), func(s side.Side) error {
		note := func(title string, u unit, value float64) {
			if figures[title] == nil {
				figures[title] = samples{}
				b.report.add(aws, title, u, figures[title])
			}
			figures[title].add(s, value)
		}
		executable, err := b.plugins.executable(noCodePlugins[s])
		if err != nil {
			return err
		}
		schema, err := b.awsSchema(executable, provider, note)
		if err != nil {
			return err
		}
		return b.awsPreviews(s, executable, schema, note)
	})
}

type noter func(title string, u unit, value float64)

func (note noter) usage(title string, used usage) {
	note(title+": CPU", timeUnit, used.cpu)
	note(title+": the plugin's CPU", timeUnit, used.pluginCPU)
	note(title+": peak memory", bytesUnit, used.peak)
	note(title+": the plugin's peak", bytesUnit, used.pluginPeak)
}

// awsSchema asks a new plugin with empty caches for the package schema.
func (b *bench) awsSchema(executable, provider string, note noter) (schema packageSchema, err error) {
	var text string
	used, err := measureTree(func() error {
		p, err := b.launch(executable, "XDG_CACHE_HOME="+b.folder("cache", "schema"))
		if err != nil {
			return err
		}
		defer p.stop()
		named, err := p.Parameterize(ctx, &pulumirpc.ParameterizeRequest{
			Parameters: &pulumirpc.ParameterizeRequest_Args{Args: &pulumirpc.ParameterizeRequest_ParametersArgs{Args: []string{provider}}},
		})
		if err != nil {
			return err
		}
		resp, err := p.GetSchema(ctx, &pulumirpc.GetSchemaRequest{SubpackageName: named.GetName(), SubpackageVersion: named.GetVersion()})
		text = resp.GetSchema()
		return err
	})
	if err = cmp.Or(err, json.Unmarshal([]byte(text), &schema)); err != nil {
		return schema, err
	}
	if len(schema.Resources) < 1000 {
		return schema, fmt.Errorf("the schema has only %d resources", len(schema.Resources))
	}
	note.usage("package schema", used)
	note("package schema: size", bytesUnit, float64(len(text)))
	note("package schema: object types", countUnit, float64(len(schema.Types)))
	return schema, nil
}

// awsPreviews previews one new resource twice, starting with empty caches.
func (b *bench) awsPreviews(s side.Side, executable string, schema packageSchema, note noter) error {
	stack, err := b.newStack("aws", s)
	if err != nil {
		return err
	}
	defer stack.Close()
	nowhere := httptest.NewServer(http.NotFoundHandler())
	defer nowhere.Close()
	stack.Env = append(stack.Env, "XDG_CACHE_HOME="+b.folder("cache", "preview"), "AWS_ENDPOINT_URL="+nowhere.URL,
		"AWS_ACCESS_KEY_ID=none", "AWS_SECRET_ACCESS_KEY=none", "AWS_SESSION_TOKEN=", "AWS_PROFILE=",
		"AWS_CONFIG_FILE="+os.DevNull, "AWS_SHARED_CREDENTIALS_FILE="+os.DevNull)

	// This is the file that `pulumi package add` writes, which would cost one more schema.
	base, folder := schema.Parameterization.BaseProvider, filepath.Join(stack.Dir, "sdks", schema.Name)
	declaration := fmt.Sprintf("packageDeclarationVersion: 1\nname: %q\nversion: %q\nparameterization: {name: %q, version: %q, value: %q}\n",
		base.Name, base.Version, schema.Name, schema.Version, schema.Parameterization.Parameter)
	if err := errors.Join(stack.Install(base.Name, base.Version, executable), stack.WriteProgram(awsProgram), os.MkdirAll(folder, 0o755),
		os.WriteFile(filepath.Join(folder, schema.Name+".yaml"), []byte(declaration), 0o644)); err != nil {
		return err
	}
	for _, title := range []string{"first preview", "second preview"} {
		used, err := measureTree(func() error { return runCLI(stack, "2 to create", previewCommand) })
		if err != nil {
			return err
		}
		note.usage(title, used)
	}
	return nil
}
