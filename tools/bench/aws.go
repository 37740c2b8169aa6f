package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"

	"github.com/planbridge/planbridge/internal/dev/toolchain"
	"github.com/planbridge/planbridge/internal/fixture/workload"
	"github.com/planbridge/planbridge/tools/bench/side"
)

const (
	awsProgram = `
config:
  aws:region: {value: us-east-1}
  aws:skipCredentialsValidation: {value: true}
  aws:skipMetadataApiCheck: {value: "true"}
  aws:skipRequestingAccountId: {value: true}
resources:
  logs: {type: "aws:index/cloudwatchLogGroup:CloudwatchLogGroup", properties: {name: logs, retentionInDays: 7}}
`
	awsProviderBlock = `
provider "aws" {
  region                      = "us-east-1"
  skip_credentials_validation = true
  skip_metadata_api_check     = "true"
  skip_requesting_account_id  = true
}
`
	awsConfiguration = awsProviderBlock + `
resource "aws_cloudwatch_log_group" "logs" {
  name              = "logs"
  retention_in_days = 7
}
`
)

var awsSettings = workload.Inputs{
	"region": "us-east-1", "skipCredentialsValidation": true, "skipMetadataApiCheck": "true", "skipRequestingAccountId": true,
}

// withAWS hands over the AWS provider with dummy keys, and with an endpoint on loopback for every service.
func (b *bench) withAWS(api http.Handler, use func(release) error) error {
	r, err := b.installed("aws", toolchain.AWSProvider)
	if err != nil {
		return err
	}
	cloud := httptest.NewServer(api)
	defer cloud.Close()
	r.env = []string{
		"AWS_ENDPOINT_URL=" + cloud.URL, "AWS_ENDPOINT_URL_WAFV2=" + cloud.URL,
		"AWS_ACCESS_KEY_ID=none", "AWS_SECRET_ACCESS_KEY=none", "AWS_SESSION_TOKEN=", "AWS_PROFILE=",
		"AWS_CONFIG_FILE=" + os.DevNull, "AWS_SHARED_CREDENTIALS_FILE=" + os.DevNull,
	}
	return use(r)
}

// awsBridges measures the AWS provider's unmodified executable under each bridge's no-code plugin.
func (b *bench) awsBridges() error {
	return b.withAWS(http.NotFoundHandler(), func(r release) error {
		return each(b.among(side.Planbridge, side.Peer), func(s side.Side) error { return b.awsFromEmptyCaches(r, s) })
	})
}

// awsFromEmptyCaches asks for the package schema, and then previews one new resource twice.
func (b *bench) awsFromEmptyCaches(r release, s side.Side) error {
	note := func(title string, used usage) {
		b.report.note(aws, title+": CPU", timeUnit, s, used.cpu)
		b.report.note(aws, title+": the plugin's CPU", timeUnit, s, used.cpuOf[thePlugin])
		b.report.note(aws, title+": peak memory", bytesUnit, s, used.peak)
		b.report.note(aws, title+": the plugin's peak", bytesUnit, s, used.peakOf[thePlugin])
	}
	executable, err := b.noCode(s)
	if err != nil {
		return err
	}
	schema, used, err := b.schemaOf(r, executable, b.folder("cache", "schema"))
	if err != nil {
		return err
	}
	if len(schema.Resources) < 1000 {
		return fmt.Errorf("the schema has only %d resources", len(schema.Resources))
	}
	note("package schema", used)
	b.report.note(aws, "package schema: size", bytesUnit, s, float64(schema.size))
	b.report.note(aws, "package schema: object types", countUnit, s, float64(len(schema.Types)))

	stack, err := b.noCodeStack("aws", s, r, schema, awsProgram)
	if err != nil {
		return err
	}
	defer stack.Close()
	for _, title := range []string{"first preview", "second preview"} {
		used, err := measureTree(func() error { return runCLI(stack, "2 to create", previewCommand) })
		if err != nil {
			return err
		}
		note(title, used)
	}
	return nil
}
