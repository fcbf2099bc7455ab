// Package chunk encodes the values and levels of one leaf as pages, a row group at a time.
package chunk

import (
	"encoding/binary"
	"math/bits"
	"slices"

	"github.com/parquet-go/parquet-go/format"

	"github.com/nestql/nestql/internal/parquet/layout"
	"github.com/nestql/nestql/internal/parquet/packed"
	"github.com/nestql/nestql/internal/vector"
)

const (
	pageBytes       = 1 << 20
	dictionaryBytes = 1 << 20
	maxPage         = 1 << 30
	telling         = 2048 // values, enough to show that nearly all are distinct
	// Values wait for their codes until they take this much, or end the page. The dictionaries of many leaves and
	// partitions do not fit the cache together, so each had better be visited seldom.
	waitingBytes = 128 << 10
)

// Reached stands for the definition level of an entry that has met no NULL or empty list.
const Reached = 255

// Builder gathers the pages of one leaf.
type Builder struct {
	leaf     *layout.Node
	codec    format.CompressionCodec
	pageRows int
	// File describes all the chunks that are finished.
	File Summary
	// Spare, if set, has room for a token from each thread that may compress pages beside the caller's.
	Spare chan struct{}

	dictionary      dictionary
	allowDictionary bool
	useDictionary   bool

	// The page that is being filled.
	rows, entries, present   int
	repetitions, definitions []byte
	codes                    []int32 // of its first values
	plain                    []byte  // the rest

	pages    []*page
	finished int // bytes of pages, and at most of those in sealing
	sealing  []sealing
	firstRow int64
}

// page is a data page or a dictionary.
type page struct {
	Summary
	data         []byte // with its header, until it is written
	size         int
	uncompressed int // with its header
	entries      int
	firstRow     int64
	encoding     format.Encoding
}

// NewBuilder returns a builder that ends a page after pageRows rows at the latest.
func NewBuilder(leaf *layout.Node, method format.CompressionCodec, pageRows int, dictionary bool) *Builder {
	b := &Builder{leaf: leaf, codec: method, pageRows: pageRows, allowDictionary: dictionary && leaf.Physical != format.Boolean}
	b.reset()
	return b
}

// reset also gives up the builder's memory, for its writer may now wait long for more rows.
func (b *Builder) reset() {
	b.repetitions, b.definitions, b.plain, b.codes, b.dictionary = nil, nil, nil, nil, newDictionary(b.leaf.Width())
	b.useDictionary, b.pages, b.finished, b.firstRow = b.allowDictionary, nil, 0, 0
}

// Buffered returns about how many bytes the builder holds. Until Settle, it may be more with Spare than without.
func (b *Builder) Buffered() int {
	return b.finished + cap(b.repetitions) + cap(b.definitions) + cap(b.plain) + 4*cap(b.codes) + b.dictionary.size()
}

// Add appends whole rows. Their entries have the given levels, in which Reached means a value;
// those values are the rows from of v.
func (b *Builder) Add(s *Scratch, rows int, repetitions, definitions []byte, v *vector.Vector, from []int32) error {
	if b.useDictionary && b.dictionary.len()+b.present+len(from) > maxEntries {
		b.abandonCodes()
	}
	b.rows, b.entries = b.rows+rows, b.entries+len(definitions)
	b.repetitions, b.definitions = append(b.repetitions, repetitions...), append(b.definitions, definitions...)
	if len(from) > 0 {
		b.addValues(s, v, from)
	}
	if b.present += len(from); len(b.plain) >= waitingBytes || len(b.pages) == 0 && len(b.codes) < telling && b.present >= telling {
		b.codeWaiting(s)
	}
	if n := len(b.codes); n >= telling && len(b.pages) == 0 && 100*b.dictionary.len() > 97*n {
		b.abandonCodes() // so few repeats mean more distinct values than a dictionary holds
	}
	if b.rows >= b.pageRows || len(b.plain)+len(b.definitions) >= pageBytes || b.useDictionary && len(b.dictionary.plain) > dictionaryBytes {
		return b.endPage(s)
	}
	return nil
}

func (b *Builder) addValues(s *Scratch, v *vector.Vector, from []int32) {
	if v.Dict != nil {
		v, from = v.Dict, vector.Pick(&s.Arena, v.Codes, from)
	}
	if b.useDictionary && b.leaf.Physical == format.ByteArray && b.dictionary.isWorthMapping(v, len(from)) {
		b.codeWaiting(s)
		b.dictionary.internEntries(s, b.moreCodes(len(from)), v, from)
	} else {
		b.plain = appendPlain(b.plain, &b.leaf.Element, v, from)
	}
}

