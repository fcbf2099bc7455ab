package group

import (
	"slices"
	"sync"

	"github.com/nestql/nestql/exec/internal/pipe"
	"github.com/nestql/nestql/exec/internal/store"
	"github.com/nestql/nestql/internal/keys"
	"github.com/nestql/nestql/internal/memory"
	"github.com/nestql/nestql/internal/types"
	"github.com/nestql/nestql/internal/vector"
)

// grouper aggregates in two ways at once. Each worker starts with a table of its own, and these are
// merged at the end. Once its table is too large, or from the start if the states cannot be merged, the
// worker puts its rows aside in partitions, which can spill, and each of those is aggregated alone.
type grouper struct {
	env     *pipe.Env
	spec    *Spec
	account *memory.Account
	release func()
	aside   *store.Store
	tables  []*table // by worker
}

// maxLocalGroups is where a worker's table has stopped paying for its cache misses and its merge.
// One that has absorbed a fifth of its rows pays for longer than one whose keys hardly repeat.
func (g *grouper) maxLocalGroups(groups, rows int) int {
	if g.spec.placed { // a merge copies each group's value again
		return cachedGroups / 4
	}
	limit := 1 << 22
	if 5*groups <= 4*rows {
		limit *= 4
	}
	return limit / max(2, g.env.Threads)
}

// tableShare is how full the budget may be for a worker's table to go on growing.
const tableShare = 0.2

func newGrouper(env *pipe.Env, spec *Spec) *grouper {
	g := &grouper{env: env, spec: spec, aside: store.New(env, spec.Types, spec.Keys), tables: make([]*table, env.Threads)}
	g.account, g.release = env.Account("An aggregation")
	return g
}

func (g *grouper) close() {
	g.release()
	g.aside.Close()
	g.tables = nil
}

// consumer returns the consumer of one worker.
func (g *grouper) consumer(w *pipe.Worker) pipe.Consumer {
	putAside := sync.OnceValue(func() pipe.Consumer { return g.aside.Writer(w) })
	if !g.spec.Mergeable() {
		return g.sifting(w, putAside())
	}
	t, full, reserved, rows := g.spec.newTable(g.env.Arena()), false, int64(0), 0
	g.tables[w.Index] = t
	seen, skipUntil := 0, 0
	add := func(b vector.Batch) error {
		if seen += len(b.Rows); full || seen <= skipUntil {
			return putAside()(b)
		}
		if err := t.add(b); err != nil || g.spec.Keys == 0 {
			return err
		}
		growth := t.size() - reserved
		if reserved += growth; !g.account.TryReserve(growth, tableShare) {
			full = true
			return g.account.Reserve(growth)
		}
		rows += len(b.Rows)
		full = g.env.ForceSpill || t.index.Len() > g.maxLocalGroups(t.index.Len(), rows)
		skipUntil = seen + g.spec.rowsToPutAside(t, b, reserved, rows, seen)
		return nil
	}
	if g.spec.Keys > 0 && slices.ContainsFunc(g.spec.Types[g.spec.Keys:], (*types.Type).VariesInSize) {
		return g.env.Bounded(add) // each row may start a group that copies a large value
	}
	return add
}

// results pushes a row for each group.
func (g *grouper) results(p *pipe.Pipeline, next pipe.Next) error {
	if err := g.aside.Finish(); err != nil {
		return err
	}
	tables := slices.DeleteFunc(g.tables, func(t *table) bool { return t == nil })
	if g.aside.All().Rows > 0 && g.spec.Keys > 0 {
		return g.resultsByPartition(p, next, tables)
	}
	tables, err := g.mergeAll(tables)
	if err != nil {
		return err
	}
	if len(tables) == 2 {
		return g.resultsOfTwo(p, next, tables[0], tables[1])
	}
	t := tables[0]
	if g.spec.Keys == 0 {
		if err := g.feedOneGroup(t); err != nil {
			return err
		}
	}
	if !g.spec.Mergeable() {
		// Such a state may do work in Result that it keeps.
		return pipe.Serial(func(emit pipe.Consumer) error { return g.emit(t, emit) })(p, next)
	}
	return g.env.Spread(p, t.index.Len(), next, t.result)
}

