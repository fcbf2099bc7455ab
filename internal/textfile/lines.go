package textfile

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"

	"github.com/nestql/nestql/internal/files"
	"github.com/nestql/nestql/internal/sqlerr"
)

const (
	// MaxLine is the most bytes in one line or, for Options.Whole, one file.
	MaxLine = 1 << 30
	// Padding is the capacity that every line has to spare, for readers that load whole words.
	Padding = 64

	// pastPiece is how far a read goes beyond its piece, to find the end of the last line.
	pastPiece = 16 << 10
	blockSize = 128 << 10 // stays in a core's cache between being read and being parsed
)

// Lines reads the lines of one piece after another, in a buffer that it keeps.
type Lines struct {
	Options Options

	ctx    context.Context
	reader io.Reader
	framer Framer
	buffer []byte // its length is what has been read
	base   int64  // the position of the buffer in the text
	line   int    // where the last line starts
	length int    // of the last line
	next   int    // where the next does
	end    int64  // of the piece
	hasCR  bool   // the buffer may hold one
	err    error  // io.EOF once the reader has no more
}

// Start begins a piece that Options.Split gave.
func (l *Lines) Start(ctx context.Context, h *files.Handle, piece files.Piece) (err error) {
	if size := max(int(min(h.Size*8, blockSize)), min(h.ReadAhead, int(h.Size))) + Padding + 1; cap(l.buffer) < size {
		l.buffer = make([]byte, 0, size)
	}
	*l = Lines{Options: l.Options, ctx: ctx, framer: l.Options.framerOf(h.Path), buffer: l.buffer[:0], end: piece.End}
	if piece.Start == 0 {
		if l.reader, err = l.Options.Open(h); l.Options.Overlap && IsCompressed(h.Name()) {
			l.reader = &aheadReader{source: l.reader}
		}
		return err
	}
	l.base = piece.Start - 1
	l.reader = io.NewSectionReader(h, l.base, h.Size-l.base)
	// What is left of the line that holds the byte before the piece belongs to an earlier piece.
	for l.Position() < l.end {
		if at, size := l.separator(l.next); at >= 0 {
			l.next = at + size
			break
		}
		if l.err != nil {
			l.next = len(l.buffer)
			break
		}
		l.next = max(l.next, len(l.buffer)-1)
		l.fill()
	}
	return l.Err()
}

// Next returns the next line without its separator. It lasts until the next call. After false, see Err.
func (l *Lines) Next() (line []byte, ok bool) {
	if l.framer != nil {
		return l.frame()
	}
	if l.IsAtEnd() {
		return nil, false
	}
	return l.take(l.next)
}

// Extend returns the last line joined to the next, with the separator between them. With false, there is no
// next line, and the text, if not nil, is the last line where it now lies.
func (l *Lines) Extend() (joined []byte, ok bool) {
	if l.IsAtEnd() {
		return nil, false
	}
	from, before := l.next, l.length
	l.next = l.line
	joined, _ = l.take(from)
	return joined, len(joined) > before
}

// IsAtEnd reports whether the next line belongs to a later piece.
func (l *Lines) IsAtEnd() bool { return l.Position() >= l.end }

// Ending returns the separator after the last line.
func (l *Lines) Ending() []byte { return l.buffer[l.line+l.length : l.next] }

// take returns the text from l.next to the first separator from a position.
func (l *Lines) take(from int) (line []byte, ok bool) {
	for {
		at, size := l.separator(from)
		if at < 0 && l.err != nil {
			if at = len(l.buffer); at == l.next || l.Err() != nil {
				return nil, false
			}
		}
		if at >= 0 {
			l.line, l.length, l.next = l.next, at-l.next, at+size
			return l.buffer[l.line:at], true
		}
		from = max(len(l.buffer)-len(l.Options.Separator)-1, from) - l.next
		l.fill()
	}
}

// separator finds the first one in the buffer from a position, or returns -1.
func (l *Lines) separator(from int) (at, size int) {
	rest := l.buffer[from:]
	switch size = 1; {
	case l.Options.Whole:
		at = -1
	case l.Options.Separator != "":
		at, size = bytes.Index(rest, []byte(l.Options.Separator)), len(l.Options.Separator)
	case !l.hasCR:
		at = bytes.IndexByte(rest, '\n')
	default:
		at, size = anyLineEnd(rest, l.err != nil)
	}
	if at < 0 {
		return -1, 0
	}
	return from + at, size
}

// anyLineEnd looks in windows, since a search of all the text for an ending that it lacks would be repeated
// for every line. A CR at the very end waits for the next byte, unless the text is complete.
func anyLineEnd(text []byte, complete bool) (at, size int) {
	const window = 512
	for start := 0; start < len(text); start += window {
		part := text[start:min(start+window, len(text))]
		lf := bytes.IndexByte(part, '\n')
		if lf >= 0 {
			part = part[:lf]
		}
		switch cr := bytes.IndexByte(part, '\r'); {
		case cr < 0 && lf < 0:
		case cr < 0:
			return start + lf, 1
		case start+cr+1 == len(text) && !complete:
			return -1, 0
		case start+cr+1 < len(text) && text[start+cr+1] == '\n':
			return start + cr, 2
		default:
			return start + cr, 1
		}
	}
	return -1, 0
}

// fill drops the lines that were returned, and reads on.
func (l *Lines) fill() {
	rest := l.buffer[l.next:]
	limit := min(cmp.Or(l.Options.Limit, MaxLine), MaxLine)
	if int64(len(rest)) > limit {
		l.err = sqlerr.LimitExceeded.New("A line, or a file that is read as one record, is longer than %d MB.", limit>>20)
		return
	}
	if len(rest) > (cap(l.buffer)-Padding)/2 {
		l.buffer = make([]byte, 0, min(2*int64(cap(l.buffer)), limit+blockSize)+Padding)
	}
	l.buffer, l.base, l.next = append(l.buffer[:0], rest...), l.base+int64(l.next), 0
	room := cap(l.buffer) - Padding
	if left := l.end - l.base; left < int64(room) { // from a server, what lies past the piece would be fetched twice
		room = min(room, max(int(max(left, 0)), 2*len(rest))+pastPiece)
	}
	for len(l.buffer) < room && l.err == nil {
		var n int
		n, l.err = l.reader.Read(l.buffer[len(l.buffer):room])
		if l.buffer = l.buffer[:len(l.buffer)+n]; l.ctx.Err() != nil {
			l.err = l.ctx.Err()
		}
	}
	l.hasCR = bytes.IndexByte(l.buffer, '\r') >= 0
}

// Err returns what stopped the reading, if it was not the end of the text.
func (l *Lines) Err() error {
	if errors.Is(l.err, io.EOF) {
		return nil
	}
	return l.err
}

// Offset returns the position in the file's text at which the last line starts.
func (l *Lines) Offset() int64 { return l.base + int64(l.line) }

// Position returns the position in the file's text at which the next line starts.
func (l *Lines) Position() int64 { return l.base + int64(l.next) }
