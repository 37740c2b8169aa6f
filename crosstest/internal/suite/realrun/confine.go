package main

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"regexp"
	"strings"

	"github.com/planbridge/planbridge/internal/dev/toolchain"
)

// The user's settings could point a provider at an account that matters.
var ambientSetting = regexp.MustCompile(`(?i)^(AWS_\w*|VAULT_\w*|TERRAFORM_VAULT_\w*|KUBE\w*|ETCD\w*|TF_\w*|XDG_\w*|\w*_PROXY)=`)

// confine sets up the services' tools, and then keeps this process and its children from the user's
// settings, home folder and network until the release. A request for any other host goes to a listener that refuses it.
func confine(services ...*service) (release func() error, err error) {
	tools := []*toolchain.Tool{toolchain.Pulumi, toolchain.Terraform}
	for _, s := range services {
		tools = append(append(tools, s.tools...), s.provider)
	}
	for _, tool := range tools {
		if _, err := tool.Path(); err != nil {
			return nil, err
		}
	}
	home, err := os.MkdirTemp("", "realrun-home")
	if err != nil {
		return nil, err
	}
	refuser := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintln(os.Stderr, "refused a request for", r.Host+r.URL.Path)
		w.WriteHeader(http.StatusForbidden)
	}))
	before := os.Environ()
	release = func() error {
		refuser.Close()
		return errors.Join(setEnvironment(before), os.RemoveAll(home))
	}
	for _, setting := range before {
		if match := ambientSetting.FindStringSubmatch(setting); match != nil {
			err = errors.Join(err, os.Unsetenv(match[1]))
		}
	}
	for name, value := range map[string]string{
		"HOME": home, "GOGC": "400", "CHECKPOINT_DISABLE": "1", "HTTP_PROXY": refuser.URL, "HTTPS_PROXY": refuser.URL,
		"AWS_ACCESS_KEY_ID": "dummy-access", "AWS_SECRET_ACCESS_KEY": "dummy-secret",
		"AWS_EC2_METADATA_DISABLED": "true", "AWS_ENDPOINT_URL": refuser.URL,
	} {
		err = errors.Join(err, os.Setenv(name, value))
	}
	if err != nil {
		return nil, errors.Join(err, release())
	}
	return release, nil
}

func setEnvironment(settings []string) (err error) {
	os.Clearenv()
	for _, setting := range settings {
		name, value, _ := strings.Cut(setting, "=")
		err = errors.Join(err, os.Setenv(name, value))
	}
	return err
}