// feedOneGroup adds the rows that were put aside to a table without keys. Each aggregate passes over them on
// a thread of its own, unless they are few or on disk.
func (g *grouper) feedOneGroup(t *table) error {
	t.groupsOf(nil, 1, vector.AllRows(1))
	rows := g.aside.All()
	if rows.Rows <= g.env.BatchRows || g.aside.Spilled() {
		return rows.Each(g.feeder(t, new(int64)))
	}
	return g.env.Parallel(len(t.states), func(_, k int) error {
		spec := &Spec{Types: g.spec.Types, Aggregates: g.spec.Aggregates[k : k+1]}
		return rows.Each(g.feeder(&table{spec, keys.New(nil), t.states[k : k+1], g.env.Arena()}, new(int64)))
	})
}

func (g *grouper) emit(t *table, emit pipe.Consumer) error {
	return g.env.Emit(t.arena, 0, t.index.Len(), emit, t.result)
}

// feeder returns the consumer that adds rows to a table that cannot spill, and reserves what it holds.
func (g *grouper) feeder(t *table, reserved *int64) pipe.Consumer {
	return func(b vector.Batch) error {
		if err := t.add(b); err != nil {
			return err
		}
		size := t.size()
		if err := g.account.Reserve(size - *reserved); err != nil {
			return err
		}
		*reserved = size
		return nil
	}
}

// share is the groups of a worker's table, sorted by partition.
type share struct {
	table          *table
	groups, starts []int32
}

func (s share) of(part store.Part) []int32 { return s.groups[s.starts[part.From]:s.starts[part.To]] }

func partition(t *table, groups []int32, level int) share {
	a, partitions := &vector.Arena{}, make([]int32, 0, len(groups))
	for some := range slices.Chunk(groups, mergeBatch) {
		a.Reset()
		partitions = append(partitions, store.PartitionsOf(a, t.keysOf(a, some), len(some), level)...)
	}
	sorted, starts := keys.Buckets(nil, partitions, vector.AllRows(len(groups)), store.Partitions)
	for k, position := range sorted {
		sorted[k] = groups[position]
	}
	return share{t, sorted, starts}
}

func (g *grouper) resultsByPartition(p *pipe.Pipeline, next pipe.Next, tables []*table) error {
	shares := make([]share, len(tables))
	err := g.env.Parallel(len(tables), func(_, i int) error {
		shares[i] = partition(tables[i], vector.AllRows(tables[i].index.Len()), 0)
		return nil
	})
	if err != nil {
		return err
	}
	parts, empties := g.aside.Parts(), make([]*table, g.env.Threads)
	return p.Generate(len(parts), next, func(w *pipe.Worker, i int, emit pipe.Consumer) error {
		if empties[w.Index] == nil {
			empties[w.Index] = g.spec.newTable(g.env.Arena())
		}
		return g.aggregatePart(empties[w.Index], parts[i], shares, emit)
	})
}

// keptBytes is the most memory that a table keeps from one part to the next.
const keptBytes = 16 << 20

// aggregatePart works in an empty table, and leaves it empty.
func (g *grouper) aggregatePart(t *table, part store.Part, shares []share, emit pipe.Consumer) error {
	if part.Oversized() {
		return g.splitPart(t, part, shares, emit)
	}
	reserved := int64(0)
	defer func() {
		t.clear(min(keptBytes, store.Allowance(g.env)/2))
		g.account.Release(reserved)
	}()
	for _, s := range shares {
		if err := t.merge(s.table, s.of(part)); err != nil {
			return err
		}
	}
	if err := part.Each(g.feeder(t, &reserved)); err != nil {
		return err
	}
	return g.emit(t, emit)
}

func (g *grouper) splitPart(t *table, part store.Part, shares []share, emit pipe.Consumer) error {
	finer, err := part.Split()
	if err != nil {
		return err
	}
	defer finer.Close()
	finerShares := make([]share, len(shares))
	for i, s := range shares {
		finerShares[i] = partition(s.table, s.of(part), part.Level()+1)
	}
	for _, part := range finer.Parts() {
		if err := g.aggregatePart(t, part, finerShares, emit); err != nil {
			return err
		}
	}
	return nil
}
