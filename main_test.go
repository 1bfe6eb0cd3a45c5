package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/ssx-mcp/ssx/internal/testkit/mock"
)

var update = flag.Bool("update", false, "rewrite docs/rules.md and the expected output in testdata/script")

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"ssx": main, "mock": mock.Main})
}

func TestScripts(t *testing.T) {
	root, _ := os.Getwd()
	settings, err := exec.Command("go", "env", "GOCACHE", "GOMODCACHE").Output() // for the script that builds the Action
	if err != nil {
		t.Fatal(err)
	}
	goDirs := strings.Split(string(settings), "\n")
	testscript.Run(t, testscript.Params{
		Dir: filepath.Join("testdata", "script"), UpdateScripts: *update, RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			env.Setenv("SSX_HOME", filepath.Join(env.WorkDir, "home"))
			env.Setenv("REPO", root)
			env.Setenv("HOME", filepath.Join(env.WorkDir, "user"))
			env.Vars = append(env.Vars, "GOCACHE="+goDirs[0], "GOMODCACHE="+goDirs[1], "GOFLAGS=-buildvcs=false")
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits": exits, "serve": serve, "replace": replace, "await": await, "inbox": inbox,
			"count": count, "fetch": fetch, "gone": gone, "link": link, "copytree": copyTree,
		},
	})
}

// exits STATUS COMMAND... runs a command that must end with that status.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	if err := ts.Exec(args[1], args[2:]...); fmt.Sprint(err) != "exit status "+args[0] {
		ts.Fatalf("got %v, want exit status %s", err, args[0])
	}
}

// serve SCRIPT TOKEN serves a mock over HTTP to bearers of the token, and sets $URL.
// Anyone gets the files under .well-known.
func serve(ts *testscript.TestScript, _ bool, args []string) {
	handler := mock.New(strings.ReplaceAll(ts.ReadFile(args[0]), "@", "@"+ts.MkAbs(".")+"/")).Streamable()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.HasPrefix(r.URL.Path, "/.well-known/") {
			http.FileServer(http.Dir(ts.MkAbs("."))).ServeHTTP(w, r)
			return
		}
		if r.Header.Get("Authorization") != "Bearer "+args[1] {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		handler.ServeHTTP(w, r)
	}))
	ts.Defer(server.Close)
	ts.Setenv("URL", server.URL)
}

// replace FROM OLD NEW TO copies a file, with a text replaced.
func replace(ts *testscript.TestScript, _ bool, args []string) {
	text := ts.ReadFile(args[0])
	if !strings.Contains(text, args[1]) {
		ts.Fatalf("%s does not hold %s", args[0], args[1])
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[3]), []byte(strings.ReplaceAll(text, args[1], args[2])), 0o600))
}

// copytree FROM TO copies a folder.
func copyTree(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(os.CopyFS(ts.MkAbs(args[1]), os.DirFS(ts.MkAbs(args[0]))))
}

func eventually(ts *testscript.TestScript, what string, holds func() bool) {
	for deadline := time.Now().Add(30 * time.Second); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			ts.Fatalf("gave up waiting for %s", what)
		}
	}
}

// await FILE [TEXT] waits until a file exists, and holds the text.
func await(ts *testscript.TestScript, _ bool, args []string) {
	eventually(ts, fmt.Sprint(args), func() bool {
		_, err := os.Stat(ts.MkAbs(args[0]))
		return err == nil && (len(args) == 1 || strings.Contains(ts.ReadFile(args[0]), args[1]))
	})
}

// gone LOG waits until the processes that a mock logged have ended.
func gone(ts *testscript.TestScript, _ bool, args []string) {
	_, logged, found := strings.Cut(ts.ReadFile(args[0]), "pids ")
	if !found {
		ts.Fatalf("no processes were logged")
	}
	for _, pid := range strings.Fields(logged)[:2] {
		eventually(ts, "the end of process "+strconv.Quote(pid), func() bool {
			stat, err := os.ReadFile("/proc/" + pid + "/stat")
			return err != nil || strings.Contains(string(stat), ") Z ")
		})
	}
}

// inbox FILE appends what is posted to $HOOK to a file. While FILE.down exists, it answers 503.
func inbox(ts *testscript.TestScript, _ bool, args []string) {
	path := ts.MkAbs(args[0])
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	ts.Check(err)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if _, err := os.Stat(path + ".down"); err == nil {
			w.WriteHeader(http.StatusServiceUnavailable)
			return
		}
		_, _ = io.Copy(file, r.Body)
	}))
	ts.Defer(func() { server.Close(); _ = file.Close() })
	ts.Setenv("HOOK", server.URL+"/secret-path")
}

// count FILE TEXT N requires that a file holds a text so many times.
func count(ts *testscript.TestScript, _ bool, args []string) {
	if n := strings.Count(ts.ReadFile(args[0]), args[1]); strconv.Itoa(n) != args[2] {
		ts.Fatalf("it is there %d times:\n%s", n, ts.ReadFile(args[0]))
	}
}

// link NAME sets a variable to the file of the earliest pin in the JSON log that was just printed.
func link(ts *testscript.TestScript, _ bool, args []string) {
	var log struct{ Entries []struct{ File string } }
	ts.Check(json.Unmarshal([]byte(ts.ReadFile("stdout")), &log))
	ts.Setenv(args[0], log.Entries[len(log.Entries)-1].File)
}

// fetch LOG PATH TEXT waits until the service that wrote the log answers with the text.
func fetch(ts *testscript.TestScript, _ bool, args []string) {
	origin := regexp.MustCompile(`http://[\d.:]+`).FindString(ts.ReadFile(args[0]))
	eventually(ts, args[2], func() bool {
		response, err := http.Get(origin + args[1])
		ts.Check(err)
		defer response.Body.Close()
		body, _ := io.ReadAll(response.Body)
		return strings.Contains(string(body), args[2])
	})
}
