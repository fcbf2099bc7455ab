package pipe

import "github.com/nestql/nestql/internal/vector"

// Constants is the values of a call's last arguments, which an operator need not keep with each row.
type Constants []*vector.Vector

// After returns the other arguments, of n rows, and then these.
func (c Constants) After(a *vector.Arena, args []*vector.Vector, n int) []*vector.Vector {
	all := append(a.Vectors(len(args) + len(c))[:0], args...)
	for _, value := range c {
		all = append(all, vector.Repeat(a, value, 0, n))
	}
	return all
}
