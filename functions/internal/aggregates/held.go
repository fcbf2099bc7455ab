package aggregates

import (
	"github.com/nestql/nestql/internal/types"
	"github.com/nestql/nestql/internal/vector"
)

// held keeps one value of any type for each group, which starts as NULL. It gives an accumulator Grow,
// Size and Result.
type held struct {
	values *vector.Vector
	// Replacing a text or an array leaves the old one behind, so values is copied before it has doubled.
	size, payloadAfterCopy int64
	slots                  []int32 // for choose: zero but during a call
	room                   []int32 // for texts: the bytes at each one's place, which a later one may overwrite
}

func newHeld(t *types.Type) held { return held{values: vector.Nulls(nil, t, 0)} }

func (h *held) Grow(n int) {
	for i := h.values.Extend(n - h.values.Len); i < n; i++ {
		h.values.SetNull(i)
	}
	h.slots, h.size = append(h.slots, make([]int32, n-len(h.slots))...), h.values.Size()
	if h.values.Type.IsBytes() {
		h.room = append(h.room, make([]int32, n-len(h.room))...)
	}
}

func (h *held) Size() int64 { return h.size + int64(cap(h.slots)+cap(h.room))*4 }

func (h *held) Result(a *vector.Arena, first, n int) (*vector.Vector, error) {
	return h.values.Slice(a, first, n), nil
}

// set gives the group groups[k] a copy of row rows[k] of v, which may be h.values.
func (h *held) set(a *vector.Arena, groups []int32, v *vector.Vector, rows []int32) {
	if len(groups) == 0 {
		return
	}
	if v == h.values {
		v, rows = v.Copy(a, a, rows), vector.AllRows(len(rows))
	}
	if h.room != nil && v != nil {
		groups, rows = h.overwrite(a, groups, v.Flat(a), rows)
	}
	h.values.Set(a, groups, v, rows)
	h.measureRoom(groups)
	if h.values.Type.VariesInSize() && h.values.Payload() > h.payloadAfterCopy/4*7+1<<20 {
		h.values = h.values.Clone()
		h.payloadAfterCopy = h.values.Payload()
		h.measureRoom(vector.AllRows(len(h.room)))
	}
	h.size = h.values.Size()
}

// overwrite puts each text in its group's old place if it fits there, and returns the others.
func (h *held) overwrite(a *vector.Arena, groups []int32, v *vector.Vector, rows []int32) (_, _ []int32) {
	otherGroups, otherRows := vector.Uninit[int32](a, len(rows))[:0], vector.Uninit[int32](a, len(rows))[:0]
	spans, from, starts := h.values.Spans(), v.Spans(), vector.Uninit[int32](a, len(rows))
	vector.Prefetch(h.room, groups, vector.AllRows(len(groups)))
	for k, group := range groups {
		starts[k] = spans[group].Start
	}
	vector.Prefetch(h.values.Bytes, starts, vector.AllRows(len(rows)))
	for k, group := range groups {
		if text, room := from[rows[k]], h.room[group]; room > 0 && text.Len <= room && !v.IsNull(int(rows[k])) {
			spans[group].Len = int32(copy(h.values.Bytes[starts[k]:], v.Bytes[text.Start:text.End()]))
		} else {
			otherGroups, otherRows = append(otherGroups, group), append(otherRows, rows[k])
		}
	}
	return otherGroups, otherRows
}

// measureRoom follows a move of some groups' texts. NULL has no room, so it is never overwritten.
func (h *held) measureRoom(groups []int32) {
	if h.room == nil {
		return
	}
	spans := h.values.Spans()
	for _, group := range groups {
		if h.room[group] = spans[group].Len; h.values.IsNull(int(group)) {
			h.room[group] = 0
		}
	}
}

// choice is the row of some input that each of some groups is about to take.
type choice struct {
	*held
	groups, rows []int32
}

// choose starts a choice among at most n rows, so that a group copies one value of a batch, not many.
func (h *held) choose(a *vector.Arena, n int) choice {
	return choice{h, vector.Uninit[int32](a, n)[:0], vector.Uninit[int32](a, n)[:0]}
}

// chosen returns the row that a group has chosen so far, or -1.
func (c *choice) chosen(group int32) int32 {
	if slot := c.slots[group]; slot != 0 {
		return c.rows[slot-1]
	}
	return -1
}

func (c *choice) take(group, row int32) {
	if slot := c.slots[group]; slot != 0 {
		c.rows[slot-1] = row
		return
	}
	c.groups, c.rows = append(c.groups, group), append(c.rows, row)
	c.slots[group] = int32(len(c.rows))
}

// offer has a group take a row of v that compares with what it has as sign says, or that ties and winsTies.
func (c *choice) offer(group int32, v *vector.Vector, row int32, sign int, winsTies bool) {
	if v.IsNull(int(row)) {
		return
	}
	best, at := v, c.chosen(group)
	if at < 0 {
		best, at = c.values, group
	}
	if best.IsNull(int(at)) {
		c.take(group, row)
	} else if order := vector.Compare(v, int(row), best, int(at)); order == sign || order == 0 && winsTies {
		c.take(group, row)
	}
}

// offerGroups is offer for a Merge, of the groups of another state or of its own.
func (c *choice) offerGroups(into []int32, other *held, from []int32, sign int, laterWins bool) {
	own := other == c.held // and then from has the earlier rows
	for k, row := range from {
		if own && c.chosen(row) >= 0 {
			row = c.chosen(row)
		}
		c.offer(into[k], other.values, row, sign, laterWins != own)
	}
}

// commit copies the chosen rows of v.
func (c *choice) commit(a *vector.Arena, v *vector.Vector) {
	for _, group := range c.groups {
		c.slots[group] = 0
	}
	c.set(a, c.groups, v, c.rows)
}
