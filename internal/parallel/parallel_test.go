package parallel

import (
	"sync/atomic"
	"testing"
)

func TestMapWorksOnEachItemOnceAndKeepsTheOrder(t *testing.T) {
	for _, count := range []int{0, 1, 2, 1000} {
		items := make([]int, count)
		for i := range items {
			items[i] = i
		}
		var calls atomic.Int64
		doubled := Map(items, func(n int) int {
			calls.Add(1)
			return 2 * n
		})
		if len(doubled) != count || int(calls.Load()) != count {
			t.Fatalf("%d items gave %d results in %d calls", count, len(doubled), calls.Load())
		}
		for i, n := range doubled {
			if n != 2*i {
				t.Errorf("result %d is %d", i, n)
			}
		}
	}
}
