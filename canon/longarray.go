package canon

import (
	"bytes"
	"cmp"
	"runtime"
	"slices"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/sync/errgroup"
)

// An itemBatch is some items of a long array. The decoder has checked their syntax.
type itemBatch struct {
	first int // This is the index of its first item in the array.
	items []any
	err   error
}

// A span is where an item stands in the text.
type span struct{ start, end int64 }

// readLongArray reads the rest of an array, with its closing bracket. Making the maps of
// thousands of tools takes far longer than finding them, so they are made in parallel.
func (r *valueReader) readLongArray(items []any) ([]any, error) {
	array := r.decoder.StackPointer().Parent()
	depth := r.decoder.StackDepth()
	var batches []*itemBatch
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	var syntaxErr error
	for syntaxErr == nil && r.decoder.PeekKind() != ']' {
		batch := &itemBatch{first: len(items) + len(batches)*batchSize}
		var spans []span
		spans, syntaxErr = r.findItems()
		batches = append(batches, batch)
		group.Go(func() error {
			batch.err = batch.build(r.text, spans, array, depth)
			return nil
		})
	}
	_ = group.Wait() // Each batch keeps its own error, so that the first in the text is reported.

	items = slices.Grow(items, len(batches)*batchSize)
	for _, batch := range batches {
		if batch.err != nil {
			return nil, batch.err
		}
		items = append(items, batch.items...)
	}
	_, err := r.decoder.ReadToken()
	return items, cmp.Or(syntaxErr, err)
}

// findItems passes over the next batch of items.
func (r *valueReader) findItems() ([]span, error) {
	spans := make([]span, 0, batchSize)
	for len(spans) < batchSize && r.decoder.PeekKind() != ']' {
		item, err := r.decoder.ReadValue()
		if err != nil {
			return spans, err
		}
		end := r.decoder.InputOffset()
		spans = append(spans, span{start: end - int64(len(item)), end: end})
	}
	return spans, nil
}

// build makes the batch's values. An error has its place in the whole text.
func (b *itemBatch) build(text []byte, spans []span, array jsontext.Pointer, depth int) error {
	reader := valueReader{decoder: new(jsontext.Decoder), outerDepth: depth}
	b.items = make([]any, 0, len(spans))
	for i, span := range spans {
		// Repeated keys have been refused already.
		reader.decoder.Reset(bytes.NewBuffer(text[span.start:span.end]), jsontext.AllowDuplicateNames(true))
		item, err := reader.readValue()
		if err != nil {
			return &jsontext.SyntacticError{
				ByteOffset:  span.start + reader.decoder.InputOffset(),
				JSONPointer: array.AppendToken(strconv.Itoa(b.first+i)) + reader.decoder.StackPointer(),
				Err:         err,
			}
		}
		b.items = append(b.items, item)
	}
	return nil
}
