package shape_test

import (
	"strings"
	"testing"

	"github.com/planbridge/planbridge/bridge/override"
	. "github.com/planbridge/planbridge/internal/fixture/shapetest"
	"github.com/planbridge/planbridge/internal/pulumi/shape"
	"github.com/planbridge/planbridge/internal/tf/tfschema"
)

func secretSettings(t *testing.T, overrides map[string]override.Field, settings ...*tfschema.Node) string {
	t.Helper()
	root, err := (&Catalog{Settings: settings}).Package(t, shape.Rules{Config: overrides}).Config()
	if err != nil {
		t.Fatal(err)
	}
	var paths []string
	root.Each(func(path string, field *shape.Node) {
		if field.Secret {
			paths = append(paths, path)
		}
	})
	return strings.Join(paths, " ")
}

func TestTheEndOfASettingsNameSaysWhetherItIsACredential(t *testing.T) {
	for names, want := range map[string]bool{
		"token password client_key jwt credentials aws_secret_access_key aws_session_token distributed_claim_access_token": true,
		"api_key apikey authtoken client_secret secret_key secret_id private_key_pem key_passphrase smtp_pass":             true,
		"credentials_json client_key_data password_wo connection_string client_assertion api_keys API-Token":               true,

		"token_name password_file key_file keytab_path aws_shared_credentials_file path_to_token token_url token_ttl": false,
		"client_certificate cluster_ca_certificate username client_id aws_access_key_id header_value auth_type":       false,
		"key public_key host_key partition_key keys bypass use_token value data sslrootcert config_context_auth_info": false,
	} {
		for name := range strings.FieldsSeq(names) {
			if got := secretSettings(t, nil, String(name)) != ""; got != want {
				t.Errorf("%s: secret is %v", name, got)
			}
		}
	}
}

func TestOnlyTextIsACredentialAtAnyDepth(t *testing.T) {
	got := secretSettings(t, nil,
		Of("set_namespace_from_token", tfschema.Bool), Of("max_tokens", tfschema.Number), Of("tokens", tfschema.Map),
		Blocks("credentials", String("user"), Block("login", String("password"))),
		Blocks("clientcert", String("cert"), String("key")), Blocks("tag", String("key"), String("value")))
	if want := "clientcert.key credentials.login.password tokens"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestAnOverrideSaysThatASettingIsNoCredential(t *testing.T) {
	got := secretSettings(t, map[string]override.Field{"login.token": {Secret: override.No}},
		Block("login", String("password"), String("token")), String("token"))
	if want := "login.password token"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestAResourcesFieldIsNotJudgedByItsName(t *testing.T) {
	if dog(t, nil, String("token")).HasSecret {
		t.Error("it is secret")
	}
}
