package order

import (
	"math/bits"
	"slices"

	"github.com/nestql/nestql/internal/radix"
	"github.com/nestql/nestql/internal/vector"
)

// Key is one term of an order, over a column of a batch.
type Key struct {
	Column                 int
	Descending, NullsFirst bool
}

// Runner calls task for 0 to n-1, as pipe.Env.Parallel does.
type Runner func(n int, task func(thread, i int) error) error

// OneThread is the Runner for work that is already spread over the threads.
func OneThread(n int, task func(thread, i int) error) error {
	for i := range n {
		if err := task(0, i); err != nil {
			return err
		}
	}
	return nil
}

// Permutation is the rows of a batch in the order of some keys. Ties keep their order.
type Permutation struct {
	Rows    []int32
	Unmoved bool     // the rows came in order
	codes   [][]code // by key
	// heads has the first bits of each sorted row's codes, over rowBits that do not count.
	heads   []uint64
	rowBits uint
}

// Permute sorts a dense batch. The keys' codes are laid side by side as one long number.
// Each round sorts words that hold its next bits over a row's number, and only ties go another round.
// With a run of many threads, a must be nil.
func Permute(a *vector.Arena, b vector.Batch, keys []Key, run Runner) (*Permutation, error) {
	p := &Permutation{Rows: vector.Uninit[int32](a, b.Len), codes: make([][]code, len(keys))}
	var terms []term
	for k, key := range keys {
		terms = appendTerms(a, terms, b.Cols[key.Column], Key{k, key.Descending, key.NullsFirst})
	}
	codes := make([][]code, len(terms))
	err := run(len(terms), func(_, k int) error {
		codes[k] = terms[k].encode(a)
		return nil
	})
	for k, t := range terms {
		p.codes[t.Column] = append(p.codes[t.Column], codes[k]...)
	}
	if err != nil || b.Len == 0 {
		return p, err
	}
	s := sorter{rowBits: uint(bits.Len(uint(b.Len)))}
	if s.planRounds(p.codes); len(s.rounds[0]) == 0 {
		return p.unmoved(), nil
	}
	spare := vector.Uninit[uint64](a, b.Len)
	for i := range spare {
		spare[i] = uint64(i)
	}
	s.load(spare, 0)
	if p.heads, p.rowBits = spare, s.rowBits; s.settled(spare) {
		return p.unmoved(), nil
	}
	words := vector.Uninit[uint64](a, b.Len)
	p.heads = words
	var counts radix.Counts
	ends := s.firstPass(spare, words, &counts)
	return p, run(len(ends), func(_, k int) error {
		start := int32(0)
		if k > 0 {
			start = ends[k-1]
		}
		bucket := words[start:ends[k]]
		s.sort(bucket, spare[start:ends[k]], 0)
		for j, word := range bucket {
			p.Rows[int(start)+j] = int32(word & (1<<s.rowBits - 1))
		}
		return nil
	})
}

func (p *Permutation) unmoved() *Permutation {
	for i := range p.Rows {
		p.Rows[i] = int32(i)
	}
	p.Unmoved = true
	return p
}

type sorter struct {
	rowBits uint
	rounds  [][]field
}

// field is some bits of a code, and their place in a word.
type field struct {
	code
	from, to uint
	taken    uint64 // a mask
}

func (s *sorter) planRounds(codes [][]code) {
	s.rounds = [][]field{nil}
	room := 64 - s.rowBits
	for _, key := range codes {
		for _, c := range key {
			for left := uint(c.bits); left > 0; {
				if room == 0 {
					s.rounds, room = append(s.rounds, nil), 64-s.rowBits
				}
				taken, round := min(left, room), &s.rounds[len(s.rounds)-1]
				left, room = left-taken, room-taken
				*round = append(*round, field{c, left, s.rowBits + room, 1<<taken - 1})
			}
		}
	}
}

// load puts a round's bits over the row numbers in words.
func (s *sorter) load(words []uint64, round int) {
	rowMask := uint64(1)<<s.rowBits - 1
	keep := rowMask
	for _, f := range s.rounds[round] {
		for k, word := range words {
			words[k] = word&keep | f.at(word&rowMask)>>(f.from&63)&f.taken<<(f.to&63)
		}
		keep = ^uint64(0)
	}
}

// settled reports whether the words of the first round are in order, and leave no tie for another.
func (s *sorter) settled(words []uint64) bool {
	for k := 1; k < len(words); k++ {
		if words[k] < words[k-1] || len(s.rounds) > 1 && (words[k]^words[k-1])>>s.rowBits == 0 {
			return false
		}
	}
	return true
}

// parallelRows is the fewest rows that are worth dividing among threads.
const parallelRows = 1 << 17

// firstPass moves the words into buckets that can be sorted apart, and returns their ends.
func (s *sorter) firstPass(words, into []uint64, counts *radix.Counts) (ends []int32) {
	if len(words) < parallelRows {
		copy(into, words)
		return []int32{int32(len(words))}
	}
	last := int32(0)
	for _, end := range radix.Distribute(words, into, counts) {
		// Where the keys have few bits, a bucket may end within a tie, which must stay whole.
		if end > last && (int(end) == len(into) || len(s.rounds) == 1 || (into[end]^into[end-1])>>s.rowBits != 0) {
			ends, last = append(ends, end), end
		}
	}
	return ends
}

func (s *sorter) sort(words, spare []uint64, round int) {
	radix.Sort(words, spare)
	if round+1 < len(s.rounds) {
		eachTie(words, s.rowBits, func(start, end int) {
			tied, rowMask := words[start:end], uint64(1)<<s.rowBits-1
			head := tied[0] &^ rowMask
			s.load(tied, round+1)
			s.sort(tied, spare[start:end], round+1)
			for k, word := range tied {
				tied[k] = head | word&rowMask
			}
		})
	}
}

// Runs returns the places in p.Rows where any of the first keys changes, from 0, and then its length.
func (p *Permutation) Runs(a *vector.Arena, keys int) []int32 {
	if len(p.Rows) == 0 {
		return []int32{0}
	}
	codes, keyBits := slices.Concat(p.codes[:keys]...), uint(0)
	for _, c := range codes {
		keyBits += uint(c.bits)
	}
	if keyBits == 0 {
		return []int32{0, int32(len(p.Rows))}
	}
	inHeads := min(keyBits, 64-p.rowBits)
	starts, n := vector.Uninit[int32](a, len(p.Rows)+1), uint64(1)
	starts[0] = 0
	for k := 1; k < len(p.Rows); k++ {
		differs := (p.heads[k] ^ p.heads[k-1]) >> ((64 - inHeads) & 63)
		for c := 0; keyBits > inHeads && differs == 0 && c < len(codes); c++ {
			differs = codes[c].at(uint64(p.Rows[k])) ^ codes[c].at(uint64(p.Rows[k-1]))
		}
		starts[n] = int32(k)
		n += (differs | -differs) >> 63
	}
	return append(starts[:n], int32(len(p.Rows)))
}

// CompareRows orders row i of x and row j of y by keys.
func CompareRows(keys []Key, x []*vector.Vector, i int, y []*vector.Vector, j int) int {
	for _, key := range keys {
		left, right := x[key.Column], y[key.Column]
		order, flip := vector.Compare(left, i, right, j), key.Descending
		if order == 0 {
			continue
		}
		if left.IsNull(i) || right.IsNull(j) {
			flip = !key.NullsFirst
		}
		if flip {
			return -order
		}
		return order
	}
	return 0
}
