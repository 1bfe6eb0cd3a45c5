package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/ssx-mcp/ssx/internal/fleet/config"
	"github.com/ssx-mcp/ssx/internal/fleet/watch"
	"github.com/ssx-mcp/ssx/internal/report"
	"github.com/ssx-mcp/ssx/internal/review"
	"github.com/ssx-mcp/ssx/internal/safetext"
	"github.com/ssx-mcp/ssx/manifest"
	"github.com/ssx-mcp/ssx/verify"
)

func (in *invocation) pinCommand() *cli.Command {
	return &cli.Command{
		Name:      "pin",
		Usage:     "show what a project's servers offer, and sign it if you agree",
		UsageText: "ssx pin [--yes] [NAME...]",
		Description: `It asks before it runs a new or changed launch, and again before it signs.
Without a terminal and without --yes, it does neither and exits with 2.

Example:
  ssx pin
  ssx pin --tool search_notes notes
  ssx pin --from published.json notes`,
		Flags: append([]cli.Flag{
			&cli.BoolFlag{Name: "yes", Aliases: []string{"y"}, Usage: "agree without being asked"},
			listFlag("tool", "accept only the change to the tool `NAME`"),
			&cli.StringFlag{Name: "from", Usage: "accept the surface only if it matches a publisher's trusted `MANIFEST`"},
			keyFlag(),
		}, projectFlags()...),
		Action: in.pin,
	}
}

// A pinning is one run of ssx pin.
type pinning struct {
	*invocation
	c         *cli.Context
	project   *config.Project
	key       signingKey
	published *manifest.Manifest
	answers   *bufio.Reader
	exit      int
}

func (in *invocation) pin(c *cli.Context) error {
	names := in.operands(c)
	if (c.IsSet("tool") || c.IsSet("from")) && len(names) != 1 || c.IsSet("tool") && c.IsSet("from") {
		return usage(c, "--tool and --from each take one server's NAME, and do not go together")
	}
	proj, targets, err := in.targets(c, names)
	if err != nil {
		return err
	}
	p := &pinning{invocation: in, c: c, project: proj, answers: bufio.NewReader(in.stdin)}
	if path := c.String("from"); path != "" {
		data, err := in.read(path)
		if err != nil {
			return err
		}
		if p.published, err = verify.Manifest(data, targets[0].Reviewer.Trust, verify.Expect{}); err != nil {
			return fmt.Errorf("%s: %w", shown(path), err)
		}
	}
	if p.key, err = in.signingKey(c); err != nil {
		return err
	}
	pins := map[string]*watch.Pin{}
	targets = slices.DeleteFunc(targets, func(t watch.Target) bool {
		pin, err := t.StartPin()
		pins[t.Name] = pin
		return p.failed(t.Name, err) || pin.NewLaunch && !p.consentToLaunch(pin)
	})
	for i, err := range p.scanAll(targets, pins) {
		if errors.Is(err, errInterrupted) {
			return err
		}
		if name := targets[i].Name; !p.failed(name, err) {
			p.failed(name, p.settle(pins[name]))
		}
	}
	return status(p.exit)
}

var errInterrupted = errors.New("interrupted")

func (p *pinning) scanAll(targets []watch.Target, pins map[string]*watch.Pin) []error {
	ctx, stop := interruptible()
	defer stop()
	step, end := p.counter(len(targets))
	defer end()
	errs := watch.Each(targets, p.c.Int("jobs"), func(t watch.Target) error {
		defer step()
		if err := context.Cause(ctx); err != nil {
			return err
		}
		return pins[t.Name].Capture(ctx, p.published)
	})
	if ctx.Err() != nil {
		return []error{errInterrupted}
	}
	return errs
}

// failed reports an error, after which the other servers still get their turn.
func (p *pinning) failed(name string, err error) bool {
	if err == nil {
		return false
	}
	s, said := errors.AsType[status](err)
	if !said {
		s = exitCouldNot
		p.say("ssx: %s: %v", safetext.Line(name), err)
	}
	p.exit = max(p.exit, int(s))
	return true
}

