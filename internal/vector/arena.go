package vector

import (
	"errors"
	"math"
	"unsafe"

	"github.com/nestql/nestql/internal/sqlerr"
)

// MaxLen is the most rows, and the most bytes of text, that one vector holds.
const MaxLen = math.MaxInt32

// keptWords is the most memory that an arena holds on to after an unusually large batch.
const keptWords = 16 << 20 / 8

// Arena lends memory for the work on one batch, and takes it all back at Reset, so that a warm
// pipeline allocates nothing. It serves one goroutine. A nil *Arena allocates on the heap, for
// vectors that must last.
type Arena struct {
	// Limit, when not 0, is the most bytes lent between two Resets. Past it, allocation panics with
	// an [OUT_OF_MEMORY] error, which sqlerr.Recover returns.
	Limit int64

	// Chunks outlast a Reset, since fresh pages cost a short query more than the gaps between chunks do.
	chunks   [][]uint64
	opened   int      // how many of chunks are in use
	held     int      // words of them all
	chunk    []uint64 // the last that was opened
	used     int      // words of chunk
	lent     int      // words of earlier chunks
	headers  []*Vector
	nHeaders int
	pointers []*Vector
}

// Reset takes back everything that a lent.
func (a *Arena) Reset() {
	if total := a.lent + a.used; total > keptWords {
		a.chunks, a.held = nil, 0
	} else if a.held > keptWords && len(a.chunks) > 1 {
		a.held = total + total/4
		a.chunks = [][]uint64{make([]uint64, a.held)}
	}
	a.opened, a.chunk, a.used, a.lent, a.nHeaders, a.pointers = 0, nil, 0, 0, 0, a.pointers[:0]
}

// Lent returns the bytes that a has lent since its last Reset.
func (a *Arena) Lent() int64 { return int64(a.lent+a.used) * 8 }

// Check panics, as allocation does, unless n more bytes are within the limit. A kernel calls it before
// it builds something large elsewhere.
func (a *Arena) Check(n int64) {
	if a != nil && a.Limit > 0 && (n < 0 || n > a.Limit-a.Lent()) {
		panic(sqlerr.OutOfMemory.New("The values of one batch of rows need more than %d MB.", a.Limit>>20).
			WithHint("Raise --memory-limit, or build smaller strings and arrays."))
	}
}

func (a *Arena) take(n int) []uint64 {
	if a == nil {
		return Mapped(make([]uint64, n))
	}
	if a.used+n > len(a.chunk) {
		a.open(n)
	}
	a.used += n
	return a.chunk[a.used-n : a.used : a.used]
}

// open moves on to a chunk of at least n words.
func (a *Arena) open(n int) {
	a.Check(int64(n) * 8)
	at := a.opened
	for at < len(a.chunks) && len(a.chunks[at]) < n {
		at++
	}
	if at == len(a.chunks) {
		size := max(n+min(n/4, keptWords/16), min(a.held/2, keptWords/4), 512)
		a.chunks, a.held = append(a.chunks, Mapped(make([]uint64, size))), a.held+size
	}
	a.chunks[a.opened], a.chunks[at] = a.chunks[at], a.chunks[a.opened]
	a.chunk, a.opened, a.lent, a.used = a.chunks[a.opened], a.opened+1, a.lent+a.used, 0
}

// Uninit returns n values of unknown contents. T holds no pointers.
func Uninit[T any](a *Arena, n int) []T {
	var zero T
	memory := a.take((n*int(unsafe.Sizeof(zero)) + 7) >> 3)
	return unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(memory))), n)
}

// Alloc returns n zero values. T holds no pointers.
func Alloc[T any](a *Arena, n int) []T {
	values := Uninit[T](a, n)
	// Fresh memory is zero already, but a page that is read before it is written faults twice.
	if a != nil || n*int(unsafe.Sizeof(values[0])) < leastFaulted {
		clear(values)
	}
	return values
}

// Grow returns values with room for n more. T holds no pointers.
func Grow[T any](a *Arena, values []T, n int) []T {
	if need := len(values) + n; need > cap(values) {
		room := 2 * cap(values)
		if room > 1<<24 {
			room = cap(values) + cap(values)/2
		}
		if a == nil { // the spare room may never be touched
			return moved(make([]T, need, max(need, room)), values)
		}
		return append(Uninit[T](a, max(need, room))[:0], values...)
	}
	return values
}

// GrowAhead is Grow on the heap, but fourfold while that is a tiny part of the limit of scratch. Room that is
// never touched costs no pages, whereas each move fills new ones.
func GrowAhead[T any](scratch *Arena, values []T, n int) []T {
	const least, most, shareOfLimit = 128 << 10, 16 << 20, 512
	if need, room := len(values)+n, 4*cap(values); need > cap(values) && need <= room && scratch != nil {
		if bytes := int64(room) * int64(unsafe.Sizeof(values[0])); bytes >= least && bytes <= min(most, scratch.Limit/shareOfLimit) {
			return moved(make([]T, need, room), values)
		}
	}
	return Grow(nil, values, n)
}

// Make returns a vector with the fields of v, which grows in a.
func (a *Arena) Make(v Vector) *Vector {
	v.arena = a
	var header *Vector
	if a == nil {
		header = new(Vector)
	} else {
		if a.nHeaders == len(a.headers) {
			a.headers = append(a.headers, new(Vector))
		}
		header = a.headers[a.nHeaders]
		a.nHeaders++
	}
	*header = v
	return header
}

// Vectors returns n nil vectors, such as a struct's children or a batch's columns.
func (a *Arena) Vectors(n int) []*Vector {
	if a == nil {
		return make([]*Vector, n)
	}
	if len(a.pointers)+n > cap(a.pointers) {
		a.pointers = make([]*Vector, 0, max(n, 2*cap(a.pointers), 16))
	}
	end := len(a.pointers) + n
	a.pointers = a.pointers[:end]
	clear(a.pointers[end-n:])
	return a.pointers[end-n : end : end]
}

// ErrTooLong is the cause of CheckLen's error.
var ErrTooLong = errors.New("more than 2147483647 elements, or bytes of text")

// CheckLen panics with an error, as allocation does, if n rows or bytes do not fit one vector.
func CheckLen[N int | int64](n N) {
	if n > MaxLen || n < 0 {
		panic(sqlerr.LimitExceeded.New("One batch of rows holds %w, in a column.", ErrTooLong))
	}
}
