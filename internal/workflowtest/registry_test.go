package workflowtest

import (
	"encoding/json"
	"maps"
	"net/http"
	"path"
	"strings"
	"sync"
)

// A registry is as much of an npm registry as it takes to publish and fetch one package.
type registry struct {
	mu       sync.Mutex
	name     string
	tags     map[string]string
	versions map[string]any
	tarballs map[string][]byte
}

func (r *registry) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	r.mu.Lock()
	defer r.mu.Unlock()
	switch {
	case request.Method == http.MethodPut:
		r.publish(w, request)
	case r.name == "":
		http.NotFound(w, request)
	case strings.HasSuffix(request.URL.Path, ".tgz"):
		_, _ = w.Write(r.tarballs[path.Base(request.URL.Path)])
	default:
		w.Header().Set("Cache-Control", "no-store")
		_ = json.NewEncoder(w).Encode(map[string]any{"name": r.name, "dist-tags": r.tags, "versions": r.versions})
	}
}

func (r *registry) publish(w http.ResponseWriter, request *http.Request) {
	var upload struct {
		Name        string
		Tags        map[string]string `json:"dist-tags"`
		Versions    map[string]any
		Attachments map[string]struct{ Data []byte } `json:"_attachments"`
	}
	if err := json.NewDecoder(request.Body).Decode(&upload); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	r.name = upload.Name
	r.tags = upload.Tags
	maps.Copy(r.versions, upload.Versions)
	for name, attachment := range upload.Attachments {
		r.tarballs[path.Base(name)] = attachment.Data
	}
	_, _ = w.Write([]byte("{}"))
}