func (p *pinning) consentToLaunch(pin *watch.Pin) bool {
	lines := []string{"runs " + shownCommand(pin.Argv()), "in " + pin.Folder()}
	if pin.URL != "" {
		lines = []string{"connects to " + shownURL(pin.URL)}
	}
	variables, _ := pin.Variables() // the digest has read them
	for i, values := range []map[string]string{variables, pin.Headers, pin.OAuth} {
		for _, name := range slices.Sorted(maps.Keys(values)) {
			line := []string{"with the variable ", "with the header ", "with the OAuth "}[i] + name
			if drawn := config.References(values[name]); i == 0 && config.IsCodeVariable(name) || i == 2 && name != "client_secret" {
				line += " = " + shownCommand([]string{values[name]})
			} else if drawn != nil {
				line += ", from your " + strings.Join(drawn, " and ")
			}
			lines = append(lines, line)
		}
	}
	text := fmt.Sprintf("%s (%s) has a launch that is not pinned yet. It", safetext.Line(pin.Name), safetext.Line(pin.Place))
	for _, line := range lines {
		text += "\n  " + safetext.Line(line)
	}
	return !p.failed(pin.Name, p.print(safetext.Defuse(text)+"\n")) && !p.failed(pin.Name, p.consent("Run", pin.Name))
}

func (p *pinning) consent(verb, name string) error {
	if p.c.Bool("yes") {
		return nil
	}
	if !interactive(p.stdin) {
		p.say("ssx: %s is not pinned: there is no terminal to ask on, so agree with --yes", safetext.Line(name))
		return status(exitFindings)
	}
	_, _ = fmt.Fprintf(p.stderr, "%s %s? [y/N] ", verb, safetext.Line(name))
	if answer, _ := p.answers.ReadString('\n'); !slices.Contains([]string{"y", "yes"}, strings.ToLower(strings.TrimSpace(answer))) {
		p.say("%s is not pinned.", safetext.Line(name))
		return status(exitFindings)
	}
	return nil
}

// settle shows what would be signed, and signs it with consent.
func (p *pinning) settle(pin *watch.Pin) error {
	style, name := styleFor(p.stdout), safetext.Line(pin.Name)
	render := func(r *review.Result) string { return report.Text.Render(r, style) }
	if p.published != nil {
		if r := pin.Against(p.published, p.c.String("from")); len(r.Failing()) > 0 {
			p.say("%sssx: %s is not pinned, because %s does not vouch for all that it offers", report.Text.Render(r, report.Style{}), name, p.c.String("from"))
			return status(exitFindings)
		}
	}
	left, err := pin.Only(p.c.StringSlice("tool"))
	if err != nil {
		return err
	}
	if left > 0 {
		defer p.say("%s has other changes that are not pinned: %d.", name, left)
	}
	changes := pin.Changes()
	if changes != nil && len(changes.Findings) == 0 && !pin.NewLaunch && !pin.PolicyChanged() {
		p.say("%s is unchanged.", name)
		return nil
	}
	if err := p.uphold(pin.Policy(), pin.Name, pin.Surface); err != nil {
		return err
	}
	if p.published == nil {
		shown := report.Surface(pin.Surface, nil, style)
		if changes != nil {
			shown = render(changes)
		} else if concerns := pin.Concerns(); len(concerns.Findings) > 0 {
			shown += "\n" + render(concerns)
		}
		if err := p.print("\n" + shown + "\n"); err != nil {
			return err
		}
		if err := p.consent("Sign", pin.Name); err != nil {
			return err
		}
	}
	return p.sign(pin)
}

func (p *pinning) sign(pin *watch.Pin) error {
	now, err := buildTime()
	if err != nil {
		return err
	}
	m, err := pin.Manifest(now)
	if err == nil {
		m, err = signWith(p.key, m)
	}
	if err != nil {
		return err
	}
	trust, _, err := p.trust(p.c, p.project.Trust...) // a first key has only now joined it
	if err != nil {
		return err
	}
	if err := trust.Check(m.Signature().Key, pin.Name, time.Now()); err != nil {
		return fmt.Errorf("the signing key %w, so ssx watch would refuse the manifest; trust that key, or give another with --key", err)
	}
	data, err := m.Encode()
	if err == nil {
		err = os.MkdirAll(filepath.Dir(pin.ManifestFile()), 0o755)
	}
	if err == nil {
		err = p.write(pin.ManifestFile(), data)
	}
	if err == nil {
		p.say("%s: Pinned %s", pin.ManifestFile(), safetext.Line(report.Describe(pin.Surface.Server, len(pin.Surface.Tools))))
	}
	return err
}
