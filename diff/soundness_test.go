package diff

import (
	"encoding/json"
	"flag"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/dlclark/regexp2"
	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/ssx-mcp/ssx/canon"
	"github.com/ssx-mcp/ssx/finding"
	"github.com/ssx-mcp/ssx/internal/testkit/fixture"
	"github.com/ssx-mcp/ssx/manifest"
)

var seeds = flag.Int("seeds", 1500, "how many random edits to try")

// An ecmaPattern lets the validator read patterns as JSON Schema specifies them.
type ecmaPattern struct{ *regexp2.Regexp }

func (p ecmaPattern) MatchString(s string) bool {
	matched, _ := p.Regexp.MatchString(s)
	return matched
}

// accepter returns nil for a schema that the validator cannot compile.
func accepter(schema any) func(any) bool {
	c := jsonschema.NewCompiler()
	c.UseLoader(jsonschema.SchemeURLLoader{})
	c.UseRegexpEngine(func(source string) (jsonschema.Regexp, error) {
		re, err := regexp2.Compile(source, regexp2.ECMAScript|regexp2.Unicode)
		return ecmaPattern{re}, err
	})
	_ = c.AddResource("test://host/schema", schema)
	compiled, err := c.Compile("test://host/schema")
	if err != nil {
		return nil
	}
	return func(v any) bool { return compiled.Validate(v) == nil }
}

// between compares two versions of one schema of a tool.
func between(member string, before, after any) []finding.Finding {
	one := func(schema any) *manifest.Surface {
		return &manifest.Surface{Tools: []manifest.Definition{{"name": "t", member: schema}}}
	}
	return Surfaces(one(before), one(after))
}

func has(findings []finding.Finding, classes ...finding.Class) bool {
	return slices.ContainsFunc(findings, func(f finding.Finding) bool {
		return slices.Contains(classes, f.Rule.Class())
	})
}

// proven reports whether there is a witness, and fails the test on a false one.
func proven(t *testing.T, findings []finding.Finding, yes, no func(any) bool) (some bool) {
	t.Helper()
	for _, f := range findings {
		if f.Witness != nil {
			if witness := fixture.JSON(t, f.Witness); !yes(witness) || no(witness) {
				t.Errorf("false witness: %s", spell(findings, ""))
			}
			some = true
		}
	}
	return some
}

func TestRandomEditsAreSeenAndJudgedSoundly(t *testing.T) {
	for seed := range uint64(*seeds) {
		r := fixture.NewRandom(seed)
		r.Unlisted = seed%3 == 0
		before := r.Schema()
		after := r.Edited(before)
		member, from, to := "inputSchema", before, after
		if seed%2 == 1 {
			member, from, to = "outputSchema", after, before
		}
		findings := between(member, before, after)
		pair, _ := json.Marshal([]any{before, after})
		if (len(findings) == 0) != canon.Equal(before, after) {
			t.Fatalf("seed %d: %d findings for %s", seed, len(findings), pair)
		}
		says := func(schema any) bool { return strings.Contains(string(scrollEncoding(schema)), "Two.") }
		if says(after) && !says(before) && !has(findings, finding.Text, finding.Added, finding.Breaking, finding.Unknown) {
			t.Fatalf("seed %d: new text passes with %s in %s", seed, spell(findings, ""), pair)
		}
		yes, no := accepter(from), accepter(to)
		if proven(t, findings, yes, no) || has(findings, finding.Breaking, finding.Unknown, finding.Added) {
			continue
		}
		for range 200 {
			if v := r.Value(2); (r.Unlisted || fixture.DeclaredOnly(from, v)) && yes(v) && !no(v) {
				t.Fatalf("seed %d: %s breaks the %s %s, with %s", seed, scrollEncoding(v), member, pair, spell(findings, ""))
			}
		}
	}
}

func sharedJSON(t *testing.T, name string) any {
	t.Helper()
	return fixture.JSON(t, fixture.Read(t, fixture.Shared(t, name)[0]))
}

