package schema

import (
	"fmt"
	"strings"
	"testing"
)

var flawedParts = []string{
	`{'type':'array','minItems':2,'items':[{'type':'string'},{'type':'integer'}]}`,
	`{'type':'array','items':[]}`,
	`{'description':null,'title':1,'examples':{}}`,
	`{'type':'string','pattern':'('}`,
	`{'$ref':'#/$defs/gone'}`,
	`{'$ref':'https://example.com/a.json'}`,
	`{'$ref':'#/components/a'}`,
	`{'type':'string','required':true}`,
	`{'type':'object','required':null,'properties':[]}`,
	`{'type':['string','string'],'enum':['a','a']}`,
	`{'type':'number','minimum':0,'exclusiveMinimum':true}`,
	`{'type':'text'}`,
	`{'minLength':-1,'maxLength':'9','multipleOf':0,'uniqueItems':1,'format':1}`,
	`{'anyOf':[],'not':1,'enum':{}}`,
	`{'patternProperties':{'(':{}},'additionalProperties':false}`,
	`'string'`,
}

func TestAFlawLeavesTheRestDecidable(t *testing.T) {
	const frame = `{%s'type':'object','required':[%s],'properties':{'a':%s,'b':{'maximum':%d}},` +
		`'components':{'a':{'type':'text'}},'$defs':{'unused':{'type':1}}}`
	for _, flawed := range flawedParts {
		for _, dialect := range []string{"", draft07} {
			for _, required := range []string{`'b'`, `'a','b'`} {
				wide := parse(t, fmt.Sprintf(frame, dialect, required, flawed, 5))
				narrow := parse(t, fmt.Sprintf(frame, dialect, required, flawed, 4))
				there := spell(verdict(wide, narrow))
				back := spell(verdict(narrow, wide))
				if !strings.HasSuffix(there, `'b':5}`) || back != same {
					t.Errorf("%s%s, with %s required: %s, and back %s", dialect, flawed, required, there, back)
				}
			}
		}
	}
}

func TestNoVerdictRestsOnAFlaw(t *testing.T) {
	member := func(text string) string { return `{'type':'object','properties':{'a':{` + text + `}}}` }
	keys := func(most string) string {
		return `{'patternProperties':{'(':{'$ref':'#/$defs/d'}},'$defs':{'d':{'maximum':` + most + `}}}`
	}
	for _, row := range []struct{ from, to, want string }{
		{member(`'pattern':'('`), member(`'pattern':'['`), "unknown"},
		{member(`'pattern':'('`), member(`'pattern':'(','maxLength':3`), "unknown"},
		{member(`'pattern':'('`), member(`'pattern':'(','type':'string'`), `{'a':0}`},
		{member(`'$ref':'#/gone'`), member(`'$ref':'#/lost'`), "unknown"},
		{member(`'$ref':'#/gone'`), member(`'type':'string'`), "unknown"},
		{member(`'type':'string'`), member(`'type':'string','required':true`), "unknown"},
		{member(`'required':true,'maximum':5`), member(`'required':true,'maximum':4`), `{'a':5}`},
		{member(`'items':[{}]`), member(`'items':[{'type':'string'}]`), `{'a':[0]}`},
		{member(`'items':[{}]`), member(`'items':[{}],'additionalItems':false`), `{'a':['','']}`},
		{member(`'minimum':0`), member(`'minimum':0,'exclusiveMinimum':true`), `{'a':0}`},
		{member(`'ssx:flaws':{'':{},'a':[1]}`), member(`'type':'string'`), `{'a':0}`},
		{`{'propertyNames':{'pattern':'('},'properties':{'a':{}}}`, `{'maxProperties':0}`, "unknown"},
		{keys("5"), keys("4"), "unknown"},
	} {
		if got := spell(verdict(parse(t, row.from), parse(t, row.to))); !strings.HasPrefix(got, row.want) {
			t.Errorf("%s to %s: %s", row.from, row.to, got)
		}
	}
}

func TestAWitnessNamesTheFlawThatItNeeds(t *testing.T) {
	const frame = `{'type':'object','required':['a'%s],'properties':{'a':%s}}`
	for flawed, want := range map[string]string{
		`{'type':'string','pattern':'('}`:               "#/properties/a/pattern is not a regular expression",
		`{'anyOf':[{'$ref':'#/gone'},{'type':'null'}]}`: "",
	} {
		v := verdict(parse(t, fmt.Sprintf(frame, "", flawed)), parse(t, fmt.Sprintf(frame, ",'b'", flawed)))
		if v.Result != Broken || v.Proviso != want {
			t.Errorf("%s: %+v", flawed, v)
		}
	}
}

func TestNoValueIsCheckedAgainstAFlawedSchema(t *testing.T) {
	for _, flawed := range flawedParts {
		root := parse(t, `{'properties':{'a':`+flawed+`}}`)
		verdict(root, root) // A comparison must leave the schema as it was.
		if _, err := NewChecker(root); err == nil {
			t.Errorf("%s is taken for valid", flawed)
		}
	}
}
