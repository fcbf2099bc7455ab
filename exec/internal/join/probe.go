package join

import (
	"github.com/nestql/nestql/exec/internal/pipe"
	"github.com/nestql/nestql/internal/eval"
	"github.com/nestql/nestql/internal/expr"
	"github.com/nestql/nestql/internal/keys"
	"github.com/nestql/nestql/internal/types"
	"github.com/nestql/nestql/internal/vector"
)

// prober is one worker's pass of probe rows over a table.
type prober struct {
	*table
	worker             *pipe.Worker
	next               pipe.Consumer
	batchRows          int
	arena, pairArena   *vector.Arena
	searchArena        *vector.Arena
	main, every, nulls *finder
	bounds             bounds
	searches           []linkSearch
	candidates         []int32 // room for those of one row
}

// finder is a worker's view of a lookup, with the condition that its pairs must meet.
type finder struct {
	*lookup
	index    keys.Index
	residual *eval.Program
}

func (j *joiner) newProber(t *table, w *pipe.Worker, next pipe.Consumer) *prober {
	newFinder := func(l *lookup, residual expr.Expr) *finder {
		f := &finder{lookup: l, index: l.index.Fork()}
		if residual != nil {
			f.residual = eval.Compile(residual, j.Layout)
		}
		return f
	}
	p := &prober{table: t, worker: w, next: next, batchRows: j.env.BatchRows, arena: j.env.Arena(), pairArena: j.env.Arena(), searchArena: j.env.Arena()}
	if p.main = newFinder(t.lookup, j.Residual); j.Unknown != nil {
		p.every, p.nulls = newFinder(t.everyRow, j.Unknown.Residual), newFinder(t.nullRows, j.Unknown.Residual)
	}
	if t.ranges != nil {
		p.bounds = newBounds(j.Range, j.Layout)
	}
	for k, l := range t.links {
		l.index = l.index.Fork()
		p.searches = append(p.searches, linkSearch{linkIndex: l, program: eval.Compile(j.Links[k].Probe.Expr, j.Layout)})
	}
	return p
}

// find returns the key's number for each row, and those of rows whose key is in the table.
func (f *finder) find(a *vector.Arena, b vector.Batch, rows vector.Rows) (ids []int32, found vector.Rows) {
	ids, found = vector.Alloc[int32](a, b.Len), vector.Uninit[int32](a, len(rows))
	f.index.Find(a, b.Cols[:f.keys], rows, ids)
	n := 0
	for _, i := range rows {
		found[n] = i
		n += int(uint32(^ids[i]) >> 31)
	}
	return ids, found[:n]
}

func (p *prober) push(b vector.Batch) error {
	p.arena.Reset()
	matched, err := p.match(b)
	if err != nil || p.Probe.Keep == None {
		return err
	}
	return p.emitAlone(b, matched, nil)
}

// match emits the pairs of b's rows, marks the build rows, and returns the rows of b that have a match.
func (p *prober) match(b vector.Batch) (vector.Rows, error) {
	ids, found := p.main.find(p.arena, b, b.Rows)
	if p.Residual == nil && p.matched != nil {
		for _, i := range found {
			p.mark(ids[i])
		}
	}
	switch {
	case len(found) == 0 || p.Residual == nil && !p.Pairs:
		return found, nil
	case p.Residual == nil && p.unique && 4*len(found) >= b.Len:
		return found, p.emitInPlace(b, ids, found)
	}
	return p.eachPair(p.main, b, ids, found, p.Pairs || p.matched != nil)
}

// emitInPlace joins rows that have one match each, without moving the probe side's columns.
func (p *prober) emitInPlace(b vector.Batch, ids []int32, found vector.Rows) error {
	a := p.arena
	for i, id := range ids {
		if ids[i] = max(id, 0); !p.numbered {
			ids[i] = p.sorted[ids[i]]
		}
	}
	cols := p.probeColumns(a, b)
	for _, c := range p.Build.Output {
		cols = append(cols, p.column(a, c, ids))
	}
	return p.next(vector.Batch{Cols: cols, Len: b.Len, Rows: found})
}

func (p *prober) probeColumns(a *vector.Arena, b vector.Batch) []*vector.Vector {
	cols := a.Vectors(len(p.Probe.Output) + len(p.Build.Output) + 1)[:0]
	for _, c := range p.Probe.Output {
		cols = append(cols, b.Cols[c])
	}
	return cols
}

// unknown returns the unmatched rows of b that are marked NULL.
func (p *prober) unknown(b vector.Batch, unmatched vector.Rows) (vector.Bitmap, error) {
	a, withNull := p.arena, unmatched
	if !p.Unknown.Always {
		withNull = nullIn(a, b.Cols[p.every.keys:p.Spec.keys()], b.Len, unmatched)
	}
	isUnknown := vector.NewBitmap(a, b.Len, false)
	for k, rows := range []vector.Rows{withNull, vector.Without(a, unmatched, withNull)} {
		f := []*finder{p.every, p.nulls}[k]
		ids, found := f.find(a, b, rows)
		if f.residual != nil {
			var err error
			if found, err = p.eachPair(f, b, ids, found, false); err != nil {
				return nil, err
			}
		}
		for _, i := range found {
			isUnknown.Set(int(i))
		}
	}
	return isUnknown, nil
}

// emitAlone emits the probe rows that come out on their own. isUnknown is worked out here if it is nil.
func (p *prober) emitAlone(b vector.Batch, matched vector.Rows, isUnknown vector.Bitmap) (err error) {
	a := p.arena
	cols, rows := p.probeColumns(a, b), b.Rows
	switch p.Probe.Keep {
	case Matched:
		rows = matched
	case Unmatched:
		rows = vector.Without(a, rows, matched)
	default:
		unmatched := vector.Without(a, rows, matched)
		if p.Unknown != nil && isUnknown == nil {
			if isUnknown, err = p.unknown(b, unmatched); err != nil {
				return err
			}
		}
		cols = append(cols, marks(a, b.Len, matched, unmatched, isUnknown))
	}
	if len(rows) == 0 {
		return nil
	}
	for _, c := range p.Build.Output {
		cols = append(cols, vector.Nulls(a, p.Build.Types[c], b.Len))
	}
	return p.next(vector.Batch{Cols: cols, Len: b.Len, Rows: rows})
}

func marks(a *vector.Arena, n int, matched, unmatched vector.Rows, isUnknown vector.Bitmap) *vector.Vector {
	v := vector.New(a, types.Boolean, n)
	truth := vector.Values[bool](v)
	for _, i := range matched {
		truth[i] = true
	}
	if isUnknown != nil {
		for _, i := range isUnknown.Select(a, unmatched) {
			v.SetNull(int(i))
		}
	}
	return v
}
