variable "password" {}

resource "random_id" "label" {
  for_each    = { left = 4, right = 8 }
  byte_length = each.value
  keepers     = { password = var.password }
}
