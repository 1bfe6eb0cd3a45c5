package protect

import (
	"cmp"
	"errors"
	"fmt"
	"os"

	"github.com/ssx-mcp/ssx/finding"
	"github.com/ssx-mcp/ssx/internal/fleet"
	"github.com/ssx-mcp/ssx/internal/fleet/clients"
	"github.com/ssx-mcp/ssx/internal/fleet/config"
	"github.com/ssx-mcp/ssx/internal/pointer"
	"github.com/ssx-mcp/ssx/internal/safetext"
	"github.com/ssx-mcp/ssx/verify"
)

// judge says whether an entry goes through guard already. If not, an error says why it must stay as it is.
func judge(server *fleet.Server, entry clients.Entry) (isGuarded bool, err error) {
	relation, err := server.RelationTo(entry)
	_, hasStep := errors.AsType[config.Fault](err)
	switch {
	case err != nil && !hasStep && entry.Guard != nil && entry.Guard.HasLaunch:
		return false, fmt.Errorf("%w; undo and protect it again", err)
	case err != nil:
		return false, err
	case relation != config.SameLaunch:
		return true, config.CheckProgram(entry)
	case entry.Keeper != "":
		return false, fmt.Errorf("its file belongs to %s, and an update would undo the edit", entry.Keeper)
	case entry.Launch.WantsSandbox && entry.Launch.URL == "":
		return false, errors.New("it has sandboxEnabled, and guard would start inside that sandbox")
	}
	return false, cmp.Or(checkSignIn(entry), checkHome(entry), checkPinned(server))
}

// judgeUndo says why a protected entry must stay as it is, or returns nil.
func judgeUndo(project *config.Project, entry config.Entry, isNamed bool) error {
	// A path with a space that is gone only looks like a line with another program.
	if entry.Guard.Wrapped && !clients.IsSSX(entry.Launch.Command[0]) {
		return errors.New("it runs guard through another program")
	}
	if err := project.CheckKeeper(entry); err != nil && !isNamed {
		return err
	}
	return config.CheckStrays(entry.Entry)
}

// signInMembers tell a client how to sign in. They may hold secrets, and some clients refuse them beside a command.
var signInMembers = []string{"oauth", "auth", "authProviderType", "oauth_resource", "scopes", "apiKey"}

func checkSignIn(entry clients.Entry) error {
	members := shapeOf(entry).members
	for _, key := range signInMembers {
		at := pointer.Join("", key)
		if entry.Launch.URL != "" && members.Get(at).Value != nil && !members.IsFalse(at) {
			return fmt.Errorf("its client signs in by itself, which guard cannot use; "+
				"run ssx login with its URL, and take %q out of the entry", key)
		}
	}
	return nil
}

// checkHome refuses a variable that would make guard look elsewhere for the user's trust list and configs.
func checkHome(entry clients.Entry) error {
	variables, err := entry.Launch.Variables()
	for _, name := range []string{"HOME", "USERPROFILE", "XDG_CONFIG_HOME", "APPDATA"} {
		value, isSet := variables[name]
		isUsersOwn := value == os.Getenv(name) || value == "${"+name+"}" || value == "${"+name+":-}"
		if isSet && !isUsersOwn {
			return fmt.Errorf("it sets %s, by which guard finds your trust list", name)
		}
	}
	return err
}

// checkPinned asks what guard will ask, so that no client is given a guard that refuses to start.
func checkPinned(server *fleet.Server) error {
	launches, launchErr := server.Launches()
	pin, pinErr := server.ReadPin()
	if err := cmp.Or(launchErr, pinErr); err != nil {
		return err
	}
	_, err := server.Reviewer.For(server.Name, launches...).Admit(pin)
	if failure, ok := errors.AsType[*verify.Error](err); ok && failure.Rule == finding.ServerUnpinned {
		// The reviewer's own words are for a command that would run the server.
		why := "it is not pinned"
		if pin.Data != nil {
			why += " as it is launched now"
		}
		err = fmt.Errorf("%s; review it with ssx pin %s", why, safetext.ShellWord(server.Name))
	}
	if err != nil && server.URL != "" && len(server.Headers) == 0 {
		return fmt.Errorf("%w; if your client signs in to it, first run ssx login with its URL", err)
	}
	return err
}
