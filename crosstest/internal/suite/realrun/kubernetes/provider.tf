provider "kubernetes" {
  host                   = var.endpoint
  cluster_ca_certificate = var.certificate
  token                  = sensitive(var.token) # the provider does not flag it
}
