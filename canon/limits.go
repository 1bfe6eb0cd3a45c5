package canon

import (
	"bytes"
	"fmt"
	"io"
	"io/fs"
)

// Input past either limit is refused, and no file is written that passes them.
const (
	MaxSize  = 128 << 20 // bytes
	MaxDepth = 200       // nested arrays and objects
)

var (
	errSize  = fmt.Errorf("larger than the limit of %d MiB", MaxSize>>20)
	errDepth = fmt.Errorf("nested deeper than the limit of %d levels", MaxDepth)
)

// Read returns all that r holds, unless that is more than [MaxSize].
func Read(r io.Reader) ([]byte, error) {
	size := fileSize(r)
	if size > MaxSize {
		return nil, errSize
	}
	// With room to spare, the buffer finds the end of a file without growing.
	buf := bytes.NewBuffer(make([]byte, 0, size+bytes.MinRead))
	if _, err := buf.ReadFrom(io.LimitReader(r, MaxSize+1)); err != nil {
		return nil, err
	}
	if buf.Len() > MaxSize {
		return nil, errSize
	}
	return buf.Bytes(), nil
}

// fileSize returns the size of a regular file, and 0 for any other reader.
func fileSize(r io.Reader) int64 {
	file, ok := r.(fs.File)
	if !ok {
		return 0
	}
	info, err := file.Stat()
	if err != nil || !info.Mode().IsRegular() {
		return 0
	}
	return info.Size()
}
