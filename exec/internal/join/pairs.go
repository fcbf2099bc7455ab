package join

import (
	"slices"

	"github.com/nestql/nestql/internal/sqlerr"
	"github.com/nestql/nestql/internal/vector"
)

func errSecondMatch() error {
	return sqlerr.Class("SCALAR_SUBQUERY_TOO_MANY_ROWS").New("A subquery that is used as a value gave more than one row.")
}

// pairing is the pairs that one batch of probe rows makes with the build rows of equal keys.
type pairing struct {
	*prober
	finder   *finder
	batch    vector.Batch
	hasMatch vector.Bitmap
	all      bool // pairs are wanted, not just one for each row
}

// eachPair tests the pairs with equal keys, a batch at a time, and returns the rows that have a match.
// Unless all pairs are wanted, it may leave a row at its first.
func (p *prober) eachPair(f *finder, b vector.Batch, ids []int32, found vector.Rows, all bool) (vector.Rows, error) {
	pairs := pairing{p, f, b, vector.NewBitmap(p.arena, b.Len, false), all}
	err := pairs.testAll(ids, found)
	return pairs.hasMatch.Select(p.arena, found), err
}

func (p *pairing) testAll(ids []int32, found vector.Rows) (err error) {
	f := p.finder
	if f.unique && len(found) <= p.batchRows { // a loop with no branch, whose cache misses overlap
		build := vector.Uninit[int32](p.arena, len(found))
		for k, i := range found {
			build[k] = f.sorted[ids[i]]
		}
		p.pairArena.Reset()
		return p.test(found, build)
	}
	spans := vector.Uninit[vector.Span](p.arena, len(found))
	for k, i := range found {
		start := f.starts[ids[i]]
		spans[k] = vector.Span{Start: start, Len: f.starts[ids[i]+1] - start}
	}
	// A search may fill its arena and fail, so that has nothing else in it.
	p.searchArena.Reset()
	var highs []int64
	if f.ranges != nil {
		highs = f.ranges.narrow(p.searchArena, p.bounds, p.batch.WithRows(found), spans)
	}
	switch {
	case p.searches != nil && p.searchLinks(p.searchArena, p.batch.WithRows(found)):
		return p.testListed(found, func(k int) []int32 { return p.linked(found[k], ids[found[k]], f.sorted[spans[k].Start:spans[k].End()]) })
	case highs != nil:
		return p.testListed(found, func(k int) []int32 {
			p.candidates = f.ranges.appendReaching(p.candidates[:0], f.sorted, spans[k], highs[found[k]])
			return p.candidates
		})
	}
	for k := 0; k < len(found) && err == nil; {
		short := slices.IndexFunc(spans[k:], func(s vector.Span) bool { return p.areMany(int(s.Len)) })
		if short == 0 {
			err = p.testAlone(found[k], f.sorted[spans[k].Start:spans[k].End()])
			k++
			continue
		}
		if short < 0 {
			short = len(found) - k
		}
		err = p.testTogether(found[k:k+short], spans[k:k+short])
		k += short
	}
	return err
}

func (p *pairing) areMany(candidates int) bool { return candidates > p.batchRows/8+1 }

// testListed takes the candidates of the kth of rows from list, whose result lasts until its next call.
func (p *pairing) testListed(rows vector.Rows, list func(k int) []int32) error {
	probe, build := vector.Uninit[int32](p.arena, p.batchRows)[:0], vector.Uninit[int32](p.arena, p.batchRows)[:0]
	flush := func() error {
		p.pairArena.Reset()
		err := p.test(probe, build)
		probe, build = probe[:0], build[:0]
		return err
	}
	for k, row := range rows {
		candidates := list(k)
		if p.areMany(len(candidates)) || len(build)+len(candidates) > p.batchRows {
			if err := flush(); err != nil {
				return err
			}
		}
		if !p.areMany(len(candidates)) {
			probe, build = probe[:len(build)+len(candidates)], append(build, candidates...)
			vector.Fill(probe[len(probe)-len(candidates):], row)
		} else if err := p.testAlone(row, candidates); err != nil {
			return err
		}
	}
	return flush()
}

