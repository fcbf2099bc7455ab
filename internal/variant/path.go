package variant

import (
	"slices"
	"strconv"
	"strings"

	"github.com/nestql/nestql/internal/types"
)

// Path leads to a part of a variant.
type Path []step

type step struct {
	key   string
	index int // -1 for a key
}

// Parse reads $ and then any of .key, ['key'], ["key"] and [index]. It reuses p's memory, and borrows text.
func (p Path) Parse(text string) (_ Path, ok bool) {
	p = p[:0]
	text, ok = strings.CutPrefix(text, "$")
	for ok && text != "" {
		var s step
		s, text, ok = cutStep(text)
		p = append(p, s)
	}
	return p, ok
}

func cutStep(text string) (s step, rest string, ok bool) {
	switch {
	case text[0] == '.':
		end := strings.IndexAny(text[1:], ".[") + 1
		if end == 0 {
			end = len(text)
		}
		return step{text[1:end], -1}, text[end:], end > 1
	case strings.HasPrefix(text, `['`), strings.HasPrefix(text, `["`):
		key, rest, _ := strings.Cut(text[2:], text[1:2])
		rest, ok = strings.CutPrefix(rest, "]")
		return step{key, -1}, rest, ok
	}
	digits, rest, ok := strings.Cut(text[1:], "]")
	index, err := strconv.ParseUint(digits, 10, 31)
	return step{index: int(index)}, rest, ok && err == nil && text[0] == '['
}

// LastKey returns the last key in p, if it has one.
func (p Path) LastKey() (string, bool) {
	for _, s := range slices.Backward(p) {
		if s.index < 0 {
			return s.key, true
		}
	}
	return "", false
}

// Demand returns what is needed of a variant, given what is needed of the part that p leads to.
func (p Path) Demand(part *types.Demand) *types.Demand {
	if !part.IsPartOfVariant() {
		part = types.Whole
	}
	for _, s := range slices.Backward(p) {
		if s.index >= 0 {
			part = types.DemandEach(part)
		} else {
			part = types.DemandMember(s.key, part)
		}
	}
	return part
}

// Find returns the part of v that p leads to, or the zero Value.
func (p Path) Find(v Value) Value {
	for _, s := range p {
		if s.index < 0 {
			v = v.Field(s.key)
		} else if m := v.Members(); v.Kind() == types.KindArray && s.index < m.Len {
			v = m.At(s.index)
		} else {
			v = Value{}
		}
		if !v.Exists() {
			break
		}
	}
	return v
}
