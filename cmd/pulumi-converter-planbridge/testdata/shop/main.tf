provider "tls" {
  proxy {
    from_env = false
  }
}

provider "tls" {
  alias = "proxied"
  proxy {
    url      = "http://127.0.0.1:9"
    username = "me"
    password = "open-sesame-proxy"
  }
}

variable "token" {
  default   = "open-sesame-token"
  sensitive = true
}

variable "size" {
  default   = 47
  sensitive = true
}

resource "random_password" "admin" {
  length  = 24
  special = false
}

resource "random_string" "suffix" {
  count   = 2
  length  = var.size
  keepers = { token = var.token, note = "$${not a reference} \"quoted\"\n%%{ line" }
}

resource "random_integer" "account" {
  min = 9007199254740993
  max = 9007199254740999
}

resource "tls_private_key" "ca" {
  provider  = tls.proxied
  algorithm = "ED25519"
  lifecycle {
    create_before_destroy = true
  }
}

resource "tls_self_signed_cert" "ca" {
  private_key_pem       = tls_private_key.ca.private_key_pem
  validity_period_hours = 1000
  is_ca_certificate     = true
  allowed_uses          = ["cert_signing"]
  subject {
    common_name = "Shop"
  }
  lifecycle {
    ignore_changes = [subject[0].common_name]
  }
}

module "shelf" {
  source   = "./shelf"
  for_each = toset(["north", "a \"b\"::c"])
  password = random_password.admin.result
}

resource "terraform_data" "stamp" {
  input = "x"
}

data "tls_public_key" "ca" {
  private_key_pem = tls_private_key.ca.private_key_pem
}

output "suffixes" {
  value = random_string.suffix[*].id
}
