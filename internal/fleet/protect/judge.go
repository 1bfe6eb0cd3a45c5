package protect

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/ssx-mcp/ssx/internal/fleet"
	"github.com/ssx-mcp/ssx/internal/fleet/clients"
	"github.com/ssx-mcp/ssx/internal/fleet/config"
	"github.com/ssx-mcp/ssx/internal/pointer"
)

// judge says whether an entry goes through guard already. If not, an error says why it must stay as it is.
func judge(server *fleet.Server, entry clients.Entry) (isGuarded bool, err error) {
	relation, err := server.RelationTo(entry)
	switch {
	case err != nil && entry.Guard != nil && entry.Guard.HasLaunch:
		return false, fmt.Errorf("%w; undo and protect it again", err)
	case err != nil:
		return false, err
	case relation != config.SameLaunch:
		return true, checkProgramIsThere(entry)
	case entry.Keeper != "":
		return false, fmt.Errorf("its file belongs to %s, and an update would undo the edit", entry.Keeper)
	case entry.Launch.WantsSandbox && entry.Launch.URL == "":
		return false, errors.New("it has sandboxEnabled, and guard would start inside that sandbox")
	}
	return false, cmp.Or(checkSignIn(entry), checkHome(entry), checkPinned(server))
}

// checkProgramIsThere notices that ssx has moved since it wrote an entry.
func checkProgramIsThere(entry clients.Entry) error {
	program := entry.Launch.Argv()[0]
	if _, err := os.Stat(program); err != nil && filepath.IsAbs(program) {
		return fmt.Errorf("it starts %s, which is not there; undo and protect it again", program)
	}
	return nil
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
	if err != nil && server.URL != "" && len(server.Headers) == 0 {
		return fmt.Errorf("%w; if your client signs in to it, first run ssx login with its URL", err)
	}
	return err
}
