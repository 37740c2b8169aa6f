package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"regexp"
	"strings"

	"github.com/planbridge/planbridge/internal/toolchain"
)

// confine keeps this process and its children from the user's AWS account and from the network. A
// request for anything but a mock goes to the listener that it returns, which refuses it.
func confine() (*httptest.Server, error) {
	refuser := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintln(os.Stderr, "refused a request for", r.Host+r.URL.Path)
		w.WriteHeader(http.StatusForbidden)
	}))
	var err error
	for _, setting := range os.Environ() {
		name, _, _ := strings.Cut(setting, "=")
		if strings.HasPrefix(name, "AWS_") || strings.HasPrefix(name, "TF_") || strings.HasSuffix(strings.ToUpper(name), "_PROXY") {
			err = errors.Join(err, os.Unsetenv(name))
		}
	}
	for name, value := range map[string]string{
		"AWS_ACCESS_KEY_ID": "dummy-access", "AWS_SECRET_ACCESS_KEY": "dummy-secret",
		"AWS_CONFIG_FILE": os.DevNull, "AWS_SHARED_CREDENTIALS_FILE": os.DevNull,
		"AWS_EC2_METADATA_DISABLED": "true", "CHECKPOINT_DISABLE": "1",
		"AWS_ENDPOINT_URL": refuser.URL, "HTTP_PROXY": refuser.URL, "HTTPS_PROXY": refuser.URL,
	} {
		err = errors.Join(err, os.Setenv(name, value))
	}
	return refuser, err
}

var listening = regexp.MustCompile(`http://127\.0\.0\.1:\d+`)

// startMoto starts an empty mock of AWS.
func startMoto(ctx context.Context) (endpoint string, stop func(), err error) {
	moto, err := toolchain.Moto.Path()
	if err != nil {
		return "", nil, err
	}
	server := exec.CommandContext(ctx, moto, "--host", "127.0.0.1", "--port", "0")
	server.Env = append(os.Environ(), "MOTO_EC2_LOAD_DEFAULT_AMIS=false")
	log, err := server.StderrPipe()
	if err == nil {
		err = server.Start()
	}
	if err != nil {
		return "", nil, err
	}
	stop = func() { _, _ = server.Process.Kill(), server.Wait() } // it has nothing to save
	var said []string
	for lines := bufio.NewScanner(log); lines.Scan(); said = append(said, lines.Text()) {
		if endpoint = listening.FindString(lines.Text()); endpoint != "" {
			go func() { _, _ = io.Copy(io.Discard, log) }() // one line for each request
			return endpoint, stop, nil
		}
	}
	stop()
	return "", nil, errors.New("moto did not start:\n" + strings.Join(said, "\n"))
}

// drift changes one object and deletes another, behind the back of whoever manages them.
func drift(ctx context.Context, endpoint string) error {
	return errors.Join(
		callAWS(ctx, endpoint, "logs", "Logs_20140328.PutRetentionPolicy", `{"logGroupName": "made-logs", "retentionInDays": 90}`),
		callAWS(ctx, endpoint, "ecr", "AmazonEC2ContainerRegistry_V20150921.DeleteRepository", `{"repositoryName": "made-images"}`),
	)
}

func callAWS(ctx context.Context, endpoint, service, target, body string) error {
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, endpoint, strings.NewReader(body))
	if err != nil {
		return err
	}
	req.Header.Set("X-Amz-Target", target)
	req.Header.Set("Content-Type", "application/x-amz-json-1.1")
	// moto reads the service from this, and checks no signature.
	req.Header.Set("Authorization", "AWS4-HMAC-SHA256 Credential=dummy-access/20260101/us-east-1/"+service+"/aws4_request")
	resp, err := http.DefaultClient.Do(req)
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	if resp.StatusCode != http.StatusOK {
		return fmt.Errorf("%s: %s", target, resp.Status)
	}
	return nil
}
