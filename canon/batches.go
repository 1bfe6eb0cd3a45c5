package canon

import (
	"context"
	"runtime"

	"golang.org/x/sync/errgroup"
)

// An array of more than minBatches batches is read and written in parallel.
const minBatches = 4

// batchSize is a variable so that tests can have short arrays handled in parallel.
var batchSize = 64

// writeBatches writes the items of a long array in parallel. Each batch is
// encoded by itself, and added to the output once the batch before it has been.
func (e *encoder) writeBatches(items []any, depth int) error {
	group, ctx := errgroup.WithContext(context.Background())
	group.SetLimit(runtime.GOMAXPROCS(0))
	turn := make(chan struct{})
	close(turn)
	for start := 0; start < len(items) && ctx.Err() == nil; start += batchSize {
		end := min(start+batchSize, len(items))
		myTurn := turn
		nextTurn := make(chan struct{})
		turn = nextTurn
		group.Go(func() error {
			defer close(nextTurn)
			batch := newEncoder(e.encoding)
			defer batch.release()
			batch.isBatch = true
			err := batch.writeItems(items[start:end], start, depth)
			<-myTurn
			if err != nil {
				return err
			}
			e.reserve(len(batch.buf), (len(items)-end)/batchSize)
			e.buf = append(e.buf, batch.buf...)
			return e.checkSize()
		})
	}
	return group.Wait()
}

// reserve makes room for a batch of that size, and for the batches still to
// come if they are much like it. Growing by append would copy a large output
// many times over.
func (e *encoder) reserve(size, batchesLeft int) {
	needed := len(e.buf) + size
	if needed <= cap(e.buf) {
		return
	}
	// One batch can mislead, so the guess is bounded by what has been written.
	const maxGrowth = 16
	guess := min(needed+size*batchesLeft, maxGrowth*needed, max(needed, MaxSize))
	e.buf = append(make([]byte, 0, guess+guess/4), e.buf...)
}
