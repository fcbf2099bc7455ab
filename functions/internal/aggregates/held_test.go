package aggregates

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/nestql/nestql/internal/types"
	"github.com/nestql/nestql/internal/vector"
)

func TestHeldTextsAreTheLastThatWereSet(t *testing.T) {
	const groups, batch, longest = 3000, 500, 600
	r, a, h := rand.New(rand.NewPCG(1, 0)), &vector.Arena{}, newHeld(types.String)
	want, copies := map[int32]string{}, 0
	for round := range 150 {
		a.Reset()
		h.Grow(min(batch+50*round, groups))
		to, v := make([]int32, batch), vector.New(a, types.String, batch)
		for i, group := range r.Perm(h.values.Len)[:batch] {
			if to[i] = int32(group); r.IntN(4) == 0 {
				v.SetNull(i)
				delete(want, to[i])
				continue
			}
			want[to[i]] = strings.Repeat(string(rune('a'+r.IntN(26))), max(0, r.IntN(longest)-50))
			v.SetStr(i, want[to[i]])
		}
		before := h.values
		if h.set(a, to, v, vector.AllRows(batch)); h.values != before {
			copies++
		}
		for group := range h.values.Len {
			if text, valid := want[int32(group)]; h.values.IsNull(group) == valid || valid && h.values.Str(group) != text {
				t.Fatalf("round %d: group %d holds %q, want %q", round, group, h.values.Str(group), text)
			}
		}
	}
	if copies == 0 || copies > 10 || h.values.Payload() > 2*groups*longest {
		t.Errorf("%d copies left %d bytes", copies, h.values.Payload())
	}
}
