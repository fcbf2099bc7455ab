package keys

import "github.com/nestql/nestql/internal/vector"

// pair indexes a key by the number of its last column and the number of the others, side by side in a word.
type pair struct {
	left, right Index
	shift       uint // the bits of the left number
	words       wordTable
	// While one side has told all the keys apart, as an id does beside a name, a key has that side's number, and
	// words holds only its list of keys.
	decisive side
}

type side uint8

const (
	undecided side = iota
	leftSide
	rightSide
	bothSides
)

func (p *pair) Add(a *vector.Arena, cols []*vector.Vector, rows vector.Rows, ids []int32) {
	last, rightIDs := len(cols)-1, vector.Uninit[int32](a, len(ids))
	p.left.Add(a, cols[:last], rows, ids)
	p.right.Add(a, cols[last:], rows, rightIDs)
	if p.left.Len() > 1<<p.shift {
		p.widen()
	}
	if p.decisive == undecided && len(rows) > 0 {
		if p.decisive = leftSide; p.right.Len() > p.left.Len() {
			p.decisive = rightSide
		}
	}
	packed := p.pack(a, rows, ids, rightIDs)
	if p.decisive != bothSides {
		rows = p.addBySide(a, packed, rows, p.decisiveOf(ids, rightIDs), ids)
	}
	if len(rows) > 0 {
		p.decisive = bothSides
		p.words.add(a, packed, rows, ids)
	}
}

func (p *pair) decisiveOf(left, right []int32) []int32 {
	if p.decisive == rightSide {
		return right
	}
	return left
}

// addBySide returns the rows from the first whose key cannot have the number that one side gives it.
func (p *pair) addBySide(a *vector.Arena, packed []int64, rows vector.Rows, numbers, ids []int32) vector.Rows {
	keys := vector.GrowAhead(a, p.words.keys, min(len(rows), max(p.left.Len(), p.right.Len())-p.Len()))
	for ; len(rows) > 0; rows = rows[1:] {
		i := rows[0]
		if id := int(numbers[i]); id == len(keys) {
			keys = append(keys, packed[i])
		} else if id > len(keys) || keys[id] != packed[i] {
			break
		}
		ids[i] = numbers[i]
	}
	p.words.keys = keys
	return rows
}

func (p *pair) Find(a *vector.Arena, cols []*vector.Vector, rows vector.Rows, ids []int32) {
	last, rightIDs := len(cols)-1, vector.Uninit[int32](a, len(ids))
	p.left.Find(a, cols[:last], rows, ids)
	p.right.Find(a, cols[last:], rows, rightIDs)
	packed := p.pack(a, rows, ids, rightIDs)
	if p.decisive == bothSides {
		p.words.find(a, packed, rows, ids)
		return
	}
	keys, numbers := p.words.keys, p.decisiveOf(ids, rightIDs)
	for _, i := range rows {
		if ids[i] = numbers[i]; ids[i] != Absent && keys[ids[i]] != packed[i] {
			ids[i] = Absent
		}
	}
}

// pack gives a negative word, which no table holds, where either number is Absent.
func (p *pair) pack(a *vector.Arena, rows vector.Rows, left, right []int32) []int64 {
	packed, shift := vector.Uninit[int64](a, len(left)), p.shift&63
	for _, i := range rows {
		packed[i] = int64(right[i])<<shift | int64(left[i])
	}
	return packed
}

func (p *pair) widen() {
	old := p.shift
	for p.left.Len() > 1<<p.shift {
		p.shift++
	}
	for id, word := range p.words.keys {
		p.words.keys[id] = word>>old<<p.shift | word&(1<<old-1)
	}
	p.words.direct, p.words.slots = nil, nil // rebuilt by the next add
}

func (p *pair) Keys(a *vector.Arena, ids []int32, cols []*vector.Vector) []*vector.Vector {
	left, right := vector.Uninit[int32](a, len(ids)), vector.Uninit[int32](a, len(ids))
	for k, id := range ids {
		word := p.words.keys[id]
		left[k], right[k] = int32(word&(1<<p.shift-1)), int32(word>>p.shift)
	}
	return p.right.Keys(a, right, p.left.Keys(a, left, cols))
}

func (p *pair) Clear() {
	p.left.Clear()
	p.right.Clear()
	p.words.clear()
}

func (p *pair) Fork() Index {
	return &pair{p.left.Fork(), p.right.Fork(), p.shift, p.words, p.decisive}
}
func (p *pair) Len() int    { return len(p.words.keys) }
func (p *pair) Size() int64 { return p.left.Size() + p.right.Size() + p.words.size() }