// testAlone gives a probe row with many candidates batches of its own, in which its values are constants.
// Where one match is enough, the first batches are short.
func (p *pairing) testAlone(row int32, candidates []int32) error {
	n := p.batchRows
	if !p.all {
		n = min(n, 32)
	}
	for ; len(candidates) > 0 && (p.all || !p.hasMatch.Get(int(row))); n = min(8*n, p.batchRows) {
		build := candidates[:min(n, len(candidates))]
		candidates = candidates[len(build):]
		p.pairArena.Reset()
		probe := vector.Uninit[int32](p.pairArena, len(build))
		vector.Fill(probe, row)
		if err := p.test(probe, build); err != nil {
			return err
		}
	}
	return nil
}

// testTogether takes the candidates of each of rows, which fit a batch.
func (p *pairing) testTogether(rows vector.Rows, candidates []vector.Span) error {
	for rest := vector.AllRows(len(rows)); len(rest) > 0; {
		p.pairArena.Reset()
		var probe, build []int32
		if probe, build, rest = vector.Unnest(p.pairArena, candidates, rest, p.batchRows); int(rows[len(rows)-1]) >= len(rows) {
			replace(probe, rows)
		}
		if !p.finder.inOrder {
			replace(build, p.finder.sorted)
		}
		if err := p.test(probe, build); err != nil {
			return err
		}
	}
	return nil
}

func replace(positions, values []int32) {
	for k, i := range positions {
		positions[k] = values[i]
	}
}

// test takes pairs in the order of their probe rows.
func (p *pairing) test(probe, build []int32) (err error) {
	a, rows := p.pairArena, vector.AllRows(len(probe))
	if err := p.worker.Check(); err != nil || len(rows) == 0 {
		return err
	}
	if p.finder.residual != nil {
		if rows, err = p.finder.residual.SelectInParts(a, p.read(probe, build)); err != nil {
			return err
		}
	}
	if err := p.noteMatches(rows, probe, build); err != nil {
		return err
	}
	if !p.Pairs || len(rows) == 0 {
		return nil
	}
	if 4*len(rows) < len(probe) {
		probe, build, rows = vector.Pick(a, probe, rows), vector.Pick(a, build, rows), vector.AllRows(len(rows))
	}
	cols := p.probeColumns(a, p.batch)
	for k, col := range cols {
		cols[k] = col.Gather(a, probe)
	}
	for _, c := range p.Build.Output {
		cols = append(cols, p.column(a, c, build))
	}
	return p.next(vector.Batch{Cols: cols, Len: len(probe), Rows: rows})
}

// noteMatches records which rows of each side are in the given pairs, where anything depends on it.
func (p *pairing) noteMatches(pairs vector.Rows, probe, build []int32) error {
	if p.matched != nil && p.Residual != nil {
		for _, k := range pairs {
			p.mark(build[k])
		}
	}
	if p.Probe.Keep == None && !p.Single {
		return nil
	}
	for _, k := range pairs {
		if p.Single && p.hasMatch.Get(int(probe[k])) {
			return errSecondMatch()
		}
		p.hasMatch.Set(int(probe[k]))
	}
	return nil
}

// read returns the columns that a residual reads.
func (p *pairing) read(probe, build []int32) vector.Batch {
	a, own, n := p.pairArena, p.batch.Cols, len(probe)
	cols := a.Vectors(len(own) + len(p.rows.Cols))
	for _, c := range p.Reads {
		switch {
		case c >= len(own):
			cols[c] = p.column(a, c-len(own), build)
		case probe[0] == probe[n-1]:
			cols[c] = vector.Repeat(a, own[c], int(probe[0]), n)
		default:
			cols[c] = own[c].Gather(a, probe)
		}
	}
	return vector.NewBatch(n, cols...)
}
