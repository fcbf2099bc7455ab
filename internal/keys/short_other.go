//go:build !amd64 || purego

package keys

import "github.com/nestql/nestql/internal/vector"

// accelerated is whether the routine in assembly is in use. Here there is none.
var accelerated = false

// searchLine leaves every row to the full search.
func (*shortTable) searchLine(_ int, _ *vector.Vector, rows, _, _ []int32) []int32 { return rows }
