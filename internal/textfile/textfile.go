// Package textfile is what the sources of text share: it decompresses and decodes a file, splits it among
// workers, reads its lines, and warns once of its malformed records.
package textfile

import (
	"bufio"
	"bytes"
	"compress/bzip2"
	"io"
	"path"
	"strings"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zlib"
	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/ianaindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/nestql/nestql/internal/files"
	"github.com/nestql/nestql/internal/source"
	"github.com/nestql/nestql/internal/sqlerr"
)

// Options say how a file's bytes become lines.
type Options struct {
	Encoding  encoding.Encoding // nil for UTF-8; a byte order mark overrides it
	Separator string            // empty for any of LF, CRLF and CR
	Whole     bool              // the whole file is one line
	Unsplit   bool              // a record may span lines, so a file cannot be entered in the middle
	Limit     int64             // when above 0, lowers MaxLine
	Overlap   bool              // a file may be decompressed on a second thread
	// Framing, if set, returns a new Framer for the file at a path, or nil if its records are lines.
	Framing func(path string) Framer
}

// ReadOptions reads the options encoding (or charset) and lineSep. A line may take half the memory limit.
func ReadOptions(spec source.Spec) (o Options, err error) {
	options, given := spec.Options, false
	o.Limit, o.Overlap = spec.MemoryLimit/2, spec.Threads > 1
	if o.Separator, given = options.Lookup("lineSep"); given && o.Separator == "" {
		return o, sqlerr.InvalidOptions.New("The option `lineSep` cannot be empty.")
	}
	name := options.Get("encoding", options.Get("charset", ""))
	if name == "" {
		return o, nil
	}
	if o.Encoding, _ = ianaindex.IANA.Encoding(name); o.Encoding == nil {
		return o, sqlerr.InvalidParameterValue.Sub("CHARSET").New("The encoding '%s' is not supported.", sqlerr.Clip(name)).
			WithHint("Use its IANA name, such as UTF-8, UTF-16LE, ISO-8859-1 or windows-1251.")
	}
	if o.Encoding == unicode.UTF8 {
		o.Encoding = nil
	}
	return o, nil
}

// maxZstdWindow bounds the memory that a zstd file may ask for.
const maxZstdWindow = 128 << 20

// decompressor returns the reader for a file name's extension, or nil.
func decompressor(name string) func(io.Reader) (io.Reader, error) {
	switch strings.ToLower(path.Ext(name)) {
	case ".gz", ".gzip":
		return func(r io.Reader) (io.Reader, error) { return gzip.NewReader(r) }
	case ".deflate":
		return func(r io.Reader) (io.Reader, error) { return zlib.NewReader(r) }
	case ".bz2":
		return func(r io.Reader) (io.Reader, error) { return bzip2.NewReader(r), nil }
	case ".zst", ".zstd":
		// On one goroutine, the reader holds nothing that must be closed.
		return func(r io.Reader) (io.Reader, error) {
			return zstd.NewReader(r, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxZstdWindow))
		}
	case ".snappy", ".lz4":
		return func(io.Reader) (io.Reader, error) {
			return nil, sqlerr.NotImplemented.New("Text in Hadoop's %s container cannot be read.", path.Ext(name))
		}
	}
	return nil
}

// IsCompressed reports whether a file of this name is decompressed as it is read.
func IsCompressed(name string) bool { return decompressor(name) != nil }

// Open returns all of a file's text, decompressed, in UTF-8 and without a byte order mark.
func (o Options) Open(h *files.Handle) (_ io.Reader, err error) {
	var r io.Reader = h.Stream()
	if decompress := decompressor(h.Name()); decompress != nil {
		if r, err = decompress(bufio.NewReaderSize(r, max(h.ReadAhead, 64<<10))); err != nil {
			return nil, err
		}
	}
	buffered := bufio.NewReaderSize(r, 16) // larger reads go past it
	head, err := buffered.Peek(markLength)
	switch {
	case err != nil && err != io.EOF: //nolint:errorlint // io.Reader returns EOF as it is
		return nil, err
	case o.Encoding != nil:
		return transform.NewReader(buffered, unicode.BOMOverride(o.Encoding.NewDecoder())), nil
	case hasMark(head):
		return transform.NewReader(buffered, unicode.BOMOverride(transform.Nop)), nil
	}
	return buffered, nil
}

const markLength = 3

func hasMark(head []byte) bool {
	return bytes.HasPrefix(head, []byte("\xef\xbb\xbf")) || bytes.HasPrefix(head, []byte("\xff\xfe")) || bytes.HasPrefix(head, []byte("\xfe\xff"))
}

// The sizes of a piece. Small ones keep the workers level, and what waits for its turn in the output small.
const (
	minPiece = 1 << 20
	maxPiece = 8 << 20
)

// ToEnd is the End of a piece that is all of a file's text.
const ToEnd = 1<<63 - 1

// Split cuts a file into ranges of bytes. A line belongs to the piece in which it starts. A file that
// cannot be entered in the middle is one piece.
func (o Options) Split(h *files.Handle, wanted int) []files.Piece {
	whole := []files.Piece{{End: ToEnd}}
	if o.Whole || o.Unsplit || o.framerOf(h.Path) != nil || o.Encoding != nil || len(o.Separator) > 1 || IsCompressed(h.Name()) || wanted <= 1 || h.Size < 2*minPiece {
		return whole
	}
	var head [markLength]byte
	if _, err := h.ReadAt(head[:], 0); err != nil || hasMark(head[:]) {
		return whole // reading it will report the error
	}
	var pieces []files.Piece
	for start, size := int64(0), min(max(h.Size/int64(wanted), minPiece), maxPiece); start < h.Size; start += size {
		pieces = append(pieces, files.Piece{Index: len(pieces), Start: start, End: start + size})
	}
	return pieces
}
