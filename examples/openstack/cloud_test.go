package openstack_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"sync"
	"testing"
)

const password, sessionToken = "open-sesame", "session-4711"

// network is a Neutron network, as its JSON.
type network = map[string]any

// cloud is a mock of Keystone's token call and of Neutron's networks.
type cloud struct {
	*httptest.Server
	mutex    sync.Mutex
	networks map[string]network
	made     int
}

func newCloud(t *testing.T) *cloud {
	c := &cloud{networks: map[string]network{}}
	mux := http.NewServeMux()
	mux.HandleFunc("POST /v3/auth/tokens", c.logIn)
	for pattern, answer := range map[string]func(id string, body network) (int, any){
		"POST /v2.0/networks":          c.create,
		"GET /v2.0/networks":           c.list,
		"GET /v2.0/networks/{id}":      c.update,
		"PUT /v2.0/networks/{id}":      c.update,
		"PUT /v2.0/networks/{id}/tags": c.tag,
		"DELETE /v2.0/networks/{id}":   c.remove,
	} {
		mux.HandleFunc(pattern, c.neutron(answer))
	}
	c.Server = httptest.NewServer(mux)
	t.Cleanup(c.Close)
	return c
}

func reply(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // the client reports a broken answer
}

func (c *cloud) logIn(w http.ResponseWriter, r *http.Request) {
	var request struct {
		Auth struct {
			Identity struct {
				Password struct{ User struct{ Password string } }
			}
		}
	}
	if json.NewDecoder(r.Body).Decode(&request) != nil || request.Auth.Identity.Password.User.Password != password {
		reply(w, http.StatusUnauthorized, nil)
		return
	}
	w.Header().Set("X-Subject-Token", sessionToken)
	reply(w, http.StatusCreated, json.RawMessage(fmt.Sprintf(`{"token": {"expires_at": "2999-01-01T00:00:00Z", "catalog": [
		{"type": "network", "endpoints": [{"interface": "public", "region": "here", "url": %q}]}]}}`, c.URL)))
}

func (c *cloud) neutron(answer func(id string, body network) (int, any)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		c.mutex.Lock()
		defer c.mutex.Unlock()
		var body network
		_ = json.NewDecoder(r.Body).Decode(&body) // a GET has none
		if inner, ok := body["network"].(network); ok {
			body = inner
		}
		switch id := r.PathValue("id"); {
		case r.Header.Get("X-Auth-Token") != sessionToken:
			reply(w, http.StatusUnauthorized, nil)
		case id != "" && c.networks[id] == nil:
			reply(w, http.StatusNotFound, nil)
		default:
			status, result := answer(id, body)
			reply(w, status, result)
		}
	}
}

func (c *cloud) create(_ string, body network) (int, any) {
	c.made++
	id := fmt.Sprint("net-", c.made)
	c.networks[id] = network{"id": id, "status": "ACTIVE", "admin_state_up": true, "mtu": 1500, "tenant_id": "tenant-1"}
	_, created := c.update(id, body)
	return http.StatusCreated, created
}

func (c *cloud) list(string, network) (int, any) {
	var all []network
	for _, n := range c.networks {
		all = append(all, n)
	}
	return http.StatusOK, map[string][]network{"networks": all}
}

func (c *cloud) update(id string, body network) (int, any) {
	maps.Copy(c.networks[id], body)
	return http.StatusOK, map[string]network{"network": c.networks[id]}
}

func (c *cloud) tag(id string, body network) (int, any) {
	c.update(id, body)
	return http.StatusOK, body
}

func (c *cloud) remove(id string, _ network) (int, any) {
	delete(c.networks, id)
	return http.StatusNoContent, nil
}

// only returns the one network that there must be. No command may be running.
func (c *cloud) only(t *testing.T) network {
	t.Helper()
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if len(c.networks) != 1 {
		t.Fatalf("the cloud has the networks %v, want one", c.networks)
	}
	return c.networks[fmt.Sprint("net-", c.made)]
}
