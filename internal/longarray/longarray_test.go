package longarray

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"

	"github.com/ssx-mcp/ssx/canon"
)

func FuzzParseAgreesWithCanon(f *testing.F) {
	nested := func(levels int) string { return strings.Repeat("[", levels) + strings.Repeat("]", levels) }
	for _, items := range []string{
		``, `1`, ` 1 , 2.50 ,"é\n", [3,4,5,6] , {"a":[7,8,9]} `, `1,2,3,4,`, `1,2,3,,4`, `1,2,3 4`,
		`1,2,3,1e999`, `1e999,2,3,4`, `1,2,3,"\ud800"`, "1,2,3,\"\xff\"", `1,2,3,{"a":1,"a":2}`,
		`1,2,3,` + nested(canon.MaxDepth-3), `1,2,3,` + nested(canon.MaxDepth-2), `1,2,3,` + nested(canon.MaxDepth-1),
	} {
		f.Add(`{"m":[` + items + `]}`)
		f.Add(`{"m":{"a/\u007e":[` + items + `],"":[` + items + `]},"other":[` + items + `]}`)
	}
	for _, text := range []string{`{"m":[1,2,3,4]} 5`, `{"m":[1,2,3,4],"m":1}`, `{"m":[1,2,3,4`, `[1,2,3,4]`} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		want, wantErr := canon.Parse([]byte(text))
		got, err := Parse([]byte(text), "m", 3)
		if (err == nil) != (wantErr == nil) {
			t.Fatalf("got the error %v, want %v", err, wantErr)
		}
		whole := Replace(got, func(_ []string, array *Array) []any { return array.Items() })
		if !reflect.DeepEqual(whole, want) {
			t.Fatalf("got %v, want %v", whole, want)
		}
		encoded, err := json.Marshal(got)
		if err != nil {
			t.Fatal(err)
		}
		if again, _ := canon.Parse(encoded); !reflect.DeepEqual(again, want) {
			t.Fatalf("it is written as %s", encoded)
		}
	})
}

func TestOnlyLongArraysOfTheMemberStayText(t *testing.T) {
	value, err := Parse([]byte(`{"m":{"long":[1,2,3,4,5],"short":[1,2]},"other":[1,2,3,4,5]}`), "m", 3)
	if err != nil {
		t.Fatal(err)
	}
	var paths [][]string
	Replace(value, func(path []string, array *Array) []any {
		paths = append(paths, path)
		if len(array.Head) != 2 || array.Len != 5 {
			t.Errorf("the head has %d items of %d", len(array.Head), array.Len)
		}
		return nil
	})
	if !reflect.DeepEqual(paths, [][]string{{"m", "long"}}) {
		t.Errorf("got arrays at %q", paths)
	}
}
