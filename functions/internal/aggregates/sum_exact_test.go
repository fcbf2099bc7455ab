package aggregates

import (
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/nestql/nestql/internal/decimal"
	"github.com/nestql/nestql/internal/types"
	"github.com/nestql/nestql/internal/vector"
)

func bigOf(x decimal.Int128) *big.Int {
	high := big.NewInt(x.Hi)
	return high.Add(high.Lsh(high, 64), new(big.Int).SetUint64(x.Lo))
}

func TestExactSumAgreesWithBigIntegers(t *testing.T) {
	a, long := &vector.Arena{}, types.Decimal(38, 0)
	for seed := range uint64(2000) {
		a.Reset()
		r, input := rand.New(rand.NewPCG(seed, 0)), []*types.Type{types.Decimal(18, 0), long}[seed%2]
		n, groupCount := r.IntN(30), 1+r.IntN(4)
		v, groups, want := vector.New(a, input, n), make([]int32, n), make([]*big.Int, groupCount)
		set := setterOf(v)
		for i := range n {
			x := decimal.From64(int64(r.Uint64()) >> []int{0, 1, 2, 3, 62}[r.IntN(5)]) // near the edges of the narrow part
			if input == long && r.IntN(8) == 0 {
				x.Hi = r.Int64N(5) - 2
			}
			if groups[i] = r.Int32N(int32(groupCount)); r.IntN(4) == 0 {
				v.SetNull(i)
				continue
			}
			if set(i, x); want[groups[i]] == nil {
				want[groups[i]] = new(big.Int)
			}
			want[groups[i]].Add(want[groups[i]], bigOf(x))
		}
		var sums [2]exactSum
		for k := range sums {
			sums[k].summing = summing{input: input, result: long, ansi: true}
			sums[k].Grow(groupCount)
		}
		for rows := vector.AllRows(n); len(rows) > 0; {
			some := rows[:1+r.IntN(len(rows))]
			if err := sums[r.IntN(2)].Add(a, groups, some, []*vector.Vector{v}); err != nil {
				t.Fatal(err)
			}
			rows = rows[len(some):]
		}
		if err := sums[0].Merge(a, vector.AllRows(groupCount), &sums[1], vector.AllRows(groupCount)); err != nil {
			t.Fatal(err)
		}
		got, err := sums[0].Result(a, 0, groupCount)
		if err != nil {
			t.Fatal(err)
		}
		for group, sum := range want {
			if x := bigOf(vector.Values[decimal.Int128](got)[group]); got.IsNull(group) != (sum == nil) || sum != nil && x.Cmp(sum) != 0 {
				t.Fatalf("seed %d: group %d sums to %v, want %v", seed, group, x, sum)
			}
		}
	}
}
