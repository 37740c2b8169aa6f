package main

import (
	"context"
	"errors"
	"net/http"

	"github.com/zclconf/go-cty/cty"

	"github.com/planbridge/planbridge/internal/dev/toolchain"
)

// aws is served by moto, a mock.
var aws = service{
	name: "aws", provider: toolchain.AWSProvider, tools: []*toolchain.Tool{toolchain.Moto},
	start: startMoto, drift: driftAWS, importID: awsImportID,
	generated: []string{
		"id", "arn", "default_network_acl_id", "default_route_table_id", "default_security_group_id", "main_route_table_id",
		"dhcp_options_id", "key_id", "unique_id", "create_date", "lock_token", "security_group_rule_id",
	},
	secrets: []string{"open-sesame"},
}

func startMoto(ctx context.Context, on *servers) (vars, error) {
	moto, motoErr := toolchain.Moto.Path()
	dir, dirErr := on.folder()
	ports, portsErr := freePorts(1)
	if err := errors.Join(motoErr, dirErr, portsErr); err != nil {
		return nil, err
	}
	at := vars{"endpoint": "http://127.0.0.1:" + ports[0]}
	return at, on.start(ctx, server{
		dir: dir, executable: moto, args: []string{"--host", "127.0.0.1", "--port", ports[0]},
		env:   []string{"MOTO_EC2_LOAD_DEFAULT_AMIS=false"},
		ready: func() error { return callAWS(ctx, at, "logs", "Logs_20140328.DescribeLogGroups", "{}") },
	})
}

func driftAWS(ctx context.Context, at vars) error {
	return errors.Join(
		callAWS(ctx, at, "logs", "Logs_20140328.PutRetentionPolicy", `{"logGroupName": "made-logs", "retentionInDays": 90}`),
		callAWS(ctx, at, "ecr", "AmazonEC2ContainerRegistry_V20150921.DeleteRepository", `{"repositoryName": "made-images"}`),
	)
}

func callAWS(ctx context.Context, at vars, api, target, body string) error {
	return call(ctx, http.DefaultClient, http.MethodPost, at["endpoint"], body, http.Header{
		"X-Amz-Target": {target}, "Content-Type": {"application/x-amz-json-1.1"},
		// moto reads the API from this, and checks no signature.
		"Authorization": {"AWS4-HMAC-SHA256 Credential=dummy-access/20260101/us-east-1/" + api + "/aws4_request"},
	})
}

func awsImportID(typeName string, state cty.Value) string {
	id := state.GetAttr("id").AsString()
	if typeName == "aws_wafv2_rule_group" {
		id += "/" + state.GetAttr("name").AsString() + "/" + state.GetAttr("scope").AsString()
	}
	return id
}
