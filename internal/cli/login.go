package cli

import (
	"context"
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
		&cli.StringFlag{Name: "oauth-issuer", Usage: "send the secret in $SSX_OAUTH_CLIENT_SECRET to this issuer's `URL` only"},
		&cli.StringFlag{Name: "oauth-client-id", Usage: "use this OAuth client's `ID`"},
	}
}

// oauthClient reads the flags of oauthFlags. Without them, the secret is not read either.
func oauthClient(c *cli.Context) oauth.Client {
	client := oauth.Client{Issuer: c.String("oauth-issuer"), ID: c.String("oauth-client-id")}
	if client != (oauth.Client{}) {
		client.Secret = os.Getenv("SSX_OAUTH_CLIENT_SECRET")
	}
	client.TLS = tlsFiles(c)
	return client
}

func (in *invocation) loginCommand() *cli.Command {
	return &cli.Command{
		Name:      "login",
		Usage:     "sign in to a server behind OAuth",
		UsageText: "ssx login URL",
		Description: `It opens the issuer's page in your browser, or in $BROWSER. The tokens are kept in
SSX_HOME, and every command uses and refreshes them for this URL.

Example:
  ssx login https://mcp.example.com/mcp`,
		Flags: slices.Concat([]cli.Flag{
			&cli.IntFlag{Name: "port", Usage: "take the browser's answer at http://127.0.0.1:`PORT`/callback (default: any)"},
			&cli.StringFlag{Name: "timeout", Value: "5m", Usage: "wait this `DURATION` for the sign-in"},
		}, oauthFlags(), tlsFlags()),
		Action: in.login,
	}
}

func (in *invocation) login(c *cli.Context) error {
	address := c.Args().First()
	if c.NArg() != 1 || !urlScheme().MatchString(address) {
		return usage(c, "login takes the server's URL")
	}
	if c.IsSet("oauth-issuer") && !c.IsSet("oauth-client-id") {
		return usage(c, "--oauth-issuer is for the client that --oauth-client-id names")
	}
	timeout, err := duration(c, "timeout")
	if err != nil {
		return err
	}
	ctx, stop := interruptible()
	defer stop()
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	if err := oauth.SignIn(ctx, address, oauthClient(c), c.Int("port"), in.browse); err != nil {
		return err
	}
	in.say("Signed in to %s.", mcpclient.Origin(address))
	return nil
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