func (b *Builder) moreCodes(n int) []int32 {
	first := len(b.codes)
	b.codes = vector.Grow(nil, b.codes, n)[:first+n]
	return b.codes[first:]
}

// codeWaiting turns the page's plain values into codes, if it uses the dictionary.
func (b *Builder) codeWaiting(s *Scratch) {
	if b.useDictionary {
		b.dictionary.internPlain(&s.block, b.moreCodes(b.present-len(b.codes)), b.plain)
		b.plain = b.plain[:0]
	}
}

func (b *Builder) codeWidth() int { return max(1, bits.Len(uint(max(b.dictionary.len(), 1)-1))) }

// judgeDictionary drops a dictionary that saves less than a third of the first page that uses it. Compression
// does as much for plain values, which need no hashing.
func (b *Builder) judgeDictionary() {
	d, plainSize := &b.dictionary, 0
	for _, code := range b.codes {
		plainSize += len(d.stored(code))
	}
	if 3*(len(d.plain)+len(b.codes)*b.codeWidth()/8) >= 2*plainSize {
		b.abandonCodes()
	}
}

// abandonCodes makes the current page plain, and those after it.
func (b *Builder) abandonCodes() {
	b.plain = append(b.dictionary.appendStored(nil, b.codes), b.plain...)
	if b.codes, b.useDictionary = nil, false; !b.hasCodes() {
		b.dictionary = newDictionary(b.dictionary.width)
	}
}

// distinct returns the values that the page's codes stand for, each once.
func (b *Builder) distinct(s *Scratch) []byte {
	seen, used, n := append(s.seen[:0], make([]byte, b.dictionary.len())...), slices.Grow(s.used[:0], len(b.codes)+1)[:len(b.codes)+1], 0
	for _, code := range b.codes {
		seen[code] = 1
	}
	for code, isSeen := range seen {
		used[n] = int32(code)
		n += int(isSeen)
	}
	s.seen, s.used, s.values = seen, used, b.dictionary.appendStored(s.values[:0], used[:n])
	return s.values
}

func (b *Builder) endPage(s *Scratch) error {
	if b.codeWaiting(s); len(b.codes) > 0 && !b.hasCodes() {
		b.judgeDictionary()
	}
	lowerReached(b.definitions, b.leaf.Defined)
	p, values := &page{entries: b.entries, firstRow: b.firstRow, encoding: format.Plain}, b.plain
	s.body = appendLevels(appendLevels(s.body[:0], b.repetitions, byte(len(b.leaf.Lists))), b.definitions, b.leaf.Defined)
	switch {
	case len(b.codes) > 0:
		p.encoding, values = format.RLEDictionary, b.distinct(s)
		s.body = packed.AppendHybrid(append(s.body, byte(b.codeWidth())), b.codes, b.codeWidth())
	case b.leaf.Physical == format.Boolean:
		s.body = packed.AppendBits(s.body, b.plain, 1)
	default:
		s.body = append(s.body, b.plain...)
	}
	p.Summary = summarize(&b.leaf.Element, values, b.entries-b.present)
	err := b.sealSoon(s, p)
	b.pages, b.firstRow = append(b.pages, p), b.firstRow+int64(b.rows)
	b.rows, b.entries, b.present = 0, 0, 0
	b.repetitions, b.definitions, b.plain, b.codes = b.repetitions[:0], b.definitions[:0], b.plain[:0], b.codes[:0]
	b.useDictionary = b.useDictionary && len(b.dictionary.plain) <= dictionaryBytes
	return err
}

func (b *Builder) hasCodes() bool {
	return slices.ContainsFunc(b.pages, func(p *page) bool { return p.encoding == format.RLEDictionary })
}

// lowerReached replaces Reached by the leaf's own level.
func lowerReached(levels []byte, defined byte) {
	const ones = 0x0101010101010101
	for ; len(levels) >= 8 && defined < 0x80; levels = levels[8:] {
		x := binary.LittleEndian.Uint64(levels)
		binary.LittleEndian.PutUint64(levels, x-(x>>7&ones)*uint64(Reached-defined))
	}
	for i, level := range levels {
		levels[i] = min(level, defined)
	}
}

func appendLevels(out, levels []byte, greatest byte) []byte {
	if greatest == 0 {
		return out
	}
	start := len(out) + 4
	out = packed.AppendHybrid(append(out, 0, 0, 0, 0), levels, bits.Len8(greatest))
	binary.LittleEndian.PutUint32(out[start-4:], uint32(len(out)-start))
	return out
}
