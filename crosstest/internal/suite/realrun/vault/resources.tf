# A chain of certificates: root, intermediate and leaf. The next edition replaces the root. All that the
# others take from it stays the same, so Terraform keeps them.

resource "vault_mount" "LABEL_root" {
  path                  = "LABEL-root"
  type                  = "pki"
  description           = "round ROUND"
  max_lease_ttl_seconds = 315360000
}

resource "vault_pki_secret_backend_root_cert" "LABEL" {
  backend     = vault_mount.LABEL_root.path
  type        = "internal"
  common_name = "Root EDITION"
  issuer_name = "root"
  ttl         = "87600h"
  key_type    = "ec"
  key_bits    = 256
}

resource "vault_pki_secret_backend_config_issuers" "LABEL" {
  backend                       = vault_pki_secret_backend_root_cert.LABEL.backend
  default                       = vault_pki_secret_backend_root_cert.LABEL.issuer_id
  default_follows_latest_issuer = ROUND == 2
}

resource "vault_pki_secret_backend_config_urls" "LABEL" {
  backend                 = vault_mount.LABEL_root.path
  issuing_certificates    = ["http://vault.example.test/v1/${vault_mount.LABEL_root.path}/ca"]
  crl_distribution_points = [for i in range(ROUND) : "http://crl${i}.example.test/crl"]
}

resource "vault_pki_secret_backend_crl_config" "LABEL" {
  backend = vault_mount.LABEL_root.path
  expiry  = "${24 * ROUND}h"
}

resource "vault_mount" "LABEL_intermediate" {
  path                  = "LABEL-intermediate"
  type                  = "pki"
  max_lease_ttl_seconds = 157680000
}

resource "vault_pki_secret_backend_intermediate_cert_request" "LABEL" {
  backend     = vault_mount.LABEL_intermediate.path
  type        = "internal"
  common_name = "Intermediate"
  key_type    = "ec"
  key_bits    = 256
}

resource "vault_pki_secret_backend_root_sign_intermediate" "LABEL" {
  backend     = vault_pki_secret_backend_root_cert.LABEL.backend
  issuer_ref  = vault_pki_secret_backend_root_cert.LABEL.issuer_name
  csr         = vault_pki_secret_backend_intermediate_cert_request.LABEL.csr
  common_name = vault_pki_secret_backend_intermediate_cert_request.LABEL.common_name
  ttl         = "43800h"
}

resource "vault_pki_secret_backend_intermediate_set_signed" "LABEL" {
  backend     = vault_mount.LABEL_intermediate.path
  certificate = vault_pki_secret_backend_root_sign_intermediate.LABEL.certificate
}

resource "vault_pki_secret_backend_issuer" "LABEL" {
  backend                 = vault_pki_secret_backend_intermediate_set_signed.LABEL.backend
  issuer_ref              = vault_pki_secret_backend_intermediate_set_signed.LABEL.imported_issuers[0]
  issuer_name             = "intermediate"
  leaf_not_after_behavior = ROUND == 1 ? "err" : "truncate"
}

resource "vault_pki_secret_backend_role" "LABEL" {
  backend          = vault_mount.LABEL_intermediate.path
  issuer_ref       = vault_pki_secret_backend_issuer.LABEL.issuer_name
  name             = "web"
  allowed_domains  = ROUND == 1 ? ["example.test"] : ["example.test", "other.test"]
  allow_subdomains = true
  key_type         = "ec"
  key_bits         = 256
  max_ttl          = "259200"
}

resource "vault_pki_secret_backend_cert" "LABEL" {
  backend     = vault_pki_secret_backend_intermediate_set_signed.LABEL.backend
  name        = vault_pki_secret_backend_role.LABEL.name
  common_name = "www.example.test"
  ttl         = "48h"
  revoke      = true
}

# A mount outside the chain, whose role can be imported.

resource "vault_mount" "LABEL_spare" {
  path = "LABEL-spare"
  type = "pki"
}

resource "vault_pki_secret_backend_role" "LABEL_spare" {
  backend        = vault_mount.LABEL_spare.path
  name           = "any"
  allow_any_name = ROUND == 1
}

