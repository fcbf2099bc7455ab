// Package output writes rows as files, in Hive's partition folders. It knows no format and no file system.
package output

import (
	"io"

	"github.com/nestql/nestql/internal/vector"
)

// Encoding is a file format, bound to a schema and options.
type Encoding struct {
	Extension string // such as ".snappy.parquet"
	// NewEncoder begins a file. It is safe for concurrent use.
	NewEncoder func(w io.Writer) (Encoder, error)
}

// Encoder writes one file.
type Encoder interface {
	// Write borrows b, whose columns are in either form, and takes the rows that count.
	Write(b vector.Batch) error
	// Buffered returns the bytes that the encoder holds.
	Buffered() int64
	// Close ends the file's contents, but does not close the writer.
	Close() error
}

// Parallel is an Encoder that can use the threads that other writers do not.
type Parallel interface {
	// UseThreads says how many the next Write may use.
	UseThreads(n int)
}

// Folder is where files are made. It is safe for concurrent use.
type Folder interface {
	// Create makes a file, and the folders above it, at a path with forward slashes. Once closed, it is durable
	// by the time that the write is published.
	Create(path string) (io.WriteCloser, error)
}
