package parallel

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
)

func TestResultsAndErrorsKeepTheOrder(t *testing.T) {
	got, err := Try([]string{"1", "x", "3", "y"}, strconv.Atoi)
	if !slices.Equal(got, []int{1, 0, 3, 0}) || !strings.Contains(fmt.Sprint(err), `"x"`) {
		t.Error(got, err)
	}
}

func TestAWorkersPanicReachesTheCaller(t *testing.T) {
	defer func() {
		if fault := recover(); !strings.Contains(fmt.Sprint(fault), "broken") {
			t.Error(fault)
		}
	}()
	var started sync.WaitGroup
	started.Add(4)
	MapN(4, make([]int, 4), func(int) int {
		started.Done()
		started.Wait()
		panic("broken")
	})
}
