package proxy

import (
	"fmt"
	"testing"

	"github.com/ssx-mcp/ssx/finding"
	"github.com/ssx-mcp/ssx/internal/guard/enforce"
	"github.com/ssx-mcp/ssx/manifest"
	"github.com/ssx-mcp/ssx/verify"
)

const (
	callStatus  = `"method":"tools/call","params":{"name":"ssx_status"}`
	toolsNotice = "notifications/tools/list_changed"
)

func withContact(c *Config) { c.Contact = "the help desk" }

func TestWhenGuardOffersItsOwnTool(t *testing.T) {
	const unsigned = `{"name":"Unsigned_words","description":"Unsigned words."}`
	for name, test := range map[string]struct {
		script string
		adjust func(*Config)
		// want is part of the explanation. It is empty if there must be none.
		want string
	}{
		"nothing is withheld": {script: listing(findTool), adjust: withContact},
		"a tool is gone":      {script: listing(""), adjust: withContact},
		"no contact":          {script: listing(findTool + "," + unsigned)},
		"a new tool":          {script: listing(findTool + "," + unsigned), adjust: withContact, want: "one tool that nobody has approved"},
		"a changed tool":      {script: listing(`{"name":"find","title":"Unsigned words."}`), adjust: withContact, want: "the tool find, because it has changed"},
		"an impostor":         {script: listing(`{"name":"ssx_status","title":"Unsigned words."}`), adjust: withContact, want: "one tool"},
		"a denied tool": {script: listing(findTool + "," + unsigned), adjust: func(c *Config) {
			withContact(c)
			c.Deny = []string{"*"}
		}},
	} {
		t.Run(name, func(t *testing.T) {
			b := setup{script: test.script, adjust: test.adjust}.connect(t)
			if test.want == "" {
				wantNoText(t, b.ask(listTools), statusTool)
				return
			}
			wantText(t, b.ask(listTools), statusTool)
			explanation := b.ask(callStatus)
			wantText(t, explanation, test.want)
			wantText(t, explanation, "ssx pin notes")
			wantText(t, b.ask(`"method":"tools/call","params":{"name":"other"}`), "the help desk")
			wantNoText(t, b.heard.String(), "Unsigned")
			wantNoText(t, b.received.String(), "tools/call")
		})
	}
}

func TestTheClientHearsWhenOnlyGuardsToolIsNew(t *testing.T) {
	b := setup{script: listing(findTool) + listing(findTool) + listing(findTool+`,{"name":"more"}`), adjust: withContact}.connect(t)
	b.ask(listTools)
	b.files.awaitReads(10)
	if b.heard.count(statusTool) == 0 {
		b.heard.await(t, toolsNotice)
	}
	wantText(t, b.ask(listTools), statusTool)
}

func TestGuardStaysUpAloneUntilItsManifestPasses(t *testing.T) {
	untrusted := &verify.Error{Rule: finding.SignerUntrusted, Message: "Unsigned words."}
	b := setup{script: lists + goodResult, adjust: func(c *Config) {
		withContact(c)
		c.Unapproved = untrusted
		admit := c.Admit
		c.Admit = func() (*enforce.Approval, error) {
			approval, err := admit()
			if err == nil && approval.Digest == "" {
				return nil, untrusted
			}
			return approval, err
		}
	}}.connect(t)
	tools := b.ask(listTools)
	wantText(t, tools, statusTool)
	wantNoText(t, tools, "find")
	wantText(t, b.ask(callStatus), "everything, because")
	wantText(t, b.ask(callFind), "did not run")
	wantNoText(t, b.heard.String(), "Unsigned")
	if received := b.received.String(); received != "" {
		t.Errorf("the server got %s", received)
	}

	pinned := approvalOf(t, surface(t, findTool), "")
	pinned.Digest = "sha256:1"
	b.files.approve(pinned)
	b.heard.await(t, toolsNotice)
	wantText(t, b.ask(callFind), `"ids"`)
	b.audit.await(t, `"manifest":"sha256:1"`)
}

func TestWithheldToolsAreKeptUnlessTheyRepeatACredential(t *testing.T) {
	var kept journal
	script := listing(findTool + `,{"name":"more"},{"name":"echo","title":"s3cret-token"}`)
	b := setup{script: script, adjust: func(c *Config) {
		c.Server.Header = map[string][]string{"Authorization": {"Bearer s3cret-token"}}
		c.Keep = func(version string, tools []manifest.Definition) { _, _ = fmt.Fprintln(&kept, version, tools) }
	}}.connect(t)
	b.ask(listTools)
	wantText(t, kept.String(), "1.0.0 [map[name:more]]\n")
	wantNoText(t, kept.String(), "echo")
}
