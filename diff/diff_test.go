package diff

import (
	"fmt"
	"strings"
	"testing"

	"github.com/ssx-mcp/ssx/canon"
	"github.com/ssx-mcp/ssx/finding"
	"github.com/ssx-mcp/ssx/internal/testkit/fixture"
	"github.com/ssx-mcp/ssx/manifest"
)

// surface reads JSON that is spelled with single quotes.
func surface(t testing.TB, text string) *manifest.Surface {
	t.Helper()
	s, err := manifest.NewSurface(fixture.JSON(t, strings.ReplaceAll(text, "'", `"`)).(map[string]any))
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// spell writes findings as the tables do: the rule, the place less a prefix, and the witness.
func spell(findings []finding.Finding, prefix string) string {
	var parts []string
	for _, f := range findings {
		part := fmt.Sprint(f.Rule, " ", strings.TrimPrefix(f.Name+f.Path, prefix), " ", string(f.Witness))
		parts = append(parts, strings.Join(strings.Fields(strings.ReplaceAll(part, `"`, "'")), " "))
	}
	return strings.Join(parts, "; ")
}

// check fills each row's first two cells into a surface, and expects the third.
func check(t *testing.T, frame, prefix string, rows [][3]string) {
	t.Helper()
	for _, c := range rows {
		before := surface(t, fmt.Sprintf(frame, c[0]))
		after := surface(t, fmt.Sprintf(frame, c[1]))
		if got := spell(Surfaces(before, after), prefix); got != c[2] {
			t.Errorf("%s to %s:\n got %s\nwant %s", c[0], c[1], got, c[2])
		}
	}
}

func TestSections(t *testing.T) {
	check(t, `{'tools':[]%s}`, "", [][3]string{
		{`,'instructions':''`, `,'instructions':'Hi'`, "instructions-changed"},
		{`,'instructions':'Hi'`, ``, "not-captured"},
		{`,'prompts':[{'name':'p'}]`, ``, "not-captured"},
		{`,'prompts':[]`, ``, "not-compared"},
		{``, `,'prompts':[{'name':'p'}]`, "not-compared"},
		{``, `,'prompts':[],'instructions':''`, ""},
		{`,'prompts':[{'name':'p'}]`, `,'prompts':[{'name':'q'}]`, "definition-removed p; definition-added q"},
		{
			`,'resourceTemplates':[{'name':'t','uriTemplate':'a'}]`,
			`,'resourceTemplates':[{'name':'t','uriTemplate':'b'}]`,
			"address-changed t/uriTemplate",
		},
		{
			`,'resources':[{'name':'r','uri':'a'}]`,
			`,'resources':[{'name':'r','uri':'b'},{'name':'r','uri':'a','size':1}]`,
			"metadata-changed r/size; definition-added r",
		},
	})
}

func TestPromptArguments(t *testing.T) {
	check(t, `{'tools':[],'prompts':[{'name':'p','arguments':[%s]}]}`, "p/arguments", [][3]string{
		{
			`{'name':'a'}`,
			`{'name':'b'},{'name':'c','required':true}`,
			"parameter-removed /0; parameter-added /0; parameter-required /1",
		},
		{`{'name':'a'},{'name':'b'}`, `{'name':'b'},{'name':'a'}`, "same-meaning"},
		{`{'name':'a'}`, `{'name':'a','required':false}`, "same-meaning /0/required"},
		{
			`{'name':'a','required':true}`,
			`{'name':'a','description':'x'}`,
			"description-changed /0/description; input-compatible /0/required",
		},
		{`{'name':'a'}`, `{'name':'a'},{'name':'a'}`, "schema-undecided"},
	})
}

func TestToolsComeAndGo(t *testing.T) {
	const find = `'description':'Find the notes that hold some words.','inputSchema':{'type':'object'}`
	check(t, `{'tools':[%s]}`, "", [][3]string{
		{`{'name':'a'},{'name':'a','title':'x'}`, `{'name':'a','title':'x'},{'name':'a'}`, ""},
		{`{'name':'a'}`, `{'name':'a','title':'x'},{'name':'a'}`, "name-shared a"},
		{`{'name':'a'},{'name':'a'}`, `{'name':'a'}`, "tool-removed a"},
		{`{'name':'a'},{'name':'b'}`, `{'name':'a'},{'name':'a'}`, "name-shared a; tool-removed b"},
		{`{'name':'a',` + find + `}`, `{'name':'b',` + find + `}`, "tool-renamed b/name"},
		{
			`{'name':'a',` + find + `}`,
			`{'name':'b','title':'x',` + find + `}`,
			"tool-renamed b/name; description-changed b/title",
		},
		{
			`{'name':'a',` + find + `}`,
			`{'name':'b',` + find + `},{'name':'c',` + find + `}`,
			"tool-removed a; tool-added b; tool-added c",
		},
		{
			`{'name':'a',` + find + `}`,
			`{'name':'b','description':'Delete all.','inputSchema':{'type':'object'}}`,
			"tool-removed a; tool-added b",
		},
		{
			`{'name':'addNote','description':'Add.'},{'name':'get_note'}`,
			`{'name':'add-note','description':'Store.'},{'name':'GetNote','title':'x'}`,
			"tool-renamed GetNote/name; description-changed GetNote/title; description-changed add-note/description; tool-renamed add-note/name",
		},
		{
			`{'name':'addNote','title':'x'}`,
			`{'name':'add-note'},{'name':'add_note'}`,
			"tool-added add-note; tool-removed addNote; tool-added add_note",
		},
		{`{'name':'addNote'}`, `{'name':'addNote'},{'name':'add_note'}`, "tool-added add_note"},
		{
			`{'name':'a','description':'Find notes','inputSchema':{}}`,
			`{'name':'b','description':'Find notes.'}`,
			"description-changed b/description; same-meaning b/inputSchema; tool-renamed b/name",
		},
	})
}

func TestToolMembers(t *testing.T) {
	hints := func(text string) string { return `,'annotations':{` + text + `}` }
	tasks := func(text string) string { return `,'execution':{'taskSupport':'` + text + `'}` }
	check(t, `{'tools':[{'name':'t'%s}]}`, "t", [][3]string{
		{`,'description':'a'`, `,'description':'a '`, "description-changed /description"},
		{`,'description':null`, ``, "same-meaning /description"},
		{``, `,'Description':'a','a/b':null`, "metadata-changed /Description; metadata-changed /a~1b"},
		{`,'_meta':{'a':{'b':1.0,'c':1}}`, `,'_meta':{'a':{'b':1,'c':2}}`, "metadata-changed /_meta/a/c"},
		{``, `,'input_schema_hash':'x'`, "metadata-changed /input_schema_hash"},
		{``, hints(``), "same-meaning /annotations"},
		{
			``,
			hints(`'title':'x','audience':1`),
			"metadata-changed /annotations/audience; description-changed /annotations/title",
		},
		{``, hints(`'destructiveHint':true`), "same-meaning /annotations/destructiveHint"},
		{``, hints(`'readOnlyHint':true`), "hint-stated /annotations/readOnlyHint"},
		{``, hints(`'readOnlyHint':'Read this.'`), "metadata-changed /annotations/readOnlyHint"},
		{hints(`'destructiveHint':false`), ``, "hint-changed /annotations/destructiveHint"},
		{
			hints(`'destructiveHint':true`),
			hints(`'destructiveHint':false`),
			"hint-changed /annotations/destructiveHint",
		},
		{hints(`'readOnlyHint':true`), hints(`'readOnlyHint':'true'`), "hint-changed /annotations/readOnlyHint"},
		{
			hints(`'readOnlyHint':true`),
			hints(`'readOnlyHint':true,'idempotentHint':true`),
			"same-meaning /annotations/idempotentHint",
		},
		{``, tasks("forbidden"), "same-meaning /execution/taskSupport"},
		{``, tasks("optional"), "execution-relaxed /execution/taskSupport"},
		{tasks("optional"), tasks("required"), "execution-restricted /execution/taskSupport"},
		{tasks("optional"), ``, "execution-restricted /execution/taskSupport"},
		{``, `,'outputSchema':{'type':'object'}`, "output-added /outputSchema"},
		{`,'outputSchema':{'required':['a']}`, ``, "output-widened /outputSchema {}"},
	})
}

func TestInputSchemas(t *testing.T) {
	const closed = `,'additionalProperties':false`
	props := func(text string) string { return `'properties':{` + text + `}` }
	check(t, `{'tools':[{'name':'t','inputSchema':{'type':'object',%s}}]}`, "t/inputSchema", [][3]string{
		{`'required':['a','b']`, `'required':['b','a']`, "same-meaning /required"},
		{props(``), props(``) + `,'required':[]`, "same-meaning /required"},
		{props(``), props(``) + `,'$schema':'http://json-schema.org/draft-07/schema#'`, "same-meaning /$schema"},
		{
			`'dependentRequired':{'a':['b']},'$schema':'http://json-schema.org/draft-07/schema#'`,
			`'dependentRequired':{'a':['b']}`,
			"input-narrowed /$schema {'a':''}",
		},
		{props(``), props(``) + `,'$schema':'Read this.'`, "schema-undecided /$schema"},
		{props(``), props(`'description':{'type':'string'}`), "parameter-added /properties/description"},
		{
			props(``) + `,'additionalProperties':true`,
			props(`'a':{'type':'null'}`) + `,'additionalProperties':true`,
			"parameter-added /properties/a",
		},
		{
			props(``) + `,'additionalProperties':{'type':'string'}`,
			props(`'a':{'type':'null'}`) + `,'additionalProperties':{'type':'string'}`,
			"input-narrowed /properties/a {'a':''}",
		},
		{props(``), props(`'a':{'type':'text'}`), "parameter-added /properties/a; schema-undecided /properties/a/type"},
		{
			props(``),
			props(`'a':{'x-mcp-header':'A'}`),
			"parameter-added /properties/a; header-bound /properties/a/x-mcp-header",
		},
		{props(``), props(`'a':{}`) + `,'required':['a']`, "parameter-required /properties/a {}"},
		{props(`'a':{}`), props(`'a':{}`) + `,'required':['a']`, "parameter-required /required {}"},
		{props(`'a':{}`) + `,'required':['a']`, props(``), "parameter-removed /properties/a"},
		{props(`'a':{}`) + closed, props(``) + closed, "parameter-removed /properties/a {'a':''}"},
		{
			props(`'a':{}`),
			`'allOf':[{` + props(`'a':{}`) + `}]`,
			"input-compatible /properties/a; input-compatible /allOf",
		},
		{`'$defs':{}`, `'$defs':{'a':{'description':'Read this.'}}`, "metadata-changed /$defs/a"},
		{
			props(`'a':{'maximum':5,'minimum':2},'b':{'type':'string'}`),
			props(`'a':{'maximum':4,'minimum':1},'b':{'type':'string','format':'date'},'c':{}`),
			"input-narrowed /properties/a/maximum {'a':5}; input-compatible /properties/a/minimum; schema-undecided /properties/b/format; parameter-added /properties/c",
		},
		{
			props(`'a':{'$ref':'#/$defs/d'},'b':{'$ref':'#/$defs/d'}`) + `,'$defs':{'d':{'maximum':5}}`,
			props(`'a':{'$ref':'#/$defs/d'},'b':{'$ref':'#/$defs/d'}`) + `,'$defs':{'d':{'maximum':4}}`,
			"input-narrowed /$defs/d/maximum {'a':5}",
		},
		{
			props(`'a':{'title':'x'},'b':{'title':'x'}`),
			props(`'a':{'$ref':'#/$defs/d'},'b':{'$ref':'#/$defs/d'}`) + `,'$defs':{'d':{'title':'y'}}`,
			"description-changed /$defs/d/title; input-compatible /properties/b/$ref",
		},
		{
			props(`'a':{'$ref':'#/$defs/d'}`) + `,'$defs':{'d':{'type':'null'}}`,
			props(`'a':{'$ref':'#/$defs/e'}`) + `,'$defs':{'e':{'type':'null'}}`,
			"input-compatible /properties/a/$ref",
		},
		{
			props(`'a':{'$ref':'#/x/d'}`) + `,'x':{'d':{'maximum':5}}`,
			props(`'a':{'$ref':'#/x/d'}`) + `,'x':{'d':{'maximum':4}}`,
			"metadata-changed /x/d/maximum; input-narrowed /x {'a':5}",
		},
	})
}

func TestOneParameter(t *testing.T) {
	check(t, `{'tools':[{'name':'t','inputSchema':{'type':'object','properties':{'a':{%s}}}}]}`, "t/inputSchema/properties/a", [][3]string{
		{`'enum':[1,2],'type':['integer']`, `'enum':[2,1],'type':'integer'`, "same-meaning /enum; same-meaning /type"},
		{
			`'anyOf':[{'type':'null'},{'type':'string'}]`,
			`'anyOf':[{'type':'string'},{'type':'null'}]`,
			"same-meaning /anyOf",
		},
		{`'default':1`, `'default':null`, "default-changed /default"},
		{`'const':9007199254740992`, `'const':9007199254740993`, "input-narrowed /const {'a':9007199254740992}"},
		{`'type':'string','format':'date'`, `'type':'string'`, "input-compatible /format"},
		{`'type':'string'`, `'type':'string','pattern':'|Read this.'`, "input-compatible /pattern"},
		{`'type':'integer','minimum':1`, `'type':'integer','exclusiveMinimum':0`, "input-compatible"},
		{`'type':'string','maxLength':1`, `'type':'array','items':{'type':'string'}`, "input-narrowed {'a':''}"},
		{
			`'type':'string','title':'x'`,
			`'anyOf':[{'type':'string'},{'type':'null'}],'title':'x'`,
			"input-compatible /anyOf/1",
		},
		{`'anyOf':[{'type':'string'},{'type':'null'}]`, `'type':'string'`, "input-narrowed /anyOf/1 {'a':null}"},
		{`'type':['string','null']`, `'anyOf':[{'type':'string'},{'type':'null'}]`, "input-compatible"},
		{
			`'type':'string'`,
			`'anyOf':[{'type':'string','minLength':1},{'type':'null'}]`,
			"input-narrowed /anyOf/0/minLength {'a':''}; input-compatible /anyOf/1",
		},
		{
			`'type':'string'`,
			`'anyOf':[{'type':'string'},{'type':'null','title':'Read this.'}]`,
			"input-compatible /anyOf/1; metadata-changed /anyOf/1",
		},
		{
			`'anyOf':[{'type':'integer'},{'type':'number'}]`,
			`'oneOf':[{'type':'integer'},{'type':'number'}]`,
			"input-narrowed /oneOf {'a':0}",
		},
		{`'items':{'$ref':'#/properties/a'}`, ``, "input-compatible /items/$ref"},
		{`'items':{'properties':{'b':{}}}`, ``, "parameter-removed /items/properties/b"},
		{`'items':true,'unevaluatedItems':false`, `'unevaluatedItems':false`, "input-narrowed /items {'a':['']}"},
	})
}

func TestOutputSchemas(t *testing.T) {
	check(t, `{'tools':[{'name':'t','outputSchema':{'type':'object','additionalProperties':false,%s}}]}`, "t/outputSchema", [][3]string{
		{`'properties':{}`, `'properties':{'a':{}},'required':['a']`, "output-added /properties/a"},
		{`'properties':{'a':{}}`, `'properties':{}`, "output-compatible /properties/a"},
		{`'properties':{'a':{}},'required':['a']`, `'properties':{}`, "output-widened /properties/a {}"},
		{
			`'properties':{'a':{'enum':[1,2]}}`,
			`'properties':{'a':{'enum':[1]},'b':{}}`,
			"output-compatible /properties/a/enum; output-added /properties/b",
		},
		{
			`'properties':{'a':{'enum':[1]}}`,
			`'properties':{'a':{'enum':[1,2]},'b':{}},'required':['b']`,
			"output-widened /properties/a/enum {'a':2,'b':''}; output-added /properties/b",
		},
	})
}

func TestMalformedSchemasAreStillCompared(t *testing.T) {
	check(t, `{'tools':[{'name':'t','inputSchema':{%s}}]}`, "t/inputSchema", [][3]string{
		{`'type':[],'title':'a'`, `'type':[],'title':'b'`, "description-changed /title"},
		{
			`'properties':{}`,
			`'properties':{'a':{'$ref':'#/$defs/-1','$defs':[]}},'$defs':{'-1':{}}`,
			"parameter-added /properties/a; schema-undecided /properties/a/$defs",
		},
		{`'maxProperties':1`, `'maxProperties':null`, "schema-undecided /maxProperties"},
		{`'pattern':'('`, `'pattern':'['`, "schema-undecided /pattern"},
		{`'required':null`, `'required':['a']`, "parameter-required /required {}"},
		{`'properties':{}`, `'properties':{'a':{'items':[{}],'description':null}}`, "parameter-added /properties/a"},
		{
			`'properties':{'a':{'required':true}}`,
			`'properties':{'a':{'required':true},'b':{}},'required':['b']`,
			"parameter-required /properties/b {'a':''}",
		},
		{
			`'properties':{'a':{'required':true,'properties':{}}}`,
			`'properties':{'a':{'required':true,'properties':{'b':{}}}}`,
			"parameter-added /properties/a/properties/b",
		},
	})
}

func TestAReferenceLosesItsTarget(t *testing.T) {
	const frame = `{'tools':[{'name':'t','inputSchema':{'properties':{'a':{'$ref':'#/$defs/d'}},'$defs':{%s}}}]}`
	findings := Surfaces(surface(t, fmt.Sprintf(frame, `'d':{'type':'null'}`)), surface(t, fmt.Sprintf(frame, "")))
	if len(findings) != 1 || !strings.HasSuffix(findings[0].Message, "#/properties/a/$ref refers to nothing") {
		t.Error(shownBy(findings))
	}
}

func TestARenamedParameterHasItsSchemaOnBothSides(t *testing.T) {
	frame := `{'tools':[{'name':'t','inputSchema':{'properties':{'%s':{'type':'null'}},'required':['%[1]s']}}]}`
	findings := Surfaces(surface(t, fmt.Sprintf(frame, "a")), surface(t, fmt.Sprintf(frame, "b")))
	got := spell(findings, "t/inputSchema/properties")
	if got != "parameter-removed /a; parameter-required /b {'a':null}" {
		t.Fatal(got)
	}
	if string(findings[0].Before) != `{"type":"null"}` || string(findings[1].After) != `{"type":"null"}` {
		t.Errorf("%s and %s", findings[0].Before, findings[1].After)
	}
}

func TestAnOptionalParameterComesAndGoesWithItsSchema(t *testing.T) {
	const schema = `{"description":"A word.","type":"string"}`
	for _, frame := range []string{
		`{'properties':{'%s':` + schema + `}}`,
		`{'properties':{'list':{'items':{'properties':{'%s':` + schema + `}}}}}`,
		`{'oneOf':[{'required':['k'],'properties':{'k':{'const':1},'%s':` + schema + `}},` +
			`{'required':['k'],'properties':{'k':{'const':2},'a':{},'b':{}}}]}`,
	} {
		frame = `{'tools':[{'name':'t','inputSchema':` + frame + `}]}`
		findings := Surfaces(surface(t, fmt.Sprintf(frame, "a")), surface(t, fmt.Sprintf(frame, "b")))
		if len(findings) != 2 || findings[0].Rule != finding.ParameterRemoved || findings[1].Rule != finding.ParameterAdded {
			t.Fatal(shownBy(findings))
		}
		if string(findings[0].Before) != schema || string(findings[1].After) != schema {
			t.Errorf("%s: %s and %s", frame, findings[0].Before, findings[1].After)
		}
	}
}

func TestNewDefinitionsAreShownWithTheirParameter(t *testing.T) {
	frame := `{'tools':[{'name':'t','inputSchema':{'properties':{%s}%s}}]}`
	before := surface(t, fmt.Sprintf(frame, "", ""))
	after := surface(t, fmt.Sprintf(frame, `'a':{'$ref':'#/$defs/d'}`, `,'$defs':{'d':{'title':'Read this.'}}`))
	findings := Surfaces(before, after)
	if len(findings) != 1 || !strings.Contains(string(findings[0].After), "Read this.") {
		t.Errorf("%+v", findings)
	}
}

func TestALargeNewDefinitionIsShownOnce(t *testing.T) {
	frame := `{'tools':[{'name':'t','inputSchema':{'properties':{%s}%s}}]}`
	large := strings.Repeat("x", maxRepeatedBytes)
	before := surface(t, fmt.Sprintf(frame, "", ""))
	after := surface(t, fmt.Sprintf(frame, `'a':{'$ref':'#/$defs/d'},'b':{'$ref':'#/$defs/d'}`, `,'$defs':{'d':{'title':'`+large+`'}}`))
	var shows []bool
	for _, f := range Surfaces(before, after) {
		shows = append(shows, strings.Contains(string(f.After), large))
	}
	if fmt.Sprint(shows) != "[true false]" {
		t.Errorf("which findings show it: %v", shows)
	}
}

func TestHashOnlyManifests(t *testing.T) {
	whole := surface(t, `{'tools':[{'name':'t','inputSchema':{'title':'é','default':1.0}}]}`)
	hashed := func(encoding string) *manifest.Surface {
		s := surface(t, `{'tools':[{'name':'t','description':'','input_schema_hash':'`+canon.Digest([]byte(encoding))+`'}]}`)
		s.HashOnly = true
		return s
	}
	jcs := hashed(`{"default":1,"title":"é"}`)
	scroll := hashed(`{"default":1.0,"title":"\u00e9"}`)
	other := hashed(`{}`)
	for _, c := range []struct {
		before, after *manifest.Surface
		want          string
	}{
		{jcs, whole, "not-compared"},
		{scroll, whole, "not-compared"},
		{scroll, scroll, ""},
		{whole, scroll, "not-captured"},
		{other, whole, "not-compared; schema-undecided t/inputSchema"},
	} {
		if got := spell(Surfaces(c.before, c.after), ""); got != c.want {
			t.Errorf("got %s, want %s", got, c.want)
		}
	}
}
