package aggregates

import (
	"math"

	"github.com/nestql/nestql/internal/expr"
	"github.com/nestql/nestql/internal/fn"
	"github.com/nestql/nestql/internal/vector"
)

var _ = Family.Add(fn.Function{
	Name: "percentile_approx", Aliases: []string{"approx_percentile"}, Kind: fn.Aggregate,
	Doc: "Returns a value whose rank is within 1/accuracy of a fraction from 0 to 1, or one for each of an array of fractions. " +
		"Unlike percentile, it does not keep all the values.",
	Examples: []fn.Example{{SQL: "SELECT percentile_approx(x, array(0.5, 0.9)) FROM VALUES (1), (2), (4), (9) t(x)", Want: "[2,9]"}},
	Overloads: []fn.Overload{{
		Signature: "(expr " + measurable + ", percentage CONST DOUBLE|ARRAY, accuracy CONST INTEGRAL = 10000) the type of expr",
		Bind: func(b *fn.Binding) (expr.Expr, error) {
			f, err := bindFractions(b, 1, b.Type(0))
			if err != nil {
				return nil, err
			}
			accuracy, err := boundedConstant(b, 2, "accuracy", 1)
			return b.Aggregate(expr.AggregateImpl{New: func() expr.Accumulator {
				return &quantileSketch{fractions: f, tolerance: 1 / float64(accuracy)}
			}}), err
		},
	}},
})

// The sizes at which Spark sorts waiting values into a summary, and thins the summary. The answers
// depend on them.
const (
	mostWaiting = 50_000
	thinningAt  = 10_000
)

// quantileSketch is Greenwald and Khanna's summary of each group.
type quantileSketch struct {
	fractions
	tolerance float64
	waiting   lists[int64] // as orderedBits
	summaries lists[sample]
}

// sample is a value that stands for gap values up to it, and whose rank is uncertain by slack.
type sample struct{ bits, gap, slack int64 }

func (q *quantileSketch) Grow(n int) {
	q.waiting.Grow(n)
	q.summaries.Grow(n)
}

func (q *quantileSketch) Size() int64 { return q.waiting.Size() + q.summaries.Size() }

func (q *quantileSketch) Add(a *vector.Arena, groups []int32, rows vector.Rows, args []*vector.Vector) error {
	values, rows := doubles(a, args[0], rows)
	for _, i := range rows {
		group := groups[i]
		waiting := append(q.waiting.of[group], orderedBits(values[i]))
		if len(waiting) >= mostWaiting {
			summary, count := q.summarize(a, group, waiting)
			if len(summary) >= thinningAt {
				summary = q.thin(summary, count)
			}
			q.summaries.set(group, append(q.summaries.of[group][:0], summary...))
			waiting = waiting[:0]
		}
		q.waiting.set(group, waiting)
	}
	return nil
}

// summarize returns a copy of a group's summary with more values in it, and how many it then stands for.
func (q *quantileSketch) summarize(a *vector.Arena, group int32, values []int64) (merged []sample, count int64) {
	sortBits(a, values)
	old := q.summaries.of[group]
	for _, s := range old {
		count += s.gap
	}
	merged = vector.Uninit[sample](a, len(old)+len(values))[:0]
	for k, bits := range values {
		for len(old) > 0 && old[0].bits <= bits {
			merged, old = append(merged, old[0]), old[1:]
		}
		count++
		s := sample{bits: bits, gap: 1}
		if isExtreme := len(merged) == 0 || len(old) == 0 && k == len(values)-1; !isExtreme {
			s.slack = int64(2 * q.tolerance * float64(count))
		}
		merged = append(merged, s)
	}
	return append(merged, old...), count
}

// thin folds samples into those after them, in place, as far as the tolerance allows. The least stays.
func (q *quantileSketch) thin(summary []sample, count int64) []sample {
	if len(summary) < 3 {
		return summary
	}
	kept := len(summary) - 1
	for i := kept - 1; i >= 1; i-- {
		if next := &summary[kept]; float64(summary[i].gap+next.gap+next.slack) < 2*q.tolerance*float64(count) {
			next.gap += summary[i].gap
		} else {
			kept--
			summary[kept] = summary[i]
		}
	}
	summary[kept-1] = summary[0]
	return summary[kept-1:]
}

func (q *quantileSketch) Result(a *vector.Arena, first, n int) (*vector.Vector, error) {
	var scratch vector.Arena
	return q.results(a, n, func(k int, out []float64) bool {
		scratch.Reset()
		summary, count := q.summarize(&scratch, int32(first+k), q.waiting.of[first+k])
		if count == 0 {
			return false
		}
		summary = q.thin(summary, count)
		var widest int64
		for _, s := range summary {
			widest = max(widest, s.gap+s.slack)
		}
		for j, fraction := range q.at {
			out[j] = fromOrderedBits(q.search(summary, fraction, count, widest/2).bits)
		}
		return true
	}), nil
}

// search returns the first sample whose rank is surely within margin of a fraction of count.
func (q *quantileSketch) search(summary []sample, fraction float64, count, margin int64) sample {
	if fraction <= q.tolerance {
		return summary[0]
	}
	rank, least := int64(math.Ceil(fraction*float64(count))), int64(0)
	for _, s := range summary {
		if least += s.gap; fraction < 1-q.tolerance && least+s.slack-margin <= rank && rank <= least+margin {
			return s
		}
	}
	return summary[len(summary)-1]
}
