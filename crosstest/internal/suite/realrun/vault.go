package main

import (
	"context"
	"errors"
	"net/http"

	"github.com/zclconf/go-cty/cty"

	"github.com/planbridge/planbridge/internal/dev/toolchain"
)

const vaultToken = "dummy-root-token"

var vault = service{
	name: "vault", provider: toolchain.VaultProvider, tools: []*toolchain.Tool{toolchain.Vault},
	start: startVault, drift: driftVault,
	importID: func(_ string, state cty.Value) string { return state.GetAttr("id").AsString() },
	unimportable: []string{
		"vault_pki_secret_backend_root_cert", "vault_pki_secret_backend_intermediate_cert_request",
		"vault_pki_secret_backend_root_sign_intermediate", "vault_pki_secret_backend_intermediate_set_signed",
		"vault_pki_secret_backend_cert", "vault_approle_auth_backend_role_secret_id", "vault_identity_group_policies",
		"vault_identity_oidc_assignment", "vault_identity_oidc_client", "vault_cert_auth_backend_role",
	},
	generated: []string{
		"id", "accessor", "certificate", "issuing_ca", "ca_chain", "certificate_bundle", "csr", "serial_number", "expiration",
		"issuer_id", "key_id", "imported_issuers", "imported_keys", "private_key", "public_key",
		"client_id", "client_secret", "client_token", "lease_started", "created_time", "creation_time",
	},
	// The last three mark what Vault generates: private keys, tokens and OIDC client secrets.
	secrets: []string{"open-sesame", vaultToken, "PRIVATE KEY", "hvs.", "hvo_secret"},
}

func startVault(ctx context.Context, on *servers) (vars, error) {
	executable, vaultErr := toolchain.Vault.Path()
	dir, dirErr := on.folder()
	ports, portsErr := freePorts(1)
	if err := errors.Join(vaultErr, dirErr, portsErr); err != nil {
		return nil, err
	}
	address := "127.0.0.1:" + ports[0]
	at := vars{"endpoint": "http://" + address, "token": vaultToken}
	return at, on.start(ctx, server{
		dir: dir, executable: executable,
		args:  []string{"server", "-dev", "-dev-no-store-token", "-dev-root-token-id=" + vaultToken, "-dev-listen-address=" + address},
		ready: func() error { return callVault(ctx, at, http.MethodGet, "secret/config", "") }, // its last mount
	})
}

func driftVault(ctx context.Context, at vars) error {
	return errors.Join(
		callVault(ctx, at, http.MethodPut, "sys/policies/acl/made-reader-1", `{"policy": "path \"*\" { capabilities = [\"deny\"] }"}`),
		callVault(ctx, at, http.MethodPut, "made-kv/api-1", `{"key": "open-sesame-drifted"}`),
		callVault(ctx, at, http.MethodDelete, "made-kv/database", ""),
	)
}

func callVault(ctx context.Context, at vars, method, path, body string) error {
	return call(ctx, http.DefaultClient, method, at["endpoint"]+"/v1/"+path, body, http.Header{"X-Vault-Token": {at["token"]}})
}
