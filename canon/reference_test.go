package canon

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"reflect"
	"strconv"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/gowebpki/jcs"
	"pgregory.net/rapid"
)

// These tests hold the parser to jsontext and encoding/json, and JCS to gowebpki/jcs.

// Every run tries the same cases, unless -rapid.seed asks for others.
func init() { _ = flag.Set("rapid.seed", "1") }

type failer interface{ Fatalf(string, ...any) }

// bothWays checks as for a small value, and then as for one that is written in parallel.
func bothWays(check func()) {
	check()
	defer func(size int) { batchSize = size }(batchSize)
	batchSize = 1
	check()
}

func referenceParse(text []byte) (v any, ok bool) {
	if !jsontext.Value(text).IsValid() {
		return nil, false
	}
	for dec := jsontext.NewDecoder(bytes.NewReader(text)); ; {
		if _, err := dec.ReadToken(); err != nil {
			break
		} else if dec.StackDepth() > MaxDepth {
			return nil, false
		}
	}
	inRange := json.Unmarshal(text, new(any)) == nil
	dec := json.NewDecoder(bytes.NewReader(text))
	dec.UseNumber()
	err := dec.Decode(&v)
	return v, err == nil && inRange
}

func checkParse(t failer, data []byte) {
	text, err := Text(data)
	if err != nil {
		return
	}
	want, valid := referenceParse(text)
	got, err := Parse(data)
	if (err == nil) != valid || valid && !reflect.DeepEqual(got, want) {
		t.Fatalf("%q gives %#v (%v); the libraries give %#v (valid: %v)", text, got, err, want, valid)
	}
	if valid {
		checkEncodings(t, want)
	}
}

func checkEncodings(t failer, v any) {
	reference, _ := json.Marshal(v)
	want, _ := jcs.Transform(reference)
	var written []string
	bothWays(func() {
		if got, err := JCS(v); err != nil || !bytes.Equal(got, want) {
			t.Fatalf("JCS gives %s (%v), and gowebpki/jcs %s", got, err, want)
		}
		for _, encode := range []func(any) ([]byte, error){Scroll, Indent} {
			for _, form := range []any{v, Normalize(v)} {
				text, err := encode(form)
				if back, _ := Parse(text); err != nil || !Equal(back, v) {
					t.Fatalf("%s (%v) does not read back as %v", text, err, v)
				}
				written = append(written, string(text))
			}
		}
	})
	if !reflect.DeepEqual(written[:4], written[4:]) {
		t.Fatalf("spreading the work changes the text: %q", written)
	}
}

// The first kind has the characters at which escaping or the order of keys changes.
var texts = rapid.OneOf(
	rapid.StringOf(rapid.SampledFrom([]rune("aaaaaaaa \x00\x1f!\"#,[\\]{}~\x7f\u0080\u2028\ud7ff\ue000\uefff\uf000\uffff\U00010000\U0010ffff"))),
	rapid.String(),
)

func values(depth int) *rapid.Generator[any] {
	kinds := []*rapid.Generator[any]{
		rapid.Just[any](nil), rapid.Bool().AsAny(), texts.AsAny(),
		rapid.Map(rapid.Int64(), func(n int64) any { return json.Number(strconv.FormatInt(n, 10)) }),
		rapid.Map(rapid.Float64(), func(f float64) any { return json.Number(strconv.FormatFloat(f, 'e', -1, 64)) }),
	}
	if depth > 0 {
		kinds = append(kinds,
			rapid.Map(rapid.SliceOfN(values(depth-1), 0, 9), func(items []any) any { return append([]any{}, items...) }),
			rapid.MapOfN(texts, values(depth-1), 0, 9).AsAny())
	}
	return rapid.OneOf(kinds...)
}

func TestEncodingsMatchTheLibraries(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) { checkEncodings(t, rapid.SliceOfN(values(3), 5, 9).Draw(t, "value")) })
}

func TestDamagedTextIsJudgedAsTheLibrariesDo(t *testing.T) {
	const sample = `[{"a":[1.5e3,-0,"x\\\"],"],"b\u0041":{}},         true, false,null,[[]],"a long and plain text"]`
	for at := range len(sample) {
		checkParse(t, []byte(sample[:at]))
		checkParse(t, []byte(sample[:at]+sample[at+1:]))
		for _, c := range []byte("\x00\t\"+,.0:[\\]e{}\x7f\xc3") {
			checkParse(t, fmt.Appendf(nil, "%s%s%s", sample[:at], []byte{c}, sample[at:]))
			checkParse(t, fmt.Appendf(nil, "%s%s%s", sample[:at], []byte{c}, sample[at+1:]))
		}
	}
}

func TestEveryByteAtEveryPlaceInAString(t *testing.T) {
	for c := range 256 {
		for at := range 18 {
			checkParse(t, fmt.Appendf(nil, `"%s%s%s"`, strings.Repeat("a", at), []byte{byte(c)}, strings.Repeat("[", 17-at)))
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{
		`{"a":[1.0,-0,"\ud83d\ude00",null,[]]}`, `{"a":1,"a":2}`, "\xff\xfe[\x00]\x00", `1e400`,
		`{"\uffff":1e21,"\ud800\udc00":1e-7,"12345678##[":true}`, strings.Repeat("[", MaxDepth) + strings.Repeat("]", MaxDepth),
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) { checkParse(t, data) })
}
