package schema

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/ssx-mcp/ssx/canon"
	"github.com/ssx-mcp/ssx/internal/testkit/fixture"
)

// parse lets a table spell JSON with single quotes.
func parse(t testing.TB, text string) any {
	return fixture.JSON(t, strings.ReplaceAll(text, "'", `"`))
}

func verdict(from, to any) Verdict {
	return NewPair(NewDocument(from), NewDocument(to)).Verdict()
}

// spell writes a verdict as the tables do.
func spell(v Verdict) string {
	switch v.Result {
	case Compatible:
		return "compatible"
	case Broken:
		text, _ := json.Marshal(v.Witness)
		return strings.ReplaceAll(string(text), `"`, "'")
	}
	return "unknown: " + v.Reason
}

const (
	same    = "compatible"
	draft07 = `'$schema':'http://json-schema.org/draft-07/schema#',`
	zodMail = `^(?!\\.)(?!.*\\.\\.)([A-Za-z0-9_+\\-\\.]*)[A-Za-z0-9_+-]@([A-Za-z0-9][A-Za-z0-9\\-]*\\.)+[A-Za-z]{2,}$`
)

// tree is a recursive schema whose values have the given type.
func tree(leaf string) string {
	return `{'$ref':'#/$defs/n','$defs':{'n':{'type':'object','properties':{'v':{'type':'` + leaf + `'},'kids':{'type':'array','items':{'$ref':'#/$defs/n'}}}}}}`
}

