package alert

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os/exec"
	"strings"
	"sync"
	"time"

	"github.com/ssx-mcp/ssx/canon"
	"github.com/ssx-mcp/ssx/internal/fleet/config"
	"github.com/ssx-mcp/ssx/internal/mcpclient"
	"github.com/ssx-mcp/ssx/internal/report"
)

const (
	deliveryTimeout = 15 * time.Second
	// After so many failures in a row a channel rests until the next round, so
	// that one that hangs cannot hold up a thousand servers.
	mostFailures = 3
)

// A channel is one destination, for one round.
type channel struct {
	config.Channel
	project *config.Project

	mu       sync.Mutex // one delivery at a time
	failures int
}

var errResting = errors.New("the channel has failed too often in this round")

func channelsOf(p *config.Project) (channels []*channel) {
	seen := map[string]bool{}
	for _, config := range p.Channels {
		if c := (&channel{Channel: config, project: p}); !seen[c.id()] {
			seen[c.id()], channels = true, append(channels, c)
		}
	}
	return channels
}

// id does not show the target, which may be secret.
func (c *channel) id() string {
	return c.Kind + "-" + canon.Digest([]byte(strings.Join(c.Target, "\x00")))[len("sha256:"):][:16]
}

func (c *channel) deliver(ctx context.Context, a Alert) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.failures >= mostFailures {
		return errResting
	}
	ctx, cancel := context.WithTimeout(ctx, deliveryTimeout)
	defer cancel()
	target, err := c.project.Expand(c.Target)
	switch {
	case err != nil:
	case c.Kind == "command":
		err = run(ctx, target, c.project.Dir, report.JSON(a))
	case c.Kind == "slack":
		err = post(ctx, target[0], report.JSON(a.slack()))
	default:
		err = post(ctx, target[0], report.JSON(a))
	}
	if err != nil {
		c.failures++
		return fmt.Errorf("the %s at %s: %w", c.Kind, c.Place, err)
	}
	c.failures = 0
	return nil
}

// A redirect would turn the POST into a GET, whose success is no delivery.
var web = &http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}

func post(ctx context.Context, address, body string) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, address, strings.NewReader(body))
	if err != nil {
		return errors.New("not a valid URL")
	}
	request.Header.Set("Content-Type", "application/json")
	response, err := web.Do(request)
	if failed, ok := errors.AsType[*url.Error](err); ok {
		return fmt.Errorf("%s: %w", mcpclient.Origin(address), failed.Err)
	}
	defer response.Body.Close()
	_, _ = io.CopyN(io.Discard, response.Body, 64<<10)
	if response.StatusCode/100 != 2 {
		return fmt.Errorf("%s answers HTTP %d", mcpclient.Origin(address), response.StatusCode)
	}
	return nil
}

// run shows none of the command's output, which could hold its secrets.
func run(ctx context.Context, argv []string, dir, input string) error {
	cmd := exec.CommandContext(ctx, argv[0], argv[1:]...)
	cmd.Dir, cmd.Env, cmd.Stdin, cmd.WaitDelay = dir, mcpclient.Inherited(nil), strings.NewReader(input), time.Second
	return cmd.Run()
}

// Test sends a test alert to each channel, and tells result how that went.
func Test(ctx context.Context, p *config.Project, result func(channel string, err error)) {
	a := Alert{Event: "test", Server: "example", Time: time.Now().UTC().Truncate(time.Second), State: "test", Summary: "does not exist: this only tests the channel", Findings: []byte("[]")}
	for _, c := range channelsOf(p) {
		result(fmt.Sprintf("the %s at %s", c.Kind, c.Place), c.deliver(ctx, a))
	}
}
