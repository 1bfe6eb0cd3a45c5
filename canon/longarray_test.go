package canon

import (
	"fmt"
	"strings"
	"testing"
)

func TestALongArrayReadsAsAShortOneDoes(t *testing.T) {
	defer func(size int) { batchSize = size }(batchSize)
	start := `{"a/b":[0,1,2,3,4,5,6,7,8,` + "\n"
	for _, rest := range []string{
		`9]}`,
		` {"x":[1,2,3,4,5,6,7,8,9,10]} , "é", null, true ]}`,
		`{"x":1e999},{"y":1,"y":2}]}`,
		`1e999]}`,
		`9,{"y":1,"y":2},1e999]}`,
		`"\ud800"]}`,
		`9,]}`,
		`9 10]}`,
		`9,{"x":`,
		`9`,
		`9}`,
		strings.Repeat("[", MaxDepth-2) + strings.Repeat("]", MaxDepth-2) + "]}",
		strings.Repeat("[", MaxDepth-1) + strings.Repeat("]", MaxDepth-1) + "]}",
	} {
		batchSize = 64
		want, wantErr := Parse([]byte(start + rest))
		for batchSize = 1; batchSize <= 2; batchSize++ {
			got, err := Parse([]byte(start + rest))
			if !Equal(got, want) || fmt.Sprint(err) != fmt.Sprint(wantErr) {
				t.Errorf("%.40s in batches of %d: %v, %v; want %v, %v", rest, batchSize, got, err, want, wantErr)
			}
		}
	}

	// This is past the depth at which the decoder itself gives up.
	batchSize = 1
	if _, err := Parse([]byte(start + strings.Repeat("[", 20_000))); !strings.Contains(fmt.Sprint(err), errDepth.Error()) {
		t.Error(err)
	}
}
