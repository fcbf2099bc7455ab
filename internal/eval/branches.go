package eval

import (
	"github.com/nestql/nestql/internal/types"
	"github.com/nestql/nestql/internal/vector"
)

// selectTrue returns the rows for which n is true. An AND narrows them term by term.
func selectTrue(n node, in *input, rows vector.Rows) (_ vector.Rows, err error) {
	if and, ok := n.(*logic); ok && !and.or {
		for _, term := range and.terms {
			if rows, err = selectTrue(term, in, rows); err != nil || len(rows) == 0 {
				break
			}
		}
		return rows, err
	}
	if or, ok := n.(*logic); ok && 4*len(rows) >= in.len {
		return or.selectAny(in, rows)
	}
	v, err := n.eval(in, rows)
	if err != nil {
		return nil, err
	}
	return vector.TrueRows(in.arena, v, rows), nil
}

// selectAny is selectTrue for an OR over many of a batch's rows. It need not tell NULL from false, so it works on bits.
func (l *logic) selectAny(in *input, rows vector.Rows) (vector.Rows, error) {
	a, open := in.arena, rows
	chosen := vector.NewBitmap(a, in.len, false)
	for k := 0; k < len(l.terms) && len(open) > 0; k++ {
		v, err := l.terms[k].eval(in, open)
		if err != nil {
			return nil, err
		}
		truth := vector.TrueBits(a, v.Flat(a))
		for w := range chosen {
			chosen[w] |= truth[w]
		}
		if k < len(l.terms)-1 {
			open = chosen.Reject(a, open)
		}
	}
	return chosen.Select(a, rows), nil
}

type logic struct {
	or    bool
	terms []node
}

func (l *logic) eval(in *input, rows vector.Rows) (*vector.Vector, error) {
	a, deciding := in.arena, uint8(0)
	if l.or {
		deciding = 1
	}
	out := vector.New(a, types.Boolean, in.len)
	result, open := vector.Values[uint8](out), append(vector.Uninit[int32](a, len(rows))[:0], rows...)
	for _, i := range rows {
		result[i] = deciding
	}
	var known vector.Bitmap // the rows in which no term was NULL
	for _, term := range l.terms {
		v, err := term.eval(in, open)
		if err != nil {
			return nil, err
		}
		known = known.And(a, v.Valid, in.len)
		if open = undecided(open, v.Flat(a), deciding); len(open) == 0 {
			break
		}
	}
	for _, i := range open {
		if result[i] = 1 - deciding; known != nil && !known.Get(int(i)) {
			out.SetNull(int(i))
		}
	}
	return out, nil
}

// undecided keeps, in place, the rows in which v is NULL or is not the deciding value.
func undecided(rows vector.Rows, v *vector.Vector, deciding uint8) vector.Rows {
	truth, n := vector.Values[uint8](v), 0
	for _, i := range rows {
		open := (truth[i] ^ deciding) & 1
		if v.Valid != nil {
			open |= uint8(v.Valid.Bit(i)) ^ 1
		}
		rows[n] = i
		n += int(open)
	}
	return rows[:n]
}

// merger builds one vector from the results of branches that each cover some rows.
type merger struct {
	in    *input
	t     *types.Type
	total int
	out   *vector.Vector
}

func (m *merger) add(v *vector.Vector, rows vector.Rows) {
	switch {
	case len(rows) == 0:
	case len(rows) == m.total:
		m.out = v.As(m.in.arena, m.t)
	default:
		if m.out == nil {
			m.out = vector.New(m.in.arena, m.t, m.in.len)
		}
		m.out.Set(m.in.arena, rows, v, rows)
	}
}

func (m *merger) branch(n node, rows vector.Rows) error {
	if len(rows) == 0 {
		return nil
	}
	v, err := n.eval(m.in, rows)
	if err == nil {
		m.add(v, rows)
	}
	return err
}

func (m *merger) result() *vector.Vector {
	if m.out == nil {
		return vector.Nulls(m.in.arena, m.t, m.in.len)
	}
	return m.out
}

type caseWhen struct {
	t            *types.Type
	whens, thens []node
	otherwise    node
}

func (c *caseWhen) eval(in *input, rows vector.Rows) (*vector.Vector, error) {
	m := merger{in: in, t: c.t, total: len(rows)}
	for k := 0; k < len(c.whens) && len(rows) > 0; k++ {
		taken, err := selectTrue(c.whens[k], in, rows)
		if err == nil {
			err = m.branch(c.thens[k], taken)
		}
		if err != nil {
			return nil, err
		}
		rows = vector.Without(in.arena, rows, taken)
	}
	err := m.branch(c.otherwise, rows)
	return m.result(), err
}

type coalesce struct {
	t    *types.Type
	args []node
}

func (c *coalesce) eval(in *input, rows vector.Rows) (*vector.Vector, error) {
	m := merger{in: in, t: c.t, total: len(rows)}
	last := len(c.args) - 1
	for k := 0; k < last && len(rows) > 0; k++ {
		v, err := c.args[k].eval(in, rows)
		if err != nil {
			return nil, err
		}
		missing := v.Valid.Reject(in.arena, rows)
		if k == 0 && len(missing) > 0 && !c.t.VariesInSize() {
			// Copying fixed-width values in bulk is cheaper than picking out those that are there.
			m.out = vector.New(in.arena, c.t, in.len)
			copy(m.out.Data, v.Flat(in.arena).Data)
		} else {
			m.add(v, v.Valid.Select(in.arena, rows))
		}
		rows = missing
	}
	err := m.branch(c.args[last], rows)
	return m.result(), err
}
