package main

import (
	"io"
	"net/http"
)

// ruleGroup has the largest schema of any AWS resource: its statements nest several levels deep.
var ruleGroup = adoption{
	name: "wafv2", title: "WAFv2 rule group", token: "aws:index/wafv2RuleGroup:Wafv2RuleGroup", typeName: "aws_wafv2_rule_group",
	id: "1234/rules/REGIONAL", settings: awsSettings, providerBlock: awsProviderBlock,
}

var ruleGroupAnswers = map[string]string{
	"AWSWAF_20190729.ListTagsForResource": `{"TagInfoForResource": {"TagList": []}}`,
	"AWSWAF_20190729.GetRuleGroup": `{"LockToken": "1", "RuleGroup": {
	  "Id": "1234", "Name": "rules", "Capacity": 50, "ARN": "arn:aws:wafv2:us-east-1:123456789012:regional/rulegroup/rules/1234",
	  "VisibilityConfig": {"MetricName": "rules", "CloudWatchMetricsEnabled": false, "SampledRequestsEnabled": false},
	  "Rules": [{
	    "Name": "countries", "Priority": 1, "Action": {"Block": {}},
	    "VisibilityConfig": {"MetricName": "countries", "CloudWatchMetricsEnabled": false, "SampledRequestsEnabled": false},
	    "Statement": {"AndStatement": {"Statements": [
	      {"GeoMatchStatement": {"CountryCodes": ["NL"]}},
	      {"NotStatement": {"Statement": {"ByteMatchStatement": {
	        "PositionalConstraint": "STARTS_WITH", "SearchString": "L3B1YmxpYw==", "FieldToMatch": {"UriPath": {}},
	        "TextTransformations": [{"Priority": 0, "Type": "LOWERCASE"}]
	      }}}}
	    ]}}
	  }]
	}}`,
}

// ruleGroupAPI is as much of AWS as the import of ruleGroup needs.
func ruleGroupAPI() http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		answer, known := ruleGroupAnswers[r.Header.Get("X-Amz-Target")]
		if !known {
			w.WriteHeader(http.StatusNotFound)
		}
		_, _ = io.WriteString(w, answer) // the provider reports a broken answer
	})
}
