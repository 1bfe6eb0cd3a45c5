//go:build unix

package locate

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

// standIn puts a shell script in npm's place, and returns the project's folder,
// where it runs. At the end of the test, no scratch folder may be left.
func standIn(t *testing.T, script string) (project string) {
	project, bin, scratch := t.TempDir(), t.TempDir(), t.TempDir()
	must(t, os.WriteFile(filepath.Join(bin, "npm"), []byte("#!/bin/sh\n"+script), 0o755))
	t.Setenv("PATH", bin+":"+os.Getenv("PATH"))
	t.Setenv("TMPDIR", scratch)
	t.Cleanup(func() {
		if left, _ := os.ReadDir(scratch); len(left) > 0 {
			t.Errorf("left behind: %v", left)
		}
	})
	return project
}

func TestWhatNPMIsGiven(t *testing.T) {
	project := standIn(t, `{ echo "$@"; env; } > given; cp a.tgz "$4"`)
	must(t, os.WriteFile(filepath.Join(project, "a.tgz"), tarball(t, "package/ssx-manifest.json"), 0o644))
	t.Setenv("SSX_KEY", "withheld")
	t.Setenv("SSH_AUTH_SOCK", "withheld")
	t.Setenv("NPM_TOKEN", "passed")

	data, err := parse(t, "npm:@acme/a@1.0.0").In(project).Read(t.Context(), Options{})
	expect(t, data, err, "")
	given, err := os.ReadFile(filepath.Join(project, "given"))
	must(t, err)
	for text, want := range map[string]bool{
		"pack @acme/a@1.0.0 --": true, "--ignore-scripts": true, "NPM_TOKEN=passed": true, "withheld": false,
	} {
		if strings.Contains(string(given), text) != want {
			t.Errorf("given %q: want %v", text, want)
		}
	}
}

func TestNPMFails(t *testing.T) {
	for words, script := range map[string]string{
		"| 401 Unauthorized - GET https://r.example": `
			echo 'npm error 401 Unauthorized - GET https://u:secret@r.example/secret/a - bad token secret' >&2; exit 1`,
		"| bad $NPM_TOKEN":  `echo "npm ERR! bad $NPM_TOKEN" >&2; exit 1`,
		"exit status 3":     `exit 3`,
		"no single tarball": `exit 0`,
	} {
		t.Run("", func(t *testing.T) {
			t.Setenv("NPM_TOKEN", "secret-token")
			data, err := parse(t, "npm:a").In(standIn(t, script)).Read(t.Context(), Options{})
			expect(t, data, err, words)
		})
	}
	t.Setenv("PATH", t.TempDir())
	data, err := parse(t, "npm:a").Read(t.Context(), Options{})
	expect(t, data, err, "npm: no such program")
}

func TestNPMsChildrenEndWithTheContext(t *testing.T) {
	project := standIn(t, `sleep 3600 > pipe & wait`)
	pipe := filepath.Join(project, "pipe")
	must(t, syscall.Mkfifo(pipe, 0o600))
	ctx, cancel := context.WithCancel(t.Context())
	childEnded := make(chan struct{})
	go func() {
		// The pipe opens when the child starts, and ends when the child does.
		file, _ := os.Open(pipe)
		cancel()
		_, _ = io.Copy(io.Discard, file)
		_ = file.Close()
		close(childEnded)
	}()
	if _, err := parse(t, "npm:a").In(project).Read(ctx, Options{}); !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v", err)
	}
	<-childEnded
}

func TestRealNPM(t *testing.T) {
	if _, err := exec.LookPath("npm"); err != nil {
		t.Skip("npm is not installed")
	}
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); strings.HasPrefix(strings.ToLower(name), "npm_config_") {
			t.Setenv(name, "") // npm disregards an empty one, so the project's settings apply.
		}
	}
	t.Setenv("HOME", t.TempDir())
	source, project := t.TempDir(), t.TempDir()
	registry := serve(t, httptest.NewServer, func(w http.ResponseWriter, r *http.Request) {
		const index = `{"name": "a", "dist-tags": {"latest": "1.0.0"},
			"versions": {"1.0.0": {"name": "a", "version": "1.0.0", "_id": "a@1.0.0", "dist": {"tarball": "http://%s/a.tgz"}}}}`
		if r.URL.Path == "/a.tgz" {
			http.ServeFile(w, r, filepath.Join(source, "a-1.0.0.tgz"))
			return
		}
		fmt.Fprintf(w, index, r.Host)
	})
	for path, text := range map[string]string{
		filepath.Join(source, "package.json"):  `{"name": "a", "version": "1.0.0"}`,
		filepath.Join(source, ManifestName):    content,
		filepath.Join(project, "package.json"): `{}`,
		filepath.Join(project, ".npmrc"):       "noproxy=127.0.0.1\ndry-run=true\nregistry=" + registry.URL,
	} {
		must(t, os.WriteFile(path, []byte(text), 0o644))
	}
	pack := exec.Command("npm", "pack", "--offline", "--update-notifier=false")
	pack.Dir = source
	must(t, pack.Run())

	data, err := parse(t, "npm:a").In(project).Read(t.Context(), Options{})
	expect(t, data, err, "")
}
