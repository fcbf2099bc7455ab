package join

import (
	"slices"

	"github.com/nestql/nestql/internal/eval"
	"github.com/nestql/nestql/internal/expr"
	"github.com/nestql/nestql/internal/keys"
	"github.com/nestql/nestql/internal/memory"
	"github.com/nestql/nestql/internal/types"
	"github.com/nestql/nestql/internal/vector"
)

// Link is a way for a pair to have a value in common that is not NULL, as under array_contains or one term of an OR.
type Link struct{ Build, Probe Values }

// Values is what a row has of a Link. Expr reads just the row's own side.
type Values struct {
	Expr   expr.Expr
	Listed bool // they are the elements or the keys of Expr
}

// Type returns that of one value.
func (v Values) Type() *types.Type {
	if v.Listed {
		return v.Expr.Type().Fields[0].Type
	}
	return v.Expr.Type()
}

// of returns the values of b's rows. It reports false if they are more than most, or the attempt fails.
func (v Values) of(a *vector.Arena, program *eval.Program, b vector.Batch, most int) (_ vector.Elements, ok bool) {
	col, err := attempt(a, program, b)
	if err != nil {
		return vector.Elements{}, false
	}
	if !v.Listed {
		spans := vector.Uninit[vector.Span](a, b.Len)
		for _, i := range b.Rows {
			spans[i] = vector.Span{Start: i, Len: 1}
		}
		col = vector.OfSpans(a, types.Array(col.Type, true), spans, col)
	}
	col = col.Flat(a)
	for _, i := range col.Valid.Select(a, b.Rows) {
		most -= int(col.Span(int(i)).Len)
	}
	if most < 0 {
		return vector.Elements{}, false
	}
	return col.Elements(a, b.Rows), true
}

// linkedBytes is about how much a linkIndex, or a search of one, takes for each value.
const linkedBytes = 48

// linkIndex finds the build rows that have a value: the one numbered id has rows[starts[id]:starts[id+1]].
type linkIndex struct {
	index        keys.Index
	rows, starts []int32
}

// indexLinks makes no index if the candidates are few, or their values too many for the memory.
func (t *table) indexLinks(a *vector.Arena, account *memory.Account) {
	const leastValues = 16
	if t.Links == nil || t.Spec.keys() > 0 && t.rowsPerKey() < leastSearched {
		return
	}
	var links []linkIndex
	held, values := account.Held(), 0
	for _, link := range t.Links {
		l, ok := t.indexLink(a, account, link.Build)
		if !ok {
			account.Release(account.Held() - held)
			return
		}
		links, values = append(links, l), values+len(l.rows)
	}
	if values >= leastValues || t.rows.Len >= leastValues {
		t.links = links
	}
}

func (t *table) indexLink(a *vector.Arena, account *memory.Account, values Values) (linkIndex, bool) {
	l, program := linkIndex{index: keys.New([]*types.Type{values.Type()})}, eval.Compile(values.Expr, t.Layout)
	var ids, owners []int32
	for first, b := range t.batches(a) {
		e, ok := values.of(a, program, b, int(min(a.Limit/4/linkedBytes, int64(vector.MaxLen-len(ids)))))
		if !ok || !account.TryReserve(int64(e.Len)*linkedBytes, 0.8) {
			return l, false
		}
		numbers, rows := vector.Uninit[int32](a, e.Len), e.Children[0].Valid.Select(a, vector.AllRows(e.Len))
		l.index.Add(a, e.Children[:1], rows, numbers)
		ids, owners = vector.Grow(nil, ids, len(rows)), vector.Grow(nil, owners, len(rows))
		for _, k := range rows {
			ids, owners = append(ids, numbers[k]), append(owners, int32(first)+e.Parents[k])
		}
	}
	l.rows, l.starts = keys.Buckets(nil, ids, vector.AllRows(len(ids)), l.index.Len())
	replace(l.rows, owners)
	return l, true
}

// linkSearch is a worker's view of a linkIndex, and what it found for a batch.
type linkSearch struct {
	linkIndex
	program *eval.Program
	spans   []vector.Span // of ids, by row
	ids     []int32
}

// searchLinks looks up the values of b's rows, and reports whether it could.
func (p *prober) searchLinks(a *vector.Arena, b vector.Batch) bool {
	const mostValues = 1 << 22
	for k := range p.searches {
		s := &p.searches[k]
		e, ok := p.Links[k].Probe.of(a, s.program, b, int(min(a.Limit/8/linkedBytes, mostValues))/len(p.searches))
		if !ok {
			return false
		}
		s.spans, s.ids = e.Spans, vector.Uninit[int32](a, e.Len)
		s.index.Find(a, e.Children[:1], vector.AllRows(e.Len), s.ids) // it has no NULL
	}
	return true
}

// linked returns the build rows of a key that share a value with a probe row, or its other candidates if those cost no more.
func (p *prober) linked(row, key int32, others []int32) []int32 {
	const sortCost = 8 // in tests
	found := p.candidates[:0]
	for k := range p.searches {
		s := &p.searches[k]
		for _, id := range s.ids[s.spans[row].Start:s.spans[row].End()] {
			if id == keys.Absent {
				continue
			}
			rows := s.rows[s.starts[id]:s.starts[id+1]]
			if n := len(found) + len(rows); n >= len(others) || len(found) > 0 && sortCost*(n-sortCost) > len(others) {
				return others
			}
			found = append(found, rows...)
		}
	}
	if p.candidates = found; p.Spec.keys() > 0 {
		found = slices.DeleteFunc(found, func(row int32) bool { return p.ids[row] != key })
	}
	slices.Sort(found)
	return slices.Compact(found)
}
