package chunk

import (
	"sync"

	"github.com/nestql/nestql/internal/parquet/codec"
	"github.com/nestql/nestql/internal/vector"
)

// Scratch is working memory, which builders on one goroutine may share.
type Scratch struct {
	Arena                    vector.Arena
	compressor               codec.Compressor
	body, compressed, values []byte
	seen                     []byte
	used                     []int32
	block                    block
}

// Writers share working memory, so that thousands can be open at once.
var scratches = sync.Pool{New: func() any { return new(Scratch) }}

// Borrow returns a Scratch, until its Return.
func Borrow() *Scratch { return scratches.Get().(*Scratch) }

// Return gives s back.
func (s *Scratch) Return() { scratches.Put(s) }
