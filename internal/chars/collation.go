package chars

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/nestql/nestql/internal/types"
)

// Search finds one string in another under a collation. Under UTF8_LCASE a match is of whole characters,
// and may differ in length from what was asked for.
type Search types.Collation

// Exact reports whether only the same bytes match.
func (c Search) Exact() bool { return types.Collation(c) == types.UTF8Binary }

// Prefix returns the length of the start of s that equals sub, or -1.
func (c Search) Prefix(s, sub string) int {
	if c.Exact() {
		if strings.HasPrefix(s, sub) {
			return len(sub)
		}
		return -1
	}
	have, want := lowered{rest: s}, lowered{rest: sub}
	for !want.done() {
		if have.done() || have.next() != want.next() {
			return -1
		}
	}
	if have.dot {
		return -1
	}
	return len(s) - len(have.rest)
}

// Equal reports whether a and b are the same string.
func (c Search) Equal(a, b string) bool { return c.Prefix(a, b) == len(a) }

// Suffix returns the length of the end of s that equals sub, or -1.
func (c Search) Suffix(s, sub string) int {
	if c.Exact() {
		return c.Prefix(s[max(0, len(s)-len(sub)):], sub)
	}
	for size := range min(len(s), utf8.UTFMax*len(sub)) + 1 {
		if end := s[len(s)-size:]; (size == 0 || utf8.RuneStart(end[0])) && c.Equal(end, sub) {
			return size
		}
	}
	return -1
}

// Index returns the bounds of the first sub in s that starts at or after from. Without one, start is -1.
func (c Search) Index(s, sub string, from int) (start, end int) {
	if c.Exact() {
		if skip := strings.Index(s[from:], sub); skip >= 0 {
			return from + skip, from + skip + len(sub)
		}
		return -1, -1
	}
	for start = from; start <= len(s); start++ {
		if size := c.prefixAt(s, sub, start); size >= 0 {
			return start, start + size
		}
	}
	return -1, -1
}

// LastIndex is Index for the last sub that starts before limit.
func (c Search) LastIndex(s, sub string, limit int) (start, end int) {
	if c.Exact() && sub != "" && limit > 0 {
		if start = strings.LastIndex(s[:min(len(s), limit-1+len(sub))], sub); start < 0 {
			return -1, -1
		}
		return start, start + len(sub)
	}
	for start = limit - 1; start >= 0; start-- {
		if size := c.prefixAt(s, sub, start); size >= 0 {
			return start, start + size
		}
	}
	return -1, -1
}

func (c Search) prefixAt(s, sub string, at int) int {
	if !c.Exact() && at < len(s) && !utf8.RuneStart(s[at]) {
		return -1
	}
	return c.Prefix(s[at:], sub)
}

// lowered reads the code points that UTF8_LCASE compares.
type lowered struct {
	rest string
	dot  bool // the second half of İ, which is lowered to i and a combining dot, comes next
}

func (l *lowered) done() bool { return l.rest == "" && !l.dot }

func (l *lowered) next() rune {
	if l.dot {
		l.dot = false
		return '\u0307'
	}
	r, size := utf8.DecodeRuneInString(l.rest)
	l.rest, l.dot = l.rest[size:], r == 'İ'
	if r == 'ς' {
		return 'σ'
	}
	return unicode.ToLower(r)
}
