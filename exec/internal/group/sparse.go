package group

import (
	"github.com/nestql/nestql/exec/internal/store"
	"github.com/nestql/nestql/internal/vector"
)

// rowsToPutAside returns how many more of a worker's rows had better skip its table, which has been given
// some already, b last. Where narrow keys hardly repeat, a table is many times the size of its rows and misses the
// cache at each, so partitions are the cheaper way, unless a long input would go on to fill the groups that it has.
func (s *Spec) rowsToPutAside(t *table, b vector.Batch, size int64, given, seen int) int {
	const leastSize, leastBloat, mostRowsPerGroup = 8 << 20, 4, 6
	// Rows that are put aside are aggregated last, so under places no later row may go to the table.
	if size < leastSize || s.Progress == nil || s.placed {
		return 0
	}
	width, fixed := store.RowWidth(b)
	groups := t.index.Len()
	most := mostRowsPerGroup * groups
	if !fixed || 2*groups < given || size < int64(leastBloat*given*width) || float64(seen) > s.Progress()*float64(most) {
		return 0
	}
	return most - seen // if more come, the progress has misled, and the table takes them
}
