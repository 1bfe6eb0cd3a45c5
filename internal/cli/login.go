package cli

import (
	"bufio"
	"context"
	"math"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/ssx-mcp/ssx/internal/mcpclient"
	"github.com/ssx-mcp/ssx/internal/mcpclient/oauth"
	"github.com/ssx-mcp/ssx/internal/safetext"
)

func oauthFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{Name: "oauth-issuer", Usage: "use only the issuer at this `URL`; it gets $SSX_OAUTH_CLIENT_SECRET"},
		&cli.StringFlag{Name: "oauth-client-id", Usage: "use this OAuth client's `ID`"},
	}
}

// oauthClient reads the flags of oauthFlags and tlsFlags. Without a client's id, the secret is not read.
func oauthClient(c *cli.Context) oauth.Client {
	client := oauth.Client{Issuer: c.String("oauth-issuer"), ID: c.String("oauth-client-id"), TLS: tlsFiles(c)}
	if client.ID != "" {
		client.Secret = os.Getenv("SSX_OAUTH_CLIENT_SECRET")
	}
	return client
}

func (in *invocation) loginCommand() *cli.Command {
	return &cli.Command{
		Name:      "login",
		Usage:     "sign in to a server behind OAuth",
		UsageText: "ssx login URL",
		Description: `It opens the issuer's page in your browser, or in $BROWSER. The tokens are kept in
SSX_HOME, and every command uses and refreshes them for this URL.
A client's ID may be the URL of a client ID metadata document.

Example:
  ssx login https://mcp.example.com/mcp
  ssx login --no-browser --scope files:read https://mcp.example.com/mcp`,
		Flags: slices.Concat([]cli.Flag{
			listFlag("scope", "ask for this `SCOPE`, in place of those that the server suggests"),
			&cli.BoolFlag{Name: "no-browser", Usage: "sign in on any machine, and paste the address at which its browser ends"},
			&cli.StringFlag{Name: "redirect-url", Usage: "take the browser's answer at this `URL`"},
			&cli.IntFlag{Name: "port", Usage: "take the browser's answer at http://127.0.0.1:`PORT`/callback (default: any)"},
			&cli.StringFlag{Name: "timeout", Value: "5m", Usage: "wait this `DURATION` for the sign-in"},
		}, oauthFlags(), tlsFlags()),
		Action: in.login,
	}
}

func (in *invocation) login(c *cli.Context) error {
	address := strings.TrimSpace(c.Args().First())
	if c.NArg() != 1 || !urlScheme().MatchString(address) {
		return usage(c, "login takes the server's URL")
	}
	options, err := in.signInOptions(c)
	if err != nil {
		return err
	}
	timeout, err := duration(c, "timeout")
	if err != nil {
		return err
	}
	ctx, stop := interruptible()
	defer stop()
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	if err := oauth.SignIn(ctx, address, options); err != nil {
		return err
	}
	in.say("Signed in to %s.", mcpclient.Origin(address))
	return nil
}

func (in *invocation) signInOptions(c *cli.Context) (oauth.SignInOptions, error) {
	options := oauth.SignInOptions{
		Client:      oauthClient(c),
		Scopes:      strings.Fields(strings.Join(c.StringSlice("scope"), " ")),
		RedirectURL: c.String("redirect-url"),
		Port:        c.Int("port"),
		Browse:      in.browse,
	}
	if c.Bool("no-browser") {
		options.Paste = in.askForAddress
	}
	switch {
	case c.IsSet("port") && c.IsSet("redirect-url"):
		return options, usage(c, "--redirect-url has the port in it, so leave out --port")
	case options.Port < 0 || options.Port > math.MaxUint16:
		return options, usage(c, "--port takes a number up to 65535")
	}
	return options, nil
}

// askForAddress shows a page's address, and returns the line that the user pastes.
func (in *invocation) askForAddress(page string) string {
	in.say("Sign in on this page, in a browser on any machine:\n%s", safetext.Line(page))
	in.say("The browser then goes to an address that may not load. Paste that address here:")
	lines := bufio.NewScanner(in.stdin)
	for lines.Scan() {
		// A stray Enter must not cost the whole sign-in.
		if line := strings.TrimSpace(lines.Text()); line != "" {
			return line
		}
	}
	return ""
}

// browse opens a page. If that fails, its address is still on the screen.
func (in *invocation) browse(page string) {
	in.say("Sign in on this page, if it does not open by itself:\n%s", safetext.Line(page))
	command := append(strings.Fields(browser()), page)
	_ = exec.Command(command[0], command[1:]...).Run()
}

func browser() string {
	if chosen := strings.TrimSpace(os.Getenv("BROWSER")); chosen != "" {
		return chosen
	}
	switch runtime.GOOS {
	case "darwin":
		return "open"
	case "windows":
		return "rundll32 url.dll,FileProtocolHandler"
	}
	return "xdg-open"
}
