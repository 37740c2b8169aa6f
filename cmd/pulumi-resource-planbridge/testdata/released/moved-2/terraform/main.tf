terraform {
  required_providers {
    bank = { source = "example.com/acme/bank" }
  }
}

resource "bank_account" "savings" {
  name     = "savings"
  number   = 9007199254740993
  password = "a-kept-password"
  pin      = 471147
  answers  = { a-kept-question = "a-kept-answer" }
  signer   = ["ann", sensitive("a-kept-signer")]
  card {
    brand = "gold"
  }
}

resource "bank_account" "current" {
  name   = "current"
  pin    = 471147
  signer = [sensitive("a-kept-signer")]
}
