package textfile

import (
	"io"

	"github.com/nestql/nestql/internal/sqlerr"
)

// aheadBytes is how much is decompressed at a time. A text that is no longer starts no goroutine.
const aheadBytes = 512 << 10

// aheadReader decompresses the next block of a text on another thread, while this one is parsed. Each block has a
// goroutine of its own, so a reader that is dropped leaves none waiting.
type aheadReader struct {
	source io.Reader
	direct int // bytes that were read before the first block
	block  block
	used   int
	next   chan block
}

type block struct {
	text []byte
	err  error // that follows it
}

func (r *aheadReader) Read(p []byte) (int, error) {
	if r.direct < aheadBytes {
		n, err := r.source.Read(p)
		if err == nil {
			r.direct += n
		}
		return n, err
	}
	if r.next == nil {
		r.next = make(chan block, 1)
		go r.fill(nil)
	}
	for r.used == len(r.block.text) {
		if r.block.err != nil {
			return 0, r.block.err
		}
		spent := r.block.text
		if r.block, r.used = <-r.next, 0; r.block.err == nil {
			go r.fill(spent)
		}
	}
	n := copy(p, r.block.text[r.used:])
	r.used += n
	return n, nil
}

// fill keeps the source's own error, which io.ReadFull would make the same for a text that ends and one that is cut short.
func (r *aheadReader) fill(buffer []byte) {
	if buffer == nil {
		buffer = make([]byte, aheadBytes)
	}
	b := block{text: buffer[:0]}
	defer func() { r.next <- b }()
	defer sqlerr.Recover(&b.err)
	for n := 0; len(b.text) < cap(b.text) && b.err == nil; b.text = b.text[:len(b.text)+n] {
		n, b.err = r.source.Read(b.text[len(b.text):cap(b.text)])
	}
}