func TestVerdicts(t *testing.T) {
	// Each row gives the verdict from a to b, then from b to a: a witness, or a start of the words.
	rows := []struct{ a, b, there, back string }{
		{`{'type':'integer'}`, `{'type':'integer','maximum':5}`, `6`, same},
		{`{'type':'integer'}`, `{'type':'number'}`, same, `0.5`},
		{`{'type':['string','null']}`, `{'anyOf':[{'type':'null'},{'type':'string'}]}`, same, same},
		{`{'enum':[true,false]}`, `{'type':'boolean'}`, same, same},
		{`{'enum':[1,2.0,3]}`, `{'type':'integer','minimum':1,'exclusiveMaximum':4}`, same, same},
		{`{'const':{'a':[1]}}`, `{'type':'object','required':['a']}`, same, `{'a':''}`},
		{`{'type':'number','multipleOf':0.3}`, `{'type':'number','multipleOf':0.1}`, same, `1`},
		{`{'type':'number','minimum':0}`, `{'type':'number','exclusiveMinimum':0}`, `0`, same},
		{`{'type':'number','exclusiveMinimum':0,'maximum':1e-9}`, `false`, `0.0000000005`, same},
		{`{'type':'integer','maximum':9007199254740993}`, `{'type':'integer','maximum':9007199254740992}`, `9007199254740993`, same},
		{`{'$schema':'http://json-schema.org/draft-04/schema#','maximum':3,'exclusiveMaximum':true}`, `{'exclusiveMaximum':3}`, same, same},

		{`{'type':'string','maxLength':3}`, `{'type':'string','maxLength':2}`, `'aaa'`, same},
		{`{'type':'string','pattern':'^[a-f]{2}$'}`, `{'type':'string','pattern':'^\\w+$','maxLength':2}`, same, `'a'`},
		{`{'type':'string','pattern':'^v\\d+\\.\\d+$'}`, `{'type':'string','pattern':'^v[1-9]'}`, `'v0.0'`, `'v1'`},
		{`{'type':'string','pattern':'^(a|b)$'}`, `{'enum':['a','b']}`, same, same},
		{`{'type':'string','pattern':'^\\s$'}`, `{'type':'string','pattern':'^[\\t-\\r ]$'}`, "'\u00a0'", same},
		{`{'type':'string','pattern':'` + zodMail + `'}`, `{'type':'string','pattern':'^[^.].*@'}`, same, `'a@'`},
		{`{'type':'string','pattern':'^(a)\\1$'}`, `{'type':'string','pattern':'^aa$'}`, "unknown: a pattern", "unknown: a pattern"},
		{`{'type':'string'}`, `{'type':'string','format':'email'}`, "unknown: only some", same},
		{`{` + draft07 + `'type':'string','format':'email'}`, `{'type':'string','maxLength':3}`, `'user@example.com'`, "unknown: only some"},
		{`{'type':'string','format':'uuid'}`, `{'type':'string','maxLength':99}`, "unknown: it depends", "unknown: only some"},
		{`{'type':'string'}`, `{'type':'string','maxLength':1000000}`, "unknown: a value", same},

		{`{'type':'array','items':{'type':'boolean'},'uniqueItems':true}`, `{'type':'array','maxItems':2}`, same, `['']`},
		{`{'type':'array','items':{'type':'null'}}`, `{'uniqueItems':true}`, `[null,null]`, `{}`},
		{`{` + draft07 + `'items':[{'type':'string'}],'additionalItems':false}`, `{'prefixItems':[{'type':'string'}],'items':false}`, same, same},
		{`{'contains':{'const':1},'minContains':2}`, `{'minItems':2,'contains':{'type':'number'}}`, same, `['',0]`},
		{`{'prefixItems':[true],'unevaluatedItems':false}`, `{'maxItems':1}`, same, same},

		{`{'properties':{'a':true}}`, `{'properties':{'a':true,'b':{'type':'string'}}}`, same, same},
		{`{'properties':{'a':true}}`, `{'properties':{'a':true},'additionalProperties':false}`, same, same},
		{`{'type':'object'}`, `{'type':'object','properties':{'b':{'type':'string'}}}`, `{'b':0}`, same},
		{`{'properties':{},'required':['b']}`, `{'properties':{'b':{'type':'string'}}}`, `{'b':0}`, `{}`},
		{`{'properties':{},'additionalProperties':{'type':'null'}}`, `{'additionalProperties':false}`, `{'a':null}`, same},
		{`{'properties':{},'allOf':[{'patternProperties':{'^x-':true}}]}`, `{'maxProperties':0}`, `{'x-':''}`, same},
		{`{'propertyNames':{'enum':['a','b']}}`, `{'maxProperties':2}`, same, `{'0':''}`},
		{`{` + draft07 + `'dependencies':{'a':['b']}}`, `{'if':{'required':['a']},'then':{'required':['b']}}`, same, same},
		{`{'anyOf':[{'properties':{'a':true}}],'unevaluatedProperties':false}`, `{'propertyNames':{'const':'a'}}`, same, same},

		{`{'oneOf':[{'type':'integer'},{'type':'number'}]}`, `{'type':'number'}`, same, `0`},
		{`{'not':{'type':'string'}}`, `{'not':{'const':'a'}}`, same, `''`},
		{tree("integer"), tree("number"), same, `{'kids':[{'v':0.5}]}`},
		{`{` + draft07 + `'$ref':'#/definitions/a','type':'null','definitions':{'a':true}}`, `true`, same, same},
		{`{'$id':'https://a.example/x','$ref':'y#n','$defs':{'y':{'$id':'y','$anchor':'n','type':'null'}}}`, `{'const':null}`, same, same},
		{`{'$ref':'file:///etc/passwd'}`, `{'$ref':'file:///etc/passwd','type':'null'}`, "unknown: #/$ref leads outside", same},

		{`true`, `{'minimum':'1'}`, "unknown: #/minimum is not a number", same},
		{`true`, `{'$ref':'#/$defs/gone'}`, "unknown: #/$ref refers to nothing", same},
		{`true`, `{'allOf':[{'$ref':'#'}]}`, "unknown: the schema cannot be read: # refers to itself", "unknown"},
		{`true`, `{'items':{'$id':'https://example.com/i',` + draft07 + `'dependencies':{'a':['b']}}}`, "unknown: the schema cannot be read: # mixes dialects", "unknown"},
		{`true`, `{'pattern':'('}`, "unknown: #/pattern", same},
		{`true`, `{'$schema':'Read this://json-schema.org/schema'}`, "unknown: the schema cannot be read: #/$schema", "unknown"},
		{`true`, `{'$schema':'https://example.com/mine'}`, "unknown: the schema cannot be read: #/$schema", "unknown"},
	}
	for _, row := range rows {
		a, b := parse(t, row.a), parse(t, row.b)
		there := spell(verdict(a, b))
		back := spell(verdict(b, a))
		if !strings.HasPrefix(there, row.there) || !strings.HasPrefix(back, row.back) {
			t.Errorf("%s and %s: %s, and back %s", row.a, row.b, there, back)
		}
	}
}

func TestEveryRunNamesTheSameFlaw(t *testing.T) {
	schema := parse(t, `{'properties':{'c':{'title':1},'a':{'title':2},'b':{'title':3}}}`)
	badAnchors := parse(t, `{'properties':{'c':{'$anchor':'1'},'a':{'$anchor':'2'},'b':{'$anchor':'3'}}}`)
	for range 30 {
		if err := NewDocument(schema).Vet(); err == nil || !strings.HasPrefix(err.Error(), "#/properties/a/title ") {
			t.Fatal(err)
		}
		if got := spell(verdict(badAnchors, false)); !strings.Contains(got, "'/properties/a/$anchor'") {
			t.Fatal(got)
		}
	}
}

