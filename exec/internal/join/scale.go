package join

import (
	"sort"

	"github.com/nestql/nestql/exec/internal/order"
	"github.com/nestql/nestql/internal/vector"
)

// scale gives values words that sort alike, or tie. For a type without order.RoughWords, such as text, a value's word is
// how many of the build side's are less.
type scale struct {
	values *vector.Vector // nil for order.RoughWords
	sorted []int32
}

// newScale also returns the words of the build side's values, which are flat.
func newScale(values *vector.Vector) (scale, []int64) {
	if order.HasRoughWords(values.Type) {
		return scale{}, order.RoughWords(nil, values)
	}
	p, _ := order.Permute(nil, vector.NewBatch(values.Len, values), []order.Key{{NullsFirst: true}}, order.OneThread) // OneThread cannot fail
	words, runs := make([]int64, values.Len), p.Runs(nil, 1)
	for k, start := range runs[:len(runs)-1] {
		for _, row := range p.Rows[start:runs[k+1]] {
			words[row] = int64(start)
		}
	}
	return scale{values, p.Rows}, words
}

func (s scale) words(a *vector.Arena, v *vector.Vector, rows vector.Rows) []int64 {
	if s.values == nil {
		return order.RoughWords(a, v.Flat(a))
	}
	words := vector.Uninit[int64](a, v.Len)
	for _, i := range rows {
		words[i] = int64(sort.Search(len(s.sorted), func(k int) bool { return vector.Compare(s.values, int(s.sorted[k]), v, int(i)) >= 0 }))
	}
	return words
}
