package version

import "testing"

func TestStepBetween(t *testing.T) {
	for versions, want := range map[[2]string]Step{
		{"1.4.0", "2.0.0"}:           Major,
		{"1.4.0", "v1.10.0"}:         Minor,
		{"1.4", "1.4.1"}:             Patch,
		{"0.4.0", "0.5.0"}:           Major,
		{"0.4.0", "0.4.1"}:           Patch,
		{"0.9.0", "1.0.0"}:           Major,
		{"1.4.0", "2.0.0-rc.1"}:      Major,
		{"2.0.0-rc.1", "2.0.0-rc.2"}: Major,
		{"1.5.0-rc.1", "1.5.0"}:      Minor,
		{"1.4.1-rc.1", "1.4.1"}:      Patch,
		{"1.4.0", "1.4.0"}:           None,
		{"1.4.0+a", "1.4.0+b"}:       None,
		{"2.0.0", "1.0.0"}:           None,
		{"1.0.0", "1.0.0-rc.1"}:      None,
		{"", "1.0.0"}:                None,
		{"latest", "1.0.0"}:          None,
		{"1.0.0", "2025.01.02"}:      None,
	} {
		if got := StepBetween(versions[0], versions[1]); got != want {
			t.Errorf("%q: %v, want %v", versions, got, want)
		}
	}
}
