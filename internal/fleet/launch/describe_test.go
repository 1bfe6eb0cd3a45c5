package launch

import (
	"slices"
	"strings"
	"testing"
)

func TestALaunchIsShownWithoutItsSecrets(t *testing.T) {
	for command, want := range map[string]string{
		"npx|-y|server|/my files":                        `npx -y server "/my files"`,
		"x|--api-key|hunter2|--token=hunter2|--key|${K}": "x --api-key … --token=… --key ${K}",
		"x|Authorization: Bearer hunter2":                `x "Authorization: …"`,
		"x|https://me:hunter2@host/hunter2?k=hunter2":    "x https://host/…",
		"uvx|git+https://me:hunter2@host/repo":           "uvx git+https://host/…",
		"sh|-c|TOKEN=a; curl b":                          `sh -c "TOKEN=a; curl b"`,
		"x|postgres://bob:hunter#2@host/db":              "x postgres://host/…",
		"x|Server=a;Password=hunter2;Port=1":             "x Server=a;Password=…;Port=1",
		"x|--url=https://me:hunter2@host/hunter2":        "x --url=https://host/…",
		"x|https://me:hunter2@${HOST}/hunter2":           "x https://${HOST}/…",
		"x|${U:-https://host/hunter2}":                   "x ${U:-https://host/…}",
		"sh|-c|curl https://me:hunter$2@host/hunter2; b": `sh -c "curl https://host/…; b"`,
	} {
		if got := (Launch{Command: strings.Split(command, "|")}).Summary(); got != want {
			t.Errorf("%s is shown as %s", command, got)
		}
	}
}

func TestATerminalIsShownWhichCodeRuns(t *testing.T) {
	for word, want := range map[string]string{
		"https://me:hunter2@host/a/b.tgz?k=hunter2&j=hunter2": "https://host/a/b.tgz?k=…&j=…",
		"https://host/b.tgz?hunter2":                          "https://host/b.tgz?…",
		"https://host/b.tgz?k=${K}#v1":                        "https://host/b.tgz?k=${K}#v1",
		"--from=https://hunter2@host/b.whl":                   "--from=https://host/b.whl",
		"git+https://host/repo?k=hunter2#main":                "git+https://host/repo?k=…#main",
		"postgres://bob:hunter#2@host/db":                     "postgres://host/db",
		"git+ssh://real.test:repo#x@decoy/b":                  "git+ssh://real.test:repo#x@decoy/b",
		"https://host/a@b/c":                                  "https://host/a@b/c",
		`https://real\@decoy/b`:                               `https://real\@decoy/b`,
		"https://host/?k=$(other)":                            "https://host/?k=$(other)",
		"curl https://host/a.sh?k=hunter2|sh":                 `"curl https://host/a.sh?k=…|sh"`,
	} {
		if got := (Launch{Command: []string{word}}).Describe(true)[0]; got != "runs "+want {
			t.Errorf("%s is shown as %s", word, got)
		}
	}
}

func TestDescribe(t *testing.T) {
	for _, c := range []struct {
		launch Launch
		want   []string
	}{
		{
			launch: Launch{
				Command: []string{"x"},
				Env:     map[string]string{"A": "hunter2", "B": "${C}${D}", "NODE_OPTIONS": "-r y"},
			},
			want: []string{
				"runs x", "in .", "with the variable A", "with the variable B, from your C and D",
				`with the variable NODE_OPTIONS = "-r y"`,
			},
		},
		{
			launch: Launch{
				URL:     "https://host/hunter2",
				Headers: map[string]string{"PATH": "hunter2"},
				OAuth:   map[string]string{"client_id": "me", "client_secret": "hunter2"},
			},
			want: []string{
				"connects to https://host", "with the header PATH",
				"with the OAuth client_id = me", "with the OAuth client_secret",
			},
		},
		{
			launch: Launch{URL: "${U:-https://host/hunter2}"},
			want:   []string{"connects to the URL in ${U}"},
		},
	} {
		if got := c.launch.Describe(true); !slices.Equal(got, c.want) {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}
