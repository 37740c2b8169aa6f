provider "vault" {
  address     = var.endpoint
  token       = sensitive(var.token) # the provider does not flag it
  max_retries = 0
}
