package launch

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"testing"
)

// Launches are drawn from so few parts that many of them are close to each other.
func randomLaunch(r *rand.Rand, project string) Launch {
	pick := func(choices ...string) string { return choices[r.IntN(len(choices))] }
	l := Launch{
		Command:    []string{pick("a", "a b", "'a b'", "a b c", "my prog")},
		MayBeLine:  r.IntN(2) == 0,
		Dir:        pick("", "", ".", "sub", "..", "~/x", "./~/x", "${workspaceFolder}", "${D}", project),
		Workspace:  filepath.Join(project, pick(".", "sub", "~/x", "../home/x")),
		ProjectDir: project,
	}
	for range r.IntN(3) {
		l.Command = append(l.Command, pick("b", "c", "b c", "${workspaceFolder}"))
	}
	return l
}

func TestAPinFitsOnlyLaunchesThatRunTheSame(t *testing.T) {
	root := t.TempDir()
	project := filepath.Join(root, "project")
	t.Setenv("HOME", filepath.Join(root, "home"))
	t.Setenv("USERPROFILE", filepath.Join(root, "home"))
	t.Setenv("D", "sub")
	if err := os.MkdirAll(filepath.Join(project, "sub", "my prog"), 0o700); err != nil {
		t.Fatal(err)
	}
	r := rand.New(rand.NewPCG(1, 1))
	pins := map[string]Launch{}
	for range 5000 {
		l := randomLaunch(r, project)
		if !l.hasAmbiguousName(l.Workspace) {
			digest, _ := l.Digest()
			pins[digest] = l
		}
	}
	fits := 0
	for range 500 {
		l := randomLaunch(r, project)
		digests, _ := l.EquivalentDigests([]string{filepath.Join(project, "sub")})
		now, _ := l.Expanded()
		for _, digest := range digests[1:] {
			pinned, ok := pins[digest]
			if !ok {
				continue
			}
			fits++
			if then, _ := pinned.Expanded(); !reflect.DeepEqual(now, then) {
				t.Fatalf("%+v fits the pin of %+v", l, pinned)
			}
		}
	}
	if fits < 500 {
		t.Errorf("only %d other spellings were tried", fits)
	}
}
