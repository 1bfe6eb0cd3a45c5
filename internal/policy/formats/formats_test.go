package formats

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/ssx-mcp/ssx/internal/document"
	"github.com/ssx-mcp/ssx/internal/testkit/fixture"
)

// mutations calls try with each member of v replaced by each odd value, removed, or given a sibling.
func mutations(v any, odd []any, try func()) {
	switch v := v.(type) {
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(v)) {
			original := v[key]
			mutations(original, odd, try)
			for _, v[key] = range odd {
				try()
			}
			delete(v, key)
			try()
			v[key] = original
		}
		v["extra"] = "abc"
		try()
		delete(v, "extra")
	case []any:
		original := v[0]
		mutations(original, odd, try)
		for _, v[0] = range odd {
			try()
		}
		v[0] = original
	}
}

func TestValidationAgreesWithThePublishedSchemas(t *testing.T) {
	for _, c := range []struct {
		published, sample string
		shape             document.Shape
	}{
		{"scoperail-tool-definition", "policy/search_notes.yaml", scopeRailShape}, {"tokenx-agent-policy", "agent-policy.json", tokenXShape},
	} {
		path := fixture.Shared(t, "formats/"+c.published+".schema.json")[0]
		published := jsonschema.NewCompiler().MustCompile(path)
		docs, err := document.ReadFile("../../../examples/notes/" + c.sample)
		if err != nil {
			t.Fatal(err)
		}
		if eligibility := docs[0].Get("/eligibility").Members(); eligibility != nil {
			eligibility["deniedContexts"] = []any{"email"}
		}
		tried := 0
		mutations(docs[0].Value, oddValues(fixture.JSON(t, fixture.Read(t, path))), func() {
			if tried++; (published.Validate(docs[0].Value) == nil) != (docs[0].Check(c.shape) == nil) {
				text, _ := json.Marshal(docs[0].Value)
				t.Fatalf("%v, but %v: %s", published.Validate(docs[0].Value), docs[0].Check(c.shape), text)
			}
		})
		t.Logf("%s: %d variants", c.published, tried)
	}
}

// oddValues returns values of every type, each word of a schema's enums, and
// strings, lists and numbers on both sides of each of its bounds.
func oddValues(schema any) []any {
	odd := []any{nil, true, false, json.Number("1.5"), json.Number("2.0"), map[string]any{}, []any{"abc", "abc"}, []any{"public", "restricted"}, "Abc", "abc\n"}
	bounds := map[int]bool{79: true, 80: true}
	var visit func(v any)
	visit = func(v any) {
		members, _ := v.(map[string]any)
		for key, member := range members {
			if words, ok := member.([]any); ok && key == "enum" {
				odd = append(odd, words...)
			} else if n, ok := member.(json.Number); ok {
				bound, _ := n.Int64()
				bounds[int(bound)] = true
			}
			visit(member)
		}
	}
	visit(schema)
	for bound := range bounds {
		for n := bound - 1; n <= bound+1; n++ {
			if odd = append(odd, json.Number(fmt.Sprint(n))); 0 <= n && n < 1000 {
				var words, examples []any
				for i := range min(n, 40) {
					words, examples = append(words, fmt.Sprint("word", i)), append(examples, map[string]any{"request": "abc", "expectedUse": true})
				}
				odd = append(odd, strings.Repeat("a", n), strings.Repeat("😀", n), append([]any{}, words...), append([]any{}, examples...),
					"tx_a1_000000000000000000000001_"+strings.Repeat("a", max(0, n-31)))
			}
		}
	}
	return odd
}

func tools(text string) string {
	docs, _ := document.Read("f", []byte(text))
	list, err := Tools(docs)
	if err != nil {
		return err.Error()
	}
	encoded, _ := json.Marshal(list)
	return strings.ReplaceAll(string(encoded), `"`, "'")
}

func TestTools(t *testing.T) {
	for text, want := range map[string]string{
		"id: a\nname: A\ninputs: {}\nsafety: {rate_limit: 1}":               "[{'inputSchema':{},'name':'a','title':'A'}]",
		"id: a\ninputs: {}\nsafely: {}":                                     "f:3: safely is not known; did you mean safety?",
		"id: a\ninputs: {}\nallowed_roles: []":                              "f:3: allowed_roles is not known; did you mean permissions.allowed_roles?",
		"[{\"id\": 7, \"name\": \"a\"}]":                                    "[{'id':7,'name':'a'}]",
		"name: a\nnamespace: n\ninputSchema: {}\ntags: [' A  b!', a-b, '']": "[{'inputSchema':{},'name':'n:a','namespace':'n','tags':['a-b']}]",
		"- {name: 'n:a', namespace: n}":                                     "[{'name':'n:a','namespace':'n'}]",
		"- {name: a, namespace: 'n:m'}":                                     "f:1: namespace must be 1 to 128 of A-Za-z0-9_.-",
		"- {name: a, backend: {kind: provider, provider: {providerId: p}}}": "f:1: backend.provider.toolId is missing",
		"- {name: a, backend: {kind: local, local: {name: b}}}":             "[{'backend':{'kind':'local','local':{'name':'b'}},'name':'a'}]",
		"name: my-package":                                                  "null",
	} {
		if got := tools(text); got != want {
			t.Errorf("%q gives %s", text, got)
		}
	}
}

func TestRecordsSurviveARoundTrip(t *testing.T) {
	record, err := ToRecord(map[string]any{"name": "a", "tags": []any{strings.Repeat("X", 70)}}, "My Server", "2")
	text, _ := json.Marshal([]any{record})
	want := "[{'backend':{'kind':'mcp','mcp':{'serverName':'My Server'}},'name':'My-Server:a','namespace':'My-Server','tags':['" + strings.Repeat("x", 64) + "'],'version':'2'}]"
	if got := tools(string(text)); err != nil || got != want {
		t.Error(got, err)
	}
	if _, err := ToRecord(map[string]any{"name": "a/b"}, "", ""); err == nil {
		t.Error("an invalid name was written")
	}
}
