package fanout

import (
	"fmt"
	"slices"
	"testing"
)

func TestMapFailsAsALoopWould(t *testing.T) {
	items := make([]int, 200)
	for i := range items {
		items[i] = i
	}
	for _, width := range []int{1, Width} {
		for _, firstBad := range []int{0, 77, len(items)} {
			got, err := Map(items, width, func(i int) (int, error) {
				if i >= firstBad {
					return 0, fmt.Errorf("item %d", i)
				}
				return i, nil
			})
			if !slices.Equal(got, items[:firstBad]) || (err == nil) != (firstBad == len(items)) || err != nil && err.Error() != fmt.Sprint("item ", firstBad) {
				t.Errorf("with item %d the first bad one: %d results and %v", firstBad, len(got), err)
			}
		}
	}
}