resource "vault_pki_secret_backend_key" "LABEL" {
  backend  = vault_mount.LABEL_spare.path
  type     = "internal"
  key_name = "spare-ROUND"
  key_type = "ec"
  key_bits = 256

  lifecycle {
    ignore_changes = [type, key_bits] # an import cannot read them, and would end in a new key
  }
}

# Secrets.

resource "vault_mount" "LABEL_kv" {
  path    = "LABEL-kv"
  type    = "kv"
  options = { version = "1" }
}

resource "vault_kv_secret" "LABEL" {
  path      = "${vault_mount.LABEL_kv.path}/database"
  data_json = jsonencode({ password = "open-sesame-ROUND" })
}

resource "vault_generic_secret" "LABEL" {
  path      = "${vault_mount.LABEL_kv.path}/api-EDITION"
  data_json = jsonencode({ key = "open-sesame-ROUND", retries = 3 })
}

resource "vault_mount" "LABEL_versioned" {
  path    = "LABEL-versioned"
  type    = "kv"
  options = { version = "2" }
}

resource "vault_kv_secret_backend_v2" "LABEL" {
  mount        = vault_mount.LABEL_versioned.path
  max_versions = 5 * ROUND
}

resource "vault_kv_secret_v2" "LABEL" {
  mount     = vault_kv_secret_backend_v2.LABEL.mount
  name      = "app/settings"
  data_json = jsonencode({ password = "open-sesame-ROUND" })

  custom_metadata {
    max_versions = 3
    data         = { round = "ROUND" }
  }
}

resource "vault_kv_secret_v2" "LABEL_write_only" {
  mount                = vault_kv_secret_backend_v2.LABEL.mount
  name                 = "app/write-only"
  data_json_wo         = jsonencode({ password = "open-sesame-ROUND" })
  data_json_wo_version = ROUND
}

resource "vault_mount" "LABEL_transit" {
  path = "LABEL-transit"
  type = "transit"
}

resource "vault_transit_secret_backend_key" "LABEL" {
  backend            = vault_mount.LABEL_transit.path
  name               = "orders"
  deletion_allowed   = true
  auto_rotate_period = 86400 * ROUND
}

resource "vault_mount" "LABEL_ssh" {
  path = "LABEL-ssh"
  type = "ssh"
}

resource "vault_ssh_secret_backend_ca" "LABEL" {
  backend              = vault_mount.LABEL_ssh.path
  generate_signing_key = true
  key_type             = "ed25519"

  lifecycle {
    ignore_changes = [generate_signing_key, key_type] # an import cannot read them, and would end in a new key
  }
}

resource "vault_ssh_secret_backend_role" "LABEL" {
  backend                 = vault_ssh_secret_backend_ca.LABEL.backend
  name                    = "operators"
  key_type                = "ca"
  allow_user_certificates = true
  allowed_users           = ROUND == 1 ? "ann" : "ann,bob"

  allowed_user_key_config {
    type    = "rsa"
    lengths = ROUND == 1 ? [2048] : [2048, 4096]
  }
}

resource "vault_password_policy" "LABEL" {
  name   = "LABEL-passwords"
  policy = "length = ${16 * ROUND}\nrule \"charset\" {\n  charset = \"abcdefgh\"\n}"
}

# Who may log in, and what they may do.

resource "vault_policy" "LABEL" {
  name   = "LABEL-reader-EDITION"
  policy = <<-END
    path "${vault_mount.LABEL_kv.path}/*" {
      capabilities = ${jsonencode(ROUND == 1 ? ["read"] : ["read", "list"])}
    }
  END
}

resource "vault_auth_backend" "LABEL_approle" {
  type        = "approle"
  path        = "LABEL-approle"
  description = "round ROUND"
}

resource "vault_approle_auth_backend_role" "LABEL" {
  backend        = vault_auth_backend.LABEL_approle.path
  role_name      = "deployer"
  role_id        = "LABEL-deployer"
  token_policies = ["default", vault_policy.LABEL.name]
  token_ttl      = 600 * ROUND
}

