package main

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/planbridge/planbridge/crosstest/internal/cross"
	"github.com/planbridge/planbridge/internal/dev/roundtrip"
)

// Each sample has all that its resources refer to. The comparison is the test. The rows, which are
// Terraform's own actions, show that it reaches each step: a chain outlives its root, and a claim its
// storage class.
func TestSamplesOfVaultAndKubernetesMatchTerraform(t *testing.T) {
	samples := []struct {
		of              *service
		addresses, rows []string
	}{{
		of: &vault,
		addresses: []string{
			"vault_pki_secret_backend_cert.LABEL", "vault_policy.LABEL", "vault_kv_secret.LABEL", "vault_generic_secret.LABEL",
		},
		rows: []string{
			"vault_generic_secret | create | update | update | replace | delete | none | delete",
			"vault_kv_secret | create | update | create | none | delete | none | delete",
			"vault_mount intermediate | create | none | none | none | delete | none | delete",
			"vault_mount kv | create | none | none | none | delete | none | delete",
			"vault_mount root | create | update | none | none | delete | none | delete",
			"vault_pki_secret_backend_cert | create | none | none | none | delete",
			"vault_pki_secret_backend_intermediate_cert_request | create | none | none | none | delete",
			"vault_pki_secret_backend_intermediate_set_signed | create | none | none | none | delete",
			"vault_pki_secret_backend_issuer | create | update | none | none | delete",
			"vault_pki_secret_backend_role | create | update | none | none | delete",
			"vault_pki_secret_backend_root_cert | create | none | none | replace | delete",
			"vault_pki_secret_backend_root_sign_intermediate | create | none | none | none | delete",
			"vault_policy | create | update | update | replace | delete | none | delete",
		},
	}, {
		of: &kubernetes,
		addresses: []string{
			"kubernetes_manifest.LABEL_widget", "kubernetes_secret_v1.LABEL", "kubernetes_secret_v1.LABEL_write_only",
			"kubernetes_persistent_volume_claim_v1.LABEL",
		},
		rows: []string{
			"kubernetes_config_map_v1 | create | update | create | replace | delete | none | delete",
			"kubernetes_csi_driver_v1 | create | update | none | none | delete | none | delete",
			"kubernetes_manifest definition | create | update | none | none | delete | update | delete",
			"kubernetes_manifest widget | create | update | update | replace | delete | update | delete",
			"kubernetes_namespace_v1 | create | update | none | none | delete | none | delete",
			"kubernetes_persistent_volume_claim_v1 | create | update | none | none | delete | update | delete",
			"kubernetes_secret_v1 | create | update | update | replace | delete | update | delete",
			"kubernetes_secret_v1 write_only | create, then update | update | none | none | delete | update | delete",
			"kubernetes_storage_class_v1 | create | update | none | replace | delete | none | delete",
		},
	}}
	var selections []selection
	for _, sample := range samples {
		all, err := sample.of.resources()
		if err != nil {
			t.Fatal(err)
		}
		selections = append(selections, selection{sample.of, all.only(sample.addresses...)})
	}
	release, err := confine(&vault, &kubernetes)
	if err != nil {
		t.Fatal(err)
	}
	reports, err := run(t.Context(), "", selections...)
	if err := errors.Join(err, release()); err != nil {
		t.Fatal(err)
	}
	if met := reports[1].intended; !slices.Contains(met, cross.ReadForIdentity) {
		t.Errorf("the write-only secret was not read for its identity; the differences were %q", met)
	}
	for i, sample := range samples {
		var got []string
		for _, each := range reports[i].rows {
			got = append(got, strings.Trim(strings.ReplaceAll(each.String(), "`", ""), "| "))
		}
		if diff := cmp.Diff(sample.rows, got); diff != "" {
			t.Errorf("the actions in %s (-want +got):\n%s", sample.of.name, diff)
		}
	}
}

func TestEachRunNamesOnlyResourcesThatItHas(t *testing.T) {
	for _, s := range services {
		all, err := s.resources()
		if err != nil {
			t.Fatal(err)
		}
		for _, name := range slices.Concat(s.first, s.unimportable) {
			if !slices.ContainsFunc(all, func(r resource) bool { return r.Type == name || r.Address() == name }) {
				t.Errorf("%s/resources.tf has no %s", s.name, name)
			}
		}
	}
}

func TestAllOfVaultsStateMovesToPulumiAndBack(t *testing.T) {
	all, err := vault.resources()
	if err := errors.Join(err, roundtrip.Build()); err != nil {
		t.Fatal(err)
	}
	release, err := confine(&vault)
	if err != nil {
		t.Fatal(err)
	}
	_, err = thereAndBack(t.Context(), selection{&vault, all}, false)
	if err := errors.Join(err, release()); err != nil {
		t.Fatal(err)
	}
}
