package main

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"sync"

	"github.com/planbridge/planbridge/internal/fixture/workload"
)

func openStackProject() workload.Program {
	return workload.Program{Token: "openstack:index/identityProjectV3:IdentityProjectV3", Inputs: func(revision int) workload.Inputs {
		return workload.Inputs{"description": fmt.Sprint("revision ", revision), "enabled": true, "tags": []any{"blue", "green", "red"}}
	}}
}

// keystone is as much of OpenStack's identity service as projects need. A project's ID is its name.
type keystone struct {
	*httptest.Server
	mutex    sync.Mutex
	projects map[string]*projectBody
}

type projectBody struct {
	Project struct {
		ID          string   `json:"id"`
		Name        string   `json:"name"`
		Description string   `json:"description"`
		Enabled     bool     `json:"enabled"`
		Tags        []string `json:"tags"`
	} `json:"project"`
}

func newKeystone() *keystone {
	k := &keystone{projects: map[string]*projectBody{}}
	mux := http.NewServeMux()
	mux.HandleFunc("POST /v3/auth/tokens", k.token)
	mux.HandleFunc("POST /v3/projects", k.project)
	mux.HandleFunc("/v3/projects/{id}", k.project)
	k.Server = httptest.NewServer(mux)
	return k
}

func (k *keystone) settings() workload.Inputs {
	return workload.Inputs{
		"authUrl": k.URL + "/v3/", "userId": "nobody", "password": "not-a-password", "defaultDomain": "", "region": "here",
	}
}

func (k *keystone) token(w http.ResponseWriter, _ *http.Request) {
	w.Header().Set("X-Subject-Token", "not-a-token")
	w.WriteHeader(http.StatusCreated)
	fmt.Fprintf(w, `{"token": {"catalog": [{"type": "identity", "endpoints": [{"interface": "public", "region": "here", "url": %q}]}]}}`, k.URL+"/v3/")
}

func (k *keystone) project(w http.ResponseWriter, r *http.Request) {
	k.mutex.Lock()
	defer k.mutex.Unlock()
	body := k.projects[r.PathValue("id")]
	if r.Method == http.MethodPost {
		body = &projectBody{}
	}
	switch {
	case body == nil:
		http.NotFound(w, r)
		return
	case r.Method == http.MethodDelete:
		delete(k.projects, body.Project.ID)
		w.WriteHeader(http.StatusNoContent)
		return
	case r.Method != http.MethodGet && json.NewDecoder(r.Body).Decode(body) != nil:
		w.WriteHeader(http.StatusBadRequest)
		return
	case r.Method == http.MethodPost && k.projects[body.Project.Name] != nil:
		w.WriteHeader(http.StatusConflict)
		return
	case r.Method == http.MethodPost:
		body.Project.ID, k.projects[body.Project.Name] = body.Project.Name, body
		w.WriteHeader(http.StatusCreated)
	}
	_ = json.NewEncoder(w).Encode(body) // the provider reports a broken answer
}
