package group

import (
	"slices"

	"github.com/nestql/nestql/internal/types"
)

// rowsToPutAside returns how many more of a worker's rows had better skip its table, which has been given
// some already. Where numbers hardly repeat, a table is many times the size of its rows and misses the cache
// at each, so partitions are the cheaper way, unless a long input would go on to fill the groups that it has.
func (s *Spec) rowsToPutAside(t *table, size int64, given, seen int) int {
	const leastSize, leastBloat, mostRowsPerGroup = 8 << 20, 4, 6
	if size < leastSize || s.Progress == nil || slices.ContainsFunc(s.Types, (*types.Type).VariesInSize) {
		return 0
	}
	width, groups := 0, t.index.Len()
	for _, column := range s.Types {
		width += column.Width()
	}
	most := mostRowsPerGroup * groups
	if 2*groups < given || size < int64(leastBloat*given*width) || float64(seen) > s.Progress()*float64(most) {
		return 0
	}
	return most - seen // if more come, the progress has misled, and the table takes them
}