resource "vault_approle_auth_backend_role_secret_id" "LABEL" {
  backend   = vault_approle_auth_backend_role.LABEL.backend
  role_name = vault_approle_auth_backend_role.LABEL.role_name
  secret_id = "open-sesame-approle-EDITION"
  metadata  = jsonencode({ team = "web" })
}

resource "vault_auth_backend" "LABEL_userpass" {
  type = "userpass"
  path = "LABEL-userpass"
}

resource "vault_generic_endpoint" "LABEL" {
  path                 = "auth/${vault_auth_backend.LABEL_userpass.path}/users/ann"
  ignore_absent_fields = true
  data_json            = jsonencode({ password = "open-sesame-ROUND" })
}

resource "vault_auth_backend" "LABEL_cert" {
  type = "cert"
  path = "LABEL-cert"
}

# This one does hold a value that changes with the root, and Terraform replaces it.
resource "vault_cert_auth_backend_role" "LABEL" {
  backend     = vault_auth_backend.LABEL_cert.path
  name        = "clients"
  certificate = vault_pki_secret_backend_root_cert.LABEL.certificate
  token_ttl   = 300 * ROUND
}

resource "vault_token_auth_backend_role" "LABEL" {
  role_name        = "LABEL-jobs"
  allowed_policies = [vault_policy.LABEL.name]
  orphan           = true
  token_period     = 3600 * ROUND
}

resource "vault_token" "LABEL" {
  policies  = [vault_policy.LABEL.name]
  no_parent = true
  ttl       = "24h"
  metadata  = { purpose = "backups" }

  lifecycle {
    ignore_changes = [ttl] # an import cannot read it, and would end in a new token
  }
}

resource "vault_quota_rate_limit" "LABEL" {
  name = "LABEL-logins"
  path = "auth/${vault_auth_backend.LABEL_userpass.path}/"
  rate = 100.5 * ROUND
}

# Identities, which refer to each other by generated IDs.

resource "vault_identity_entity" "LABEL" {
  name     = "LABEL-ann"
  policies = [vault_policy.LABEL.name]
  metadata = { round = "ROUND" }
}

resource "vault_identity_entity_alias" "LABEL" {
  name            = "ann"
  mount_accessor  = vault_auth_backend.LABEL_userpass.accessor
  canonical_id    = vault_identity_entity.LABEL.id
  custom_metadata = { round = "ROUND" }
}

resource "vault_identity_group" "LABEL" {
  name              = "LABEL-operators"
  member_entity_ids = [vault_identity_entity.LABEL.id]
  external_policies = true
  metadata          = { round = "ROUND" }
}

resource "vault_identity_group_policies" "LABEL" {
  group_id = vault_identity_group.LABEL.id
  policies = ROUND == 1 ? [vault_policy.LABEL.name] : [vault_policy.LABEL.name, "default"]
}

resource "vault_identity_oidc_key" "LABEL" {
  name               = "LABEL-signing"
  algorithm          = "ES256"
  allowed_client_ids = ["*"]
  rotation_period    = 43200 * ROUND
}

resource "vault_identity_oidc_role" "LABEL" {
  name = "LABEL-services"
  key  = vault_identity_oidc_key.LABEL.name
  ttl  = 1800 * ROUND
}

resource "vault_identity_oidc_scope" "LABEL" {
  name        = "LABEL-groups"
  template    = "{\"groups\": {{identity.entity.groups.names}}}"
  description = "round ROUND"
}

resource "vault_identity_oidc_assignment" "LABEL" {
  name       = "LABEL-staff"
  entity_ids = [vault_identity_entity.LABEL.id]
  group_ids  = ROUND == 1 ? [] : [vault_identity_group.LABEL.id]
}

resource "vault_identity_oidc_client" "LABEL" {
  name          = "LABEL-portal"
  key           = vault_identity_oidc_key.LABEL.name
  assignments   = [vault_identity_oidc_assignment.LABEL.name]
  redirect_uris = ["https://portal.example.test/ROUND"]
  id_token_ttl  = 1800
}
