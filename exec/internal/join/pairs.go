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
}

// eachPair tests the pairs with equal keys, a batch at a time, and returns the rows that have a match.
// Unless all pairs are wanted, it may leave a row at its first.
func (p *prober) eachPair(f *finder, b vector.Batch, ids []int32, found vector.Rows, all bool) (_ vector.Rows, err error) {
	pairs := pairing{p, f, b, vector.NewBitmap(p.arena, b.Len, false)}
	if f.unique && len(found) <= p.batchRows { // a loop with no branch, whose cache misses overlap
		build := vector.Uninit[int32](p.arena, len(found))
		for k, i := range found {
			build[k] = f.sorted[ids[i]]
		}
		p.pairArena.Reset()
		err = pairs.test(found, build)
		return pairs.hasMatch.Select(p.arena, found), err
	}
	spans := vector.Uninit[vector.Span](p.arena, len(found))
	for k, i := range found {
		start := f.starts[ids[i]]
		spans[k] = vector.Span{Start: start, Len: f.starts[ids[i]+1] - start}
	}
	if f.ranges != nil {
		f.ranges.narrow(p.arena, p.bounds, b.WithRows(found), spans)
	}
	isLong := func(s vector.Span) bool { return int(s.Len) > p.batchRows/8+1 }
	for k := 0; k < len(found) && err == nil; {
		short := slices.IndexFunc(spans[k:], isLong)
		if short == 0 {
			err = pairs.testAlone(found[k], f.sorted[spans[k].Start:spans[k].End()], all)
			k++
			continue
		}
		if short < 0 {
			short = len(found) - k
		}
		err = pairs.testTogether(found[k:k+short], spans[k:k+short])
		k += short
	}
	return pairs.hasMatch.Select(p.arena, found), err
}

// testAlone gives a probe row with many candidates batches of its own, in which its values are constants.
func (p *pairing) testAlone(row int32, candidates []int32, all bool) error {
	for build := range slices.Chunk(candidates, p.batchRows) {
		if !all && p.hasMatch.Get(int(row)) {
			break
		}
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
