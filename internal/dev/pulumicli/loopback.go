package pulumicli

import (
	"encoding/json"
	"net/http"
	"strings"
)

// SecretsProvider is that of every stack.
const SecretsProvider = "hashivault://throwaway"

// serveLoopback refuses everything that reaches it as a proxy, since some
// commands look for releases online whatever the settings say.
//
// It also stands in for Vault, which hands the stack's data key back as it is.
// Secrets are encrypted with that key as usual, and no command has to derive
// one from a passphrase, which is much of a short command's time.
func serveLoopback(w http.ResponseWriter, r *http.Request) {
	if !strings.HasPrefix(r.RequestURI, "/v1/transit/") {
		http.Error(w, "this stack is offline", http.StatusForbidden)
		return
	}
	var request struct{ Plaintext, Ciphertext string }
	if err := json.NewDecoder(r.Body).Decode(&request); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	data := map[string]string{"ciphertext": request.Plaintext, "plaintext": request.Ciphertext}
	_ = json.NewEncoder(w).Encode(map[string]map[string]string{"data": data}) // the CLI reports a broken answer
}
