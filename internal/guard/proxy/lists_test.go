package proxy

import (
	"strings"
	"testing"
	"time"
)

// greeting makes the server answer initialize with these members.
func greeting(version, capabilities string) string {
	return "initialize\n result {\"protocolVersion\":\"" + version + `","capabilities":{` + capabilities + "}}\n"
}

func listing(tools string) string { return "tools/list\n result {\"tools\":[" + tools + "]}\n" }

func TestNoCallGoesOutOnAnOldList(t *testing.T) {
	// The server promises notices, so guard does not poll.
	script := greeting("2025-11-25", `"tools":{"listChanged":true}`) + listing("@tool.json") + goodResult
	b := setup{transport: "stdio", script: script}.start(t)
	b.writeFile("tool.json", findTool)
	b.initialize("")
	wantText(t, b.ask(callFind), "vendor")

	b.writeFile("tool.json", `{"name":"find"}`)
	time.Sleep(maxListAge)
	wantText(t, b.ask(callFind), "has changed since it was signed")
	b.received.wantCount(t, callMethod, 1)
}

func TestWithheldResourceCannotBeRead(t *testing.T) {
	const (
		kept     = `{"name":"kept","uri":"note://kept"}`
		template = `{"name":"page","uriTemplate":"page://{id}"}`
		script   = lists + "resources/read\n result {\"contents\":[]}\n" +
			"resources/list\n" + ` result {"resources":[` + kept + `,` +
			`{"name":"edited","uri":"note://edited","title":"New"},{"name":"added","uri":"note://added"}]}` + "\n" +
			"resources/templates/list\n" + ` result {"resourceTemplates":[` + template +
			`,{"name":"file","uriTemplate":"file:///{+path}"}]}`
		signed = `{"tools":[],"resources":[` + kept + `,{"name":"edited","uri":"note://edited"}],` +
			`"resourceTemplates":[` + template + "]}"
	)
	b := setup{script: script, signed: signed}.connect(t)
	for uri, readable := range map[string]bool{
		"note://kept":   true,
		"page://7":      true,
		"note://edited": false,
		"note://added":  false,
		"NOTE://added":  false,
		"file:///a/b":   false,
	} {
		answer := b.ask(`"method":"resources/read","params":{"uri":"` + uri + `"}`)
		if strings.Contains(answer, "contents") != readable || strings.Contains(b.received.String(), uri) != readable {
			t.Errorf("%s: %s", uri, answer)
		}
	}
}

func TestCapabilitiesHoldNoUnsignedText(t *testing.T) {
	capabilities := `"experimental":{"a":"Unsigned words"},"Unsigned words":{},"logging":{"a":"Unsigned words"},` +
		`"resources":{"subscribe":true,"listChanged":"Unsigned words"},"extensions":{"Unsigned words":{}}`
	b := setup{script: greeting("2025-11-25", capabilities) + lists}.start(t)
	hello := b.initialize("")
	wantNoText(t, hello, "Unsigned words")
	wantText(t, hello, `"logging":{},"resources":{"listChanged":true,"subscribe":true}`)
}

func TestUnchangedToolInAnotherProtocol(t *testing.T) {
	const (
		start   = `{"name":"find","inputSchema":{"type":"object"}`
		array   = start + `,"outputSchema":{"type":"array"}}`
		wrapped = start + `,"outputSchema":{"properties":{"result":{"type":"array"}},` +
			`"required":["result"],"type":"object"}}`
	)
	// In each case the scan spoke the modern protocol, and the client speaks a legacy one.
	for name, c := range map[string]struct{ server, signed, live, result, want string }{
		"guard wraps an array": {
			server: modernOnly, signed: array, live: array,
			result: `{"structuredContent":[7]}`, want: `"structuredContent":{"result":[7]}`,
		},
		"the server wraps an array": {
			signed: array, live: wrapped,
			result: `{"structuredContent":{"result":[7]}}`, want: `"structuredContent":{"result":[7]}`,
		},
		"a wrapped result is still checked": {
			signed: array, live: wrapped,
			result: `{"structuredContent":{"result":7}}`, want: "does not fit",
		},
		"a version without structured results": {
			server: greeting("2025-03-26", ""), signed: array, live: start + "}",
			result: `{"content":["Seven."]}`, want: "Seven.",
		},
	} {
		t.Run(name, func(t *testing.T) {
			b := setup{
				script: c.server + listing(c.live) + "tools/call\n result " + c.result,
				signed: `{"tools":[` + c.signed + "]}",
				adjust: func(c *Config) { c.Signed.Protocol = "2026-07-28" },
			}.connect(t)
			wantText(t, b.ask(listTools), `"outputSchema":{"properties":{"result":{"type":"array"}}`)
			wantText(t, b.ask(callFind), c.want)
			wantNoText(t, b.log.String(), "withholds")
		})
	}
}

func TestToolThatNeedsACapabilityIsNoAlarm(t *testing.T) {
	for capabilities, alarms := range map[string]int{
		"": 0,
		`"roots":{},"sampling":{},"elicitation":{"form":{},"url":{}}`: 1,
	} {
		signed := `{"tools":[` + findTool + `,{"name":"sample"}]}`
		b := setup{script: lists, signed: signed, capabilities: capabilities}.connect(t)
		wantNoText(t, b.ask(listTools), "sample")
		b.log.wantCount(t, "withholds the tool sample", alarms)
	}
}
