package aggregates

import (
	"bytes"
	"math"
	"math/bits"
	"slices"

	"github.com/nestql/nestql/internal/expr"
	"github.com/nestql/nestql/internal/fn"
	"github.com/nestql/nestql/internal/sparkhash"
	"github.com/nestql/nestql/internal/sqlerr"
	"github.com/nestql/nestql/internal/types"
	"github.com/nestql/nestql/internal/vector"
)

const failedFunctionCall sqlerr.Class = "FAILED_FUNCTION_CALL"

// The range of the bits of a hash that choose a register.
const (
	leastIndexBits = 4
	mostIndexBits  = 26
)

var _ = Family.Add(fn.Function{
	Name: "approx_count_distinct", Kind: fn.Aggregate,
	Doc:       "Estimates how many different values there are that are not NULL, by HyperLogLog, with a relative standard deviation of at most relativeSD.",
	Examples:  []fn.Example{{SQL: "SELECT approx_count_distinct(x) FROM VALUES (7), (7), (8), (NULL) t(x)", Want: "2"}},
	Overloads: []fn.Overload{{Signature: "(expr ANY, relativeSD CONST DOUBLE = 0.05) BIGINT", Bind: bindApproxCountDistinct}},
	Spell:     spellFirstArgument,
})

func bindApproxCountDistinct(b *fn.Binding) (expr.Expr, error) {
	indexBits := math.NaN()
	if deviation := b.Constant(1); !deviation.IsNull(0) {
		indexBits = math.Ceil(2 * math.Log(1.106/vector.At[float64](deviation, 0)) / math.Ln2)
	}
	if !(indexBits >= leastIndexBits && indexBits <= mostIndexBits) {
		return nil, failedFunctionCall.New("The relativeSD of `%s` must be from 0.00014 to 0.39.", b.Name)
	}
	b.Distinct = false
	return b.Aggregate(expr.AggregateImpl{New: func() expr.Accumulator { return &hyperLogLog{indexBits: int(indexBits)} }, NeverNull: true}), nil
}

// hyperLogLog has 2^indexBits registers for each group. A register holds the highest position of the first
// set bit among the hashes that chose it.
type hyperLogLog struct {
	states[sketch]
	registers states[uint8] // of the groups that have outgrown their lists
	indexBits int
}

// sketch lists the few registers that most groups set, each as its index over its value.
type sketch struct {
	listed [15]uint32
	whole  int32 // the place of all its registers, plus 1; or 0
}

const valueBits, valueMask = 6, 1<<6 - 1

func (h *hyperLogLog) Size() int64 { return h.states.Size() + h.registers.Size() }

func (h *hyperLogLog) registersOf(s *sketch) []uint8 {
	return h.registers.of[int(s.whole-1)<<h.indexBits:][:1<<h.indexBits]
}

// raise sets a register to at least a value, which is not 0.
func (h *hyperLogLog) raise(s *sketch, entry uint32) {
	if s.whole == 0 {
		for k, other := range s.listed[:min(len(s.listed), 1<<h.indexBits/2)] {
			if other == 0 || (other^entry)>>valueBits == 0 {
				s.listed[k] = max(other, entry)
				return
			}
		}
		h.makeWhole(s)
	}
	register := &h.registersOf(s)[entry>>valueBits]
	*register = max(*register, uint8(entry&valueMask))
}

func (h *hyperLogLog) makeWhole(s *sketch) {
	s.whole = int32(len(h.registers.of)>>h.indexBits) + 1
	h.registers.Grow(int(s.whole) << h.indexBits)
	for _, entry := range s.entries() {
		h.registersOf(s)[entry>>valueBits] = uint8(entry & valueMask)
	}
}

func (s *sketch) entries() []uint32 {
	if end := slices.Index(s.listed[:], 0); end >= 0 {
		return s.listed[:end]
	}
	return s.listed[:]
}

func (h *hyperLogLog) Add(a *vector.Arena, groups []int32, rows vector.Rows, args []*vector.Vector) error {
	hashOf := sparkHash
	if args[0].Type.HoldsCollated() {
		hashOf = vector.Hash // which agrees with the collation
	}
	for _, i := range args[0].Valid.Select(a, rows) {
		hash := hashOf(args[0], int(i))
		value := bits.LeadingZeros64(hash<<h.indexBits|1<<(h.indexBits-1)) + 1
		h.raise(&h.of[groups[i]], uint32(hash>>(64-h.indexBits))<<valueBits|uint32(value))
	}
	return nil
}

func sparkHash(v *vector.Vector, i int) uint64 { return sparkhash.XXHash64(v, i, sparkhash.Seed) }

func (h *hyperLogLog) Merge(_ *vector.Arena, into []int32, other expr.Merger, from []int32) error {
	source := other.(*hyperLogLog)
	for k, group := range from {
		s, theirs := &h.of[into[k]], &source.of[group]
		if theirs.whole == 0 {
			for _, entry := range theirs.entries() {
				h.raise(s, entry)
			}
			continue
		}
		if s.whole == 0 {
			h.makeWhole(s)
		}
		registers := h.registersOf(s)
		for i, register := range source.registersOf(theirs) {
			registers[i] = max(registers[i], register)
		}
	}
	return nil
}

func (h *hyperLogLog) Result(a *vector.Arena, first, n int) (*vector.Vector, error) {
	counts := vector.Uninit[int64](a, n)
	for k := range counts {
		if s, m := &h.of[first+k], 1<<h.indexBits; s.whole == 0 {
			counts[k] = int64(math.Round(countByEmpty(float64(m), float64(m-len(s.entries())))))
		} else {
			counts[k] = int64(math.Round(estimateDistinct(h.registersOf(s))))
		}
	}
	return vector.Of(a, types.BigInt, counts...), nil
}

// countByEmpty is the estimate for a low load, as when at least half of m registers are empty.
func countByEmpty(m, empty float64) float64 { return m * math.Log(m/empty) }

func estimateDistinct(registers []uint8) float64 {
	m, inverses, empty := float64(len(registers)), 0.0, float64(bytes.Count(registers, []byte{0}))
	if 2*empty >= m {
		return countByEmpty(m, empty)
	}
	for _, register := range registers {
		inverses += 1 / float64(uint64(1)<<register)
	}
	alpha := 0.7213 / (1 + 1.079/m)
	if m <= 64 {
		alpha = [...]float64{0.673, 0.697, 0.709}[len(registers)/32]
	}
	switch raw := alpha * m * m / inverses; {
	case empty > 0 && raw <= 2.5*m:
		return countByEmpty(m, empty)
	case raw < 5*m && m < 1<<19:
		load := raw / m
		for range 4 {
			load -= expectedRaw(load) - raw/m
		}
		return load * m
	default:
		return raw
	}
}

// expectedRaw returns the raw estimate that a load of values leads to, both counted per register. It is
// too high for small loads. Spark corrects that by a table of measurements; we invert this function.
func expectedRaw(load float64) float64 {
	var mean, below float64
	for register := range 40 {
		weight := math.Ldexp(1, -register)
		atMost := math.Exp(-load * weight)
		mean, below = mean+(atMost-below)*weight, atMost
	}
	return 1 / (2 * math.Ln2 * mean)
}
