package config

import (
	"github.com/ssx-mcp/ssx/internal/fleet/clients"
)

// A Fault is what is wrong with an entry that ssx protect wrote, with the step that mends it.
type Fault struct{ Why, Step string }

func (f Fault) Error() string { return f.Why + "; " + f.Step }

// CheckStrays notices a URL or headers that were added to a protected entry as if it were still a remote one.
func CheckStrays(entry clients.Entry) error {
	switch {
	case entry.Guard == nil || !entry.Guard.HasLaunch:
		return nil
	case entry.Launch.URL != "":
		return Fault{"it has a URL beside its guard", "take that out, since guard has a URL only from the variable SSX_URL"}
	case entry.Guard.MissesHeaders:
		return Fault{"it has headers, which do not reach its guard", "move each into a variable, such as SSX_HEADER_X_Key for X-Key"}
	}
	return nil
}
