package pipe

import "github.com/nestql/nestql/internal/vector"

// Constants is the values of a call's last arguments, which an operator need not keep with each row.
type Constants []*vector.Vector

// After returns a call's arguments: some columns of b, and then these.
func (c Constants) After(a *vector.Arena, b vector.Batch, columns []int) []*vector.Vector {
	args := a.Vectors(len(columns) + len(c))[:0]
	for _, column := range columns {
		args = append(args, b.Cols[column])
	}
	for _, value := range c {
		args = append(args, vector.Repeat(a, value, 0, b.Len))
	}
	return args
}
