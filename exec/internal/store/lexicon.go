package store

import (
	"slices"
	"sync"
	"sync/atomic"

	"github.com/nestql/nestql/internal/keys"
	"github.com/nestql/nestql/internal/memory"
	"github.com/nestql/nestql/internal/types"
	"github.com/nestql/nestql/internal/vector"
)

const (
	// maxEntries is where a lexicon stops taking in dictionaries.
	maxEntries = 1 << 16
	// A dictionary of up to fewEntries is always worth taking in. A larger one has to have many rows coming, and repeats.
	fewEntries = 4096
)

// lexicon keeps the text that arrives as dictionaries in that form, under one dictionary for each leaf of a
// stored column. Its rows then move as four bytes, and are sorted, grouped and written by entry.
type lexicon struct {
	fields  []*lexicon // of a nested type
	account *memory.Account
	mixed   atomic.Bool // some rows are not codes

	mutex   sync.Mutex
	index   keys.Index
	entries *vector.Vector
	// edition is the entries so far. They are only added to, so its codes hold in every later one.
	edition  *vector.Vector
	reserved int64
}

// newLexicon returns the lexicon of a value whose parts have the given types. Text has none.
func newLexicon(parts []*types.Type, account *memory.Account) *lexicon {
	l := &lexicon{account: account}
	for _, t := range parts {
		l.fields = append(l.fields, newLexicon(t.FieldTypes(), account))
	}
	return l
}

// RowWidth returns the bytes that a store would take for each row like those of b, if that is fixed.
func RowWidth(b vector.Batch) (width int, fixed bool) {
	for _, col := range b.Cols {
		switch {
		case col.Type.IsBytes() && canCode(col.Dict) && col.Dict.Len <= fewEntries:
			width += types.Int.Width()
		case col.Type.VariesInSize():
			return 0, false
		default:
			width += col.Type.Width()
		}
	}
	return width, true
}

func canCode(dict *vector.Vector) bool {
	return dict != nil && dict.ID != 0 && dict.Len <= maxEntries && dict.Type.Collation == types.UTF8Binary
}

// takeIn returns an edition with the entries of dict, and their codes in it, or else nil.
func (l *lexicon) takeIn(a *vector.Arena, dict *vector.Vector) (*vector.Vector, []int32) {
	const bytesPerEntry = 64 // beside two copies of its text
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if l.index == nil {
		l.index, l.entries = keys.New([]*types.Type{dict.Type}), vector.New(nil, dict.Type, 0)
	}
	rows := dict.Valid.Select(a, vector.AllRows(dict.Len))
	most := 2*vector.NewBatch(dict.Len, dict).Weight() + int64(dict.Len)*bytesPerEntry
	if len(rows) == 0 || l.index.Len() > maxEntries || !l.account.TryReserve(most, MemoryShare) {
		return nil, nil
	}
	codes := make([]int32, dict.Len)
	l.index.Add(a, []*vector.Vector{dict}, rows, codes)
	if fresh := vector.AllRows(l.index.Len())[l.entries.Len:]; len(fresh) > 0 {
		l.entries.Append(a, l.index.Keys(a, fresh, nil)[0], vector.AllRows(len(fresh)))
		l.edition = l.entries.Lasting()
	}
	size := l.index.Size() + l.entries.Size()
	l.account.Release(most + l.reserved - size)
	l.reserved = size
	return l.edition, codes
}

// settle puts the parts of a finished column under the last editions. Where only some parts of a leaf are codes,
// loading them spells them out, and grows is told by how much.
func (l *lexicon) settle(parts []*vector.Vector, grows func(part int, bytes int64)) {
	for i, field := range l.fields {
		field.settle(vector.Children(parts, i), grows)
	}
	if l.edition == nil {
		return
	}
	mixed := slices.ContainsFunc(parts, func(v *vector.Vector) bool { return v == nil || v.Len > 0 && v.Dict == nil })
	for k, part := range parts {
		if part != nil && part.Dict != nil {
			if part.Dict = l.edition; mixed {
				grows(k, vector.NewBatch(part.Len, part).Weight())
			}
		}
	}
	l.index = nil
}

// translator is one worker's vector.Coder for a lexicon. It knows the dictionary that it saw last.
type translator struct {
	*lexicon
	children []vector.Coder
	from     uint64
	to       *vector.Vector // nil if that dictionary was not taken in
	codes    []int32
}

func newTranslator(l *lexicon) *translator {
	t := &translator{lexicon: l}
	for _, field := range l.fields {
		t.children = append(t.children, newTranslator(field))
	}
	return t
}

func (t *translator) Child(field int) vector.Coder { return t.children[field] }

func (t *translator) Recode(a *vector.Arena, dict *vector.Vector, codes []int32) *vector.Vector {
	if !canCode(dict) {
		t.mixed.Store(true)
		return nil
	}
	if dict.ID != t.from {
		if t.from, t.to = dict.ID, nil; dict.Len <= fewEntries || !t.mixed.Load() && repeats(a, codes, dict.Len) {
			t.to, t.codes = t.takeIn(a, dict)
		}
	}
	if t.to == nil {
		t.mixed.Store(true)
		return nil
	}
	for k, code := range codes {
		codes[k] = t.codes[code]
	}
	return t.to
}

// repeats reports whether the first codes of a large dictionary promise many rows for each of its entries.
func repeats(a *vector.Arena, codes []int32, entries int) bool {
	const entriesPerRow, rowsPerRepeat = 16, 64
	if entries > entriesPerRow*len(codes) {
		return false
	}
	once, twice := vector.NewBitmap(a, entries, false), vector.NewBitmap(a, entries, false)
	for _, code := range codes {
		if once.Get(int(code)) {
			twice.Set(int(code))
		}
		once.Set(int(code))
	}
	return rowsPerRepeat*twice.Count(entries) >= len(codes)
}
