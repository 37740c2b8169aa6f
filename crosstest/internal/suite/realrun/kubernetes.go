package main

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"

	"github.com/zclconf/go-cty/cty"

	"github.com/planbridge/planbridge/internal/dev/toolchain"
)

const kubernetesToken = "dummy-admin-token"

var kubernetes = service{
	name: "kubernetes", provider: toolchain.KubernetesProvider, tools: []*toolchain.Tool{toolchain.Kubernetes, toolchain.Etcd},
	start: startKubernetes, drift: driftKubernetes, importID: kubernetesImportID,
	first:        []string{"kubernetes_manifest.LABEL_definition"},
	unimportable: []string{"kubernetes_labels"},
	generated:    []string{"uid", "resource_version"},
	// The second is the first in base64, as the API has it.
	secrets: []string{"open-sesame", "b3Blbi1zZXNhbW", kubernetesToken},
}

// startKubernetes starts a control plane with no nodes.
func startKubernetes(ctx context.Context, on *servers) (vars, error) {
	etcd, etcdErr := toolchain.Etcd.Path()
	apiServer, apiServerErr := toolchain.Kubernetes.Path()
	dir, dirErr := on.folder()
	ports, portsErr := freePorts(3)
	if err := errors.Join(etcdErr, apiServerErr, dirErr, portsErr); err != nil {
		return nil, err
	}
	store, peer := "http://127.0.0.1:"+ports[0], "http://127.0.0.1:"+ports[1]
	at := vars{"endpoint": "https://127.0.0.1:" + ports[2], "token": kubernetesToken}
	if err := errors.Join(
		os.WriteFile(filepath.Join(dir, "tokens"), []byte(kubernetesToken+",admin,1,system:masters\n"), 0o600),
		os.WriteFile(filepath.Join(dir, "kubeconfig"), fmt.Appendf(nil, kubeconfig, at["endpoint"], kubernetesToken), 0o600),
	); err != nil {
		return nil, err
	}
	for _, each := range []server{{
		dir: dir, executable: etcd,
		args: []string{
			"--data-dir=etcd", "--unsafe-no-fsync", "--listen-client-urls=" + store, "--advertise-client-urls=" + store,
			"--listen-peer-urls=" + peer, "--initial-advertise-peer-urls=" + peer, "--initial-cluster=default=" + peer,
		},
		ready: func() error { return call(ctx, http.DefaultClient, http.MethodGet, store+"/health", "", http.Header{}) },
	}, {
		dir: dir, executable: apiServer,
		args: []string{
			"--etcd-servers=" + store, "--bind-address=127.0.0.1", "--secure-port=" + ports[2], "--advertise-address=127.0.0.1",
			"--endpoint-reconciler-type=none", "--service-cluster-ip-range=10.0.0.0/24", "--token-auth-file=tokens", "--cert-dir=.",
			// It makes apiserver.key and apiserver.crt before it reads these.
			"--service-account-key-file=apiserver.key", "--service-account-signing-key-file=apiserver.key",
			"--service-account-issuer=" + at["endpoint"],
			// Both serve busy clusters, and cost time in an idle one.
			"--watch-cache=false", "--enable-priority-and-fairness=false",
			// It adds finalizers that only further controllers remove.
			"--disable-admission-plugins=StorageObjectInUseProtection",
		},
		ready: func() error {
			certificate, err := os.ReadFile(filepath.Join(dir, "apiserver.crt"))
			if err != nil {
				return err
			}
			at["certificate"] = string(certificate)
			if err := callKubernetes(ctx, at, http.MethodGet, "readyz", ""); err != nil {
				return err
			}
			// The first request for this builds it, which on a busy machine takes longer than the provider waits.
			return callKubernetes(ctx, at, http.MethodGet, "openapi/v2", "")
		},
	}, {
		// The provider waits for what these controllers do.
		dir: dir, executable: filepath.Join(filepath.Dir(apiServer), "kube-controller-manager"),
		args: []string{
			"--kubeconfig=kubeconfig", "--secure-port=0", "--leader-elect=false", "--kube-api-qps=500", "--kube-api-burst=500",
			"--controllers=namespace,garbagecollector,resourcequota,persistentvolume-binder,serviceaccount",
		},
		ready: func() error {
			return callKubernetes(ctx, at, http.MethodGet, "api/v1/namespaces/default/serviceaccounts/default", "")
		},
	}} {
		if err := on.start(ctx, each); err != nil {
			return nil, err
		}
	}
	return at, nil
}

const kubeconfig = `apiVersion: v1
kind: Config
clusters: [{name: it, cluster: {server: %q, certificate-authority: apiserver.crt}}]
users: [{name: it, user: {token: %q}}]
contexts: [{name: it, context: {cluster: it, user: it}}]
current-context: it
`

func driftKubernetes(ctx context.Context, at vars) error {
	return errors.Join(
		callKubernetes(ctx, at, http.MethodPatch, "apis/made.example.test/v1/widgets/widget-1", `{"spec": {"size": 99}}`),
		callKubernetes(ctx, at, http.MethodPatch, "api/v1/namespaces/made/secrets/credentials", `{"stringData": {"password": "open-sesame-drifted"}}`),
		callKubernetes(ctx, at, http.MethodDelete, "api/v1/namespaces/made/configmaps/settings-1", ""),
	)
}

func callKubernetes(ctx context.Context, at vars, method, path, body string) error {
	trusted := x509.NewCertPool()
	trusted.AppendCertsFromPEM([]byte(at["certificate"]))
	client := &http.Client{Transport: &http.Transport{TLSClientConfig: &tls.Config{RootCAs: trusted}}}
	return call(ctx, client, method, at["endpoint"]+"/"+path, body, http.Header{
		"Authorization": {"Bearer " + at["token"]}, "Content-Type": {"application/merge-patch+json"},
	})
}

func kubernetesImportID(typeName string, state cty.Value) string {
	if typeName != "kubernetes_manifest" {
		return state.GetAttr("id").AsString()
	}
	manifest := state.GetAttr("manifest")
	return fmt.Sprintf("apiVersion=%s,kind=%s,name=%s", manifest.GetAttr("apiVersion").AsString(),
		manifest.GetAttr("kind").AsString(), manifest.GetAttr("metadata").GetAttr("name").AsString())
}
