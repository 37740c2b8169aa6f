# This file is maintained automatically by "terraform init".
# Manual edits may be lost in future updates.

provider "example.com/acme/bank" {
  version = "1.2.0"
  hashes = [
    "h1:qtTPhOOxK+8LBoXq7aALFmCXs4uwAFWC5OWX0OkJOfo=",
  ]
}