func TestWorkIsBounded(t *testing.T) {
	doubling := func(leaf string) any {
		var defs string
		for i := range 60 {
			defs += fmt.Sprintf(`'d%d':{'allOf':[{'$ref':'#/$defs/d%d'},{'$ref':'#/$defs/d%[2]d'}]},`, i, i+1)
		}
		return parse(t, `{'$ref':'#/$defs/d0','$defs':{`+defs+`'d60':{'type':'`+leaf+`'}}}`)
	}
	if v := verdict(doubling("integer"), doubling("number")); v.Result != Compatible {
		t.Errorf("shared references need no work: %s", spell(v))
	}
	for name, pair := range map[string][2]any{
		"for the validator": {doubling("number"), doubling("integer")},
		"for the automaton": {parse(t, `{'type':'string','pattern':'a.{40}$'}`), parse(t, `{'pattern':'[ab].{40}$'}`)},
		"for the reader":    {parse(t, `{'type':'array','minItems':9000,'items':{'type':'array','minItems':9000}}`), false},
	} {
		if v := verdict(pair[0], pair[1]); v.Result != Unknown || !strings.Contains(v.Reason, "too") {
			t.Errorf("too much %s: %.80s", name, spell(v))
		}
	}
}

func TestLargeUnions(t *testing.T) {
	const tag = `'properties':{'kind':{'const':%d},'p%[1]d':{'type':'string'}}`
	const whole = `{'type':'object','required':['kind'],` + tag + `}`
	for _, row := range []struct{ frame, oneCase, witness string }{
		{`{'oneOf':[%s]}`, whole, `{'kind':500}`},
		{`{'type':'object','anyOf':[%s]}`, whole, `{'kind':500}`},
		{`{'type':'object','oneOf':[%s]}`, `{'required':['kind'],` + tag + `}`, `{'kind':500}`},
		{`{'type':'object','required':['kind'],'oneOf':[%s]}`, `{` + tag + `}`, `{'kind':500}`},
		{`{'properties':{'a':{'oneOf':[{'type':'null'},%s]}}}`, whole, `{'a':{'kind':500}}`},
	} {
		union := func(n int) any {
			var cases []string
			for i := range n {
				cases = append(cases, fmt.Sprintf(row.oneCase, i))
			}
			return parse(t, fmt.Sprintf(row.frame, strings.Join(cases, ",")))
		}
		there := spell(verdict(union(500), union(501)))
		back := spell(verdict(union(501), union(500)))
		if there != same || back != row.witness {
			t.Errorf("%s of %s: %s, and back %s", row.frame, row.oneCase, there, back)
		}
	}
}

func FuzzVerdict(f *testing.F) {
	f.Add(`{"pattern":"^(?!a)[^]\\u0041\\S.$"}`, `{"$ref":"#a","$defs":{"a":{"$anchor":"a","items":{"$ref":"#"},"uniqueItems":true}}}`)
	f.Add(`{"unevaluatedProperties":false,"anyOf":[{"required":["a"]}],"multipleOf":0.5}`, `{"$id":"a","oneOf":[{"minProperties":1},{"contains":{}}]}`)
	f.Fuzz(func(t *testing.T, a, b string) {
		from, errFrom := canon.Parse([]byte(a))
		to, errTo := canon.Parse([]byte(b))
		if errFrom != nil || errTo != nil {
			return
		}
		if v := verdict(from, to); v.Result == Unknown && v.Reason == "" {
			t.Fatal("an unknown verdict has no reason")
		}
		if v := verdict(from, from); v.Result == Broken {
			t.Fatalf("%s tells a schema from itself", spell(v))
		}
	})
}

// The automaton may accept more than a pattern does, never less, or a proof would be false.
func FuzzPatterns(f *testing.F) {
	f.Add(`^(?!a)[^]\u0041\S.$`, "bA..")
	f.Add(`(?<=[\b\]])\d{2,}|(x)\1`, "]12")
	f.Add(`^(?=.*\w)[^\s[]+$`, "a-b")
	f.Fuzz(func(t *testing.T, pattern, text string) {
		re, err := compileRegex(pattern)
		if err != nil || len(pattern) > 60 || !utf8.ValidString(pattern+" "+text) {
			return
		}
		matches, err := re.match(text)
		if err != nil {
			return
		}
		v := verdict(map[string]any{"type": "string", "pattern": pattern}, map[string]any{"not": map[string]any{"const": text}})
		if matches && v.Result == Compatible {
			t.Fatalf("%q matches %q, which was proven impossible", pattern, text)
		}
	})
}
