package config

import (
	"strings"
	"testing"
)

func TestAServersOwnToleranceWinsEvenIfItIsEmpty(t *testing.T) {
	for own, want := range map[string]string{
		"{contact: me}":     "text",
		"{tolerate: added}": "added",
		"{tolerate: none}":  "none",
		"{tolerate: []}":    "",
	} {
		t.Run(own, func(t *testing.T) {
			inFolder(t, map[string]string{"ssx.yaml": "guard: {tolerate: text}\nservers: {a: {command: [a], guard: " + own + "}}"})
			project, err := Load("ssx.yaml")
			if err != nil {
				t.Fatal(err)
			}
			settings := project.Servers[0].GuardSettings()
			if got := strings.Join(settings.Tolerate, ","); got != want {
				t.Errorf("got the tolerance %q, want %q", got, want)
			}
			if got := settings.tolerates([]string{"text"}); got != (want == "text") {
				t.Errorf("a flag that tolerates text is within the settings: %v", got)
			}
		})
	}
}
