package join

import (
	"github.com/nestql/nestql/exec/internal/pipe"
	"github.com/nestql/nestql/exec/internal/store"
	"github.com/nestql/nestql/internal/vector"
)

// pastMemory joins a build side that does not fit in memory. Both sides are partitioned by the keys, and
// each partition is joined alone. The tests of IN cannot partition, since a NULL meets every key, unless
// there is just one and nothing else.
func (j *joiner) pastMemory(p *pipe.Pipeline, next pipe.Next, rows *store.Store) error {
	keys := j.keys()
	switch u := j.Unknown; {
	case u == nil:
	case keys == 1 && u.Tests == 1 && u.Residual == nil && rows.All().Rows > 0:
		if err := j.settleNulls(rows.All()); err != nil {
			return err
		}
	default:
		keys -= u.Tests
	}
	build, probe := rows, store.New(j.env, j.Probe.Types, keys)
	defer probe.Close()
	parts := []store.Part{rows.All()}
	if keys > 0 {
		build = store.New(j.env, j.Build.Types, keys)
		defer build.Close()
		if err := build.Fill(rows.All().Stream); err != nil {
			return err
		}
		rows.Close()
		parts = build.Parts()
	}
	if err := probe.Fill(j.Probe.Stream); err != nil {
		return err
	}
	return p.Generate(len(parts), next, func(w *pipe.Worker, i int, emit pipe.Consumer) error {
		return j.joinParts(w, parts[i], probe.Part(parts[i].From, parts[i].To), keys > 0, emit)
	})
}

// nullRule says which unmatched rows of a plain x IN (...) are marked NULL.
type nullRule uint8

const (
	byPairs  nullRule = iota // as Spec.Unknown says
	nullKeys                 // those whose x is NULL
	allRows                  // for the list has a NULL
)

// settleNulls replaces Spec.Unknown by a rule that needs no build row of another partition.
func (j *joiner) settleNulls(build store.Part) error {
	plain := *j.Spec
	plain.Unknown, j.Spec, j.nulls = nil, &plain, nullKeys
	return build.Each(func(b vector.Batch) error {
		if len(nullIn(nil, b.Cols[:1], b.Len, b.Rows)) > 0 {
			j.nulls = allRows
		}
		return nil
	})
}

// maxBlocks is how many passes over the probe rows cost less than partitioning both sides again.
const maxBlocks = 3

func (j *joiner) joinParts(w *pipe.Worker, build, probe store.Part, keyed bool, emit pipe.Consumer) error {
	if !keyed || !build.Oversized() || build.Bytes <= maxBlocks*store.Allowance(j.env) {
		return j.joinByBlocks(w, build, probe, emit)
	}
	finerBuild, err := build.Split()
	if err != nil {
		return err
	}
	defer finerBuild.Close()
	finerProbe, err := probe.Split()
	if err != nil {
		return err
	}
	defer finerProbe.Close()
	for _, part := range finerBuild.Parts() {
		if err != nil {
			break
		}
		err = j.joinParts(w, part, finerProbe.Part(part.From, part.To), keyed, emit)
	}
	return err
}

// blockJoin passes all the probe rows over one block of build rows after another. Most partitions are one
// block; this is what finishes the one that a single key fills.
type blockJoin struct {
	*joiner
	worker *pipe.Worker
	probe  store.Part
	emit   pipe.Consumer
	// For each probe row: it has had a match, and its mark is NULL unless it gets one.
	matched, unknown vector.Bitmap
}

func (j *joiner) joinByBlocks(w *pipe.Worker, build, probe store.Part, emit pipe.Consumer) error {
	b := &blockJoin{j, w, probe, emit, vector.NewBitmap(nil, probe.Rows, false), vector.NewBitmap(nil, probe.Rows, false)}
	block, scratch := store.Empty(nil, j.Build.Types), j.env.Arena()
	err := build.Each(func(rows vector.Batch) error {
		if store.Payload(block.Cols...)+int64(block.Len)*j.indexBytes() > store.Allowance(j.env) {
			if err := b.join(block, false); err != nil {
				return err
			}
			block = store.Cleared(block)
		}
		scratch.Reset()
		block = store.Append(scratch, block, rows)
		return nil
	})
	if err != nil {
		return err
	}
	return b.join(block, true)
}

func (b *blockJoin) join(block vector.Batch, last bool) error {
	t := b.newTable(block)
	p, first := b.newProber(t, b.worker, b.emit), 0
	err := b.probe.Each(func(rows vector.Batch) error {
		p.arena.Reset()
		err := b.note(p, rows, first)
		if err == nil && last && b.Probe.Keep != None {
			matched := b.matched.Slice(p.arena, first, rows.Len).Select(p.arena, rows.Rows)
			err = p.emitAlone(rows, matched, b.unknown.Slice(p.arena, first, rows.Len))
		}
		first += rows.Len
		return err
	})
	if err != nil || b.Build.Keep == None {
		return err
	}
	return b.env.Emit(p.arena, 0, block.Len, b.emit, t.kept)
}

// note joins some probe rows, the first of which has the given number, and records how they fared.
func (b *blockJoin) note(p *prober, rows vector.Batch, first int) error {
	matched, err := p.match(rows)
	if err != nil {
		return err
	}
	for _, i := range matched {
		if b.Single && b.matched.Get(first+int(i)) {
			return errSecondMatch()
		}
		b.matched.Set(first + int(i))
	}
	var unknown vector.Rows
	switch {
	case b.nulls == allRows:
		unknown = rows.Rows
	case b.nulls == nullKeys:
		unknown = nullIn(p.arena, rows.Cols[:1], rows.Len, rows.Rows)
	case b.Unknown != nil:
		isUnknown, err := p.unknown(rows, vector.Without(p.arena, rows.Rows, matched))
		if err != nil {
			return err
		}
		unknown = isUnknown.Select(p.arena, rows.Rows)
	}
	for _, i := range unknown {
		b.unknown.Set(first + int(i))
	}
	return nil
}
