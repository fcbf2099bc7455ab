// Package column reads the chunks of one leaf: it finds, decompresses and decodes just the pages that
// hold the rows that are asked for.
package column

import (
	"errors"
	"fmt"
	"hash/crc32"

	"github.com/parquet-go/parquet-go/format"

	"github.com/nestql/nestql/internal/files"
	"github.com/nestql/nestql/internal/parquet/codec"
	"github.com/nestql/nestql/internal/parquet/meta"
	"github.com/nestql/nestql/internal/parquet/packed"
	"github.com/nestql/nestql/internal/source"
	"github.com/nestql/nestql/internal/sqlerr"
	"github.com/nestql/nestql/internal/vector"
)

// MaxPage is the most bytes of one page, compressed or not.
const MaxPage = 1 << 30

// Worker is what the readers of one goroutine share.
type Worker struct {
	Counters *source.Counters
	// Limit is the most bytes that one page may take.
	Limit int64

	decompressor codec.Decompressor
	spare        window // for dictionaries, which are copied out at once
}

// grow returns buffer with n bytes of unknown contents, and some slack.
func (w *Worker) grow(buffer []byte, n int) ([]byte, error) {
	const slack = 4 * packed.Slack
	switch {
	case n+slack <= cap(buffer):
		return buffer[:n], nil
	case n > MaxPage:
		return nil, sqlerr.LimitExceeded.New("A page claims %d MB, and the limit is %d MB.", n>>20, MaxPage>>20)
	case int64(n) > w.Limit:
		return nil, sqlerr.OutOfMemory.New("A page claims %d MB, which is more than the memory limit allows.", n>>20).WithHint("Raise --memory-limit.")
	}
	return vector.Mapped(make([]byte, n, n+min(n/4, 1<<20)+slack)), nil
}

// decompress returns the n bytes that in stands for: in itself, or else what it put in *buffer.
func (w *Worker) decompress(method format.CompressionCodec, buffer *[]byte, in []byte, n int) (_ []byte, err error) {
	if method == format.Uncompressed {
		return in, nil
	}
	if !codec.Plausible(method, len(in), n) {
		return nil, fmt.Errorf("a page of %d bytes claims to hold %d", len(in), n)
	}
	if *buffer, err = w.grow(*buffer, n); err != nil {
		return nil, err
	}
	return *buffer, w.decompressor.Decompress(method, *buffer, in)
}

// window holds a run of a chunk's bytes.
type window struct {
	worker *Worker
	file   *files.Handle
	end    int64 // of the chunk
	offset int64
	data   []byte
}

func (w *window) reset(worker *Worker, file *files.Handle, chunk *meta.Chunk) {
	*w = window{worker: worker, file: file, end: min(chunk.Offset+chunk.Length, file.Size), data: w.data[:0]}
}

func (w *window) holds(offset int64, n int) bool {
	return offset >= w.offset && offset+int64(n) <= w.offset+int64(len(w.data))
}

// from returns at least n bytes from offset. They last until the next call. A page may pass the chunk's
// end, which early writers understated.
func (w *window) from(offset int64, n int) (_ []byte, err error) {
	if w.holds(offset, n) {
		return w.data[offset-w.offset:], nil
	}
	if int64(n) > w.file.Size-offset {
		return nil, errors.New("a page lies outside the file")
	}
	var kept []byte
	if w.holds(offset, 1) {
		kept = w.data[offset-w.offset:]
	}
	size := max(n, int(min(int64(max(n+usualHeader, w.file.ReadAhead)), w.end-offset)))
	if w.data, err = w.worker.grow(w.data, size); err != nil {
		return nil, err
	}
	have := copy(w.data, kept)
	w.offset = offset
	w.worker.Counters.Bytes.Read.Add(int64(size - have))
	if err := meta.ReadFull(w.file, w.data[have:], offset+int64(have)); err != nil {
		w.data = w.data[:0]
		return nil, err
	}
	return w.data, nil
}

// usualHeader is more than most page headers take. One with statistics of long strings is larger.
const usualHeader = 256

func (w *window) header(offset int64) (meta.PageHeader, error) {
	const maxHeader = 64 << 20
	for n := int(max(1, min(usualHeader, w.end-offset))); ; n *= 4 {
		data, err := w.from(offset, int(min(int64(n), max(w.file.Size-offset, 1))))
		if err != nil {
			return meta.PageHeader{}, err
		}
		header, err := meta.DecodePageHeader(data)
		if n = len(data); !errors.Is(err, meta.ErrTruncated) || n >= maxHeader || offset+int64(n) >= w.file.Size {
			return header, err
		}
	}
}

// body returns the stored bytes of the page whose header is at offset.
func (w *window) body(offset int64, header *meta.PageHeader) ([]byte, error) {
	data, err := w.from(offset+int64(header.Size), header.Compressed)
	if err != nil {
		return nil, err
	}
	if data = data[:header.Compressed]; header.HasChecksum && crc32.ChecksumIEEE(data) != header.Checksum {
		return nil, errors.New("a page does not match its checksum")
	}
	return data, nil
}