// Any two schemas of one file of the suite make a pair, if one of the file's
// values passes the first and fails the second.
func TestJSONSchemaTestSuite(t *testing.T) {
	pairs, withWitness := 0, 0
	for name, groups := range sharedJSON(t, "schemas/test-suite-2020-12.json").(map[string]any) {
		var schemas []map[string]any
		var accepts []func(any) bool
		var values []any
		for _, group := range groups.([]any) {
			if schema, ok := group.(map[string]any)["schema"].(map[string]any); ok && accepter(schema) != nil {
				schemas = append(schemas, schema)
				accepts = append(accepts, accepter(schema))
			}
			for _, test := range group.(map[string]any)["tests"].([]any) {
				values = append(values, test.(map[string]any)["data"])
			}
		}
		for i, from := range schemas {
			lists := strings.Contains(string(scrollEncoding(from)), `"properties"`)
			calls := slices.DeleteFunc(slices.Clone(values), func(v any) bool {
				return !accepts[i](v) || (lists && !fixture.DeclaredOnly(from, v))
			})
			for j, to := range schemas {
				if !slices.ContainsFunc(calls, func(v any) bool { return !accepts[j](v) }) {
					continue
				}
				findings := between("inputSchema", from, to)
				pairs++
				if proven(t, findings, accepts[i], accepts[j]) {
					withWitness++
				} else if !has(findings, finding.Breaking, finding.Unknown) {
					t.Errorf("%s: missed the break from %s to %s", name, scrollEncoding(from), scrollEncoding(to))
				}
			}
		}
	}
	t.Logf("%d of %d breaking pairs have a witness", withWitness, pairs)
	if withWitness*100 < pairs*95 || pairs == 0 {
		t.Fail()
	}
}

func TestJSONCompatPairs(t *testing.T) {
	pairs, alarms := 0, 0
	for _, row := range sharedJSON(t, "schemas/jsoncompat-pairs.json").([]any) {
		pair := row.(map[string]any)
		if pair["compatible"] != true {
			continue
		}
		findings := between("inputSchema", pair["old"], pair["new"])
		findings = slices.DeleteFunc(findings, func(f finding.Finding) bool {
			return f.Rule == finding.ParameterRemoved
		})
		pairs++
		if has(findings, finding.Breaking, finding.Unknown) {
			alarms++
			t.Log(pair["id"], spell(findings, ""), findings[0].Message)
		}
	}
	t.Logf("%d of %d pairs that are labelled compatible raise an alarm", alarms, pairs)
	if alarms*10 > pairs || pairs == 0 {
		t.Fail()
	}
}

// Every release of a server is compared with every other, both ways.
func TestRealReleases(t *testing.T) {
	paths := fixture.Shared(t, "corpus/*/*.json")
	total, unknown, comparisons := 0, 0, 0
	for _, from := range paths {
		for _, to := range paths {
			if from == to || filepath.Dir(from) != filepath.Dir(to) {
				continue
			}
			before, after := release(t, from), release(t, to)
			named := map[string]bool{}
			for _, f := range Surfaces(before, after) {
				total++
				if f.Rule.Class() == finding.Unknown {
					unknown++
					t.Log(f.Name, f.Message)
				}
				named[f.Name] = true
				if f.Rule == finding.ToolRenamed {
					named[fixture.JSON(t, f.Before).(string)] = true
				}
			}
			was, is := toolsByName(before), toolsByName(after)
			for _, name := range sortedKeys(was, is) {
				if changed := !same(get(was, name), get(is, name)); changed != named[name] {
					t.Errorf("%s to %s: %s changed is %v", from, to, name, changed)
				}
			}
			comparisons++
		}
	}
	t.Logf("%d of %d findings in %d comparisons are unknown", unknown, total, comparisons)
	if unknown*50 > total {
		t.Fail()
	}
}

func release(t *testing.T, path string) *manifest.Surface {
	file := fixture.JSON(t, fixture.Read(t, path)).(map[string]any)
	s, err := manifest.NewSurface(map[string]any{"tools": file["tools"]})
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func toolsByName(s *manifest.Surface) map[string]any {
	tools := map[string]any{}
	for _, tool := range s.Tools {
		tools[tool.Name()] = map[string]any(tool)
	}
	return tools
}

func FuzzSchemas(f *testing.F) {
	f.Add(
		`{"properties":{"a":{"$ref":"#/$defs/d","title":""}},"required":["a"],"$defs":{"d":{"type":"null"}}}`,
		`{"anyOf":[{"properties":{"a":{"items":[{}]}}},true]}`,
	)
	f.Add(
		`{"oneOf":[{"$ref":"#"},{"enum":[1]}],"dependencies":{"a":["b"]}}`,
		`{"allOf":[{"type":["object"],"patternProperties":{"a":false}}]}`,
	)
	f.Fuzz(func(t *testing.T, a, b string) {
		before, errBefore := canon.Parse([]byte(a))
		after, errAfter := canon.Parse([]byte(b))
		if errBefore != nil || errAfter != nil {
			return
		}
		for _, member := range []string{"inputSchema", "outputSchema"} {
			findings := between(member, before, after)
			if _, err := json.Marshal(findings); err != nil || (len(findings) == 0) != canon.Equal(before, after) {
				t.Fatal(err, spell(findings, ""))
			}
		}
	})
}
