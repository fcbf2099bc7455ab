//go:build !purego

package keys

import (
	"golang.org/x/sys/cpu"

	"github.com/nestql/nestql/internal/vector"
)

// accelerated is whether the routine in assembly is in use.
var accelerated = cpu.X86.HasAVX2 && cpu.X86.HasBMI1 && cpu.X86.HasBMI2

// lineSearch is the arguments of searchLineAVX2.
type lineSearch struct {
	slots        *shortSlot
	shift        uint
	skip, mask   int // a row's line starts at slot (home+skip)&mask
	text         *byte
	lastWindow   int
	spans        *vector.Span
	ids          *int32
	limit        int // of spans and ids
	rows, others *int32
	n            int
}

// searchLine sets the numbers of the texts that lie so many lines past their first place. It returns the other
// rows, in the memory of others, which may be that of rows.
func (t *shortTable) searchLine(line int, v *vector.Vector, rows, ids, others []int32) []int32 {
	if !accelerated || len(rows) == 0 || len(v.Bytes) < len(window{}) {
		return rows
	}
	spans := v.Spans()
	return others[:searchLineAVX2(&lineSearch{
		slots: &t.slots[0], shift: t.shift, skip: line * slotsPerLine, mask: len(t.slots) - slotsPerLine,
		text: &v.Bytes[0], lastWindow: len(v.Bytes) - len(window{}), spans: &spans[0], ids: &ids[0], limit: min(len(spans), len(ids)),
		rows: &rows[0], others: &others[:len(rows)][0], n: len(rows),
	})]
}

// searchLineAVX2 returns -1 if a row is out of range.
//
//go:noescape
func searchLineAVX2(s *lineSearch) (others int)
