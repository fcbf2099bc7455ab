package numtext

import (
	"errors"
	"math"
	"strconv"
	"strings"
)

// Trim removes spaces and the control characters below them from both ends, as Java's String.trim does.
func Trim(s string) string {
	for s != "" && s[0] <= ' ' {
		s = s[1:]
	}
	for s != "" && s[len(s)-1] <= ' ' {
		s = s[:len(s)-1]
	}
	return s
}

// TrimAll is Trim that also removes DEL, as Spark does before it reads an integer or a boolean.
func TrimAll(s string) string {
	for s != "" && (s[0] <= ' ' || s[0] == 0x7f) {
		s = s[1:]
	}
	for s != "" && (s[len(s)-1] <= ' ' || s[len(s)-1] == 0x7f) {
		s = s[:len(s)-1]
	}
	return s
}

// CutSign returns s without a leading + or -.
func CutSign(s string) (rest string, negative bool) {
	if s != "" && (s[0] == '-' || s[0] == '+') {
		return s[1:], s[0] == '-'
	}
	return s, false
}

// ParseInt reads a whole number as a cast to BIGINT does. With truncate, a fraction may follow it.
func ParseInt(s string, truncate bool) (int64, bool) {
	s, negative := CutSign(TrimAll(s))
	n, i := uint64(0), 0
	for ; i < len(s) && s[i]-'0' <= 9 && n <= 1<<63/10; i++ {
		n = n*10 + uint64(s[i]-'0')
	}
	if s == "" || i < len(s) && (!truncate || s[i] != '.' || strings.Trim(s[i+1:], "0123456789") != "") {
		return 0, false
	}
	if negative {
		return -int64(n), n <= 1<<63
	}
	return int64(n), n < 1<<63
}

// ParseJavaFloat reads what Java's Double.parseDouble does, or with a bitSize of 32, Float.parseFloat.
func ParseJavaFloat(s string, bitSize int) (float64, bool) {
	s = Trim(s)
	unsigned, negative := CutSign(s)
	if bitSize == 64 {
		if x, ok := parseShort(unsigned); ok && negative {
			return -x, true
		} else if ok {
			return x, true
		}
	}
	switch {
	case unsigned == "NaN":
		return math.NaN(), true
	case unsigned == "Infinity":
		return infinity(negative), true
	case unsigned == "" || unsigned[0] > '9' || strings.IndexByte(s, '_') >= 0: // Go would take these
		return 0, false
	}
	if last := s[len(s)-1] | 0x20; last == 'd' || last == 'f' {
		s = s[:len(s)-1]
	}
	x, err := strconv.ParseFloat(s, bitSize)
	return x, err == nil || errors.Is(err, strconv.ErrRange)
}

// parseShort reads up to 15 digits with at most one point. They and their power of ten are exact doubles, so one
// division rounds as it should.
func parseShort(s string) (float64, bool) {
	if len(s) > 15 {
		return 0, false
	}
	digits, point := int64(0), -1
	for i := range len(s) {
		switch digit := s[i] - '0'; {
		case digit <= 9:
			digits = digits*10 + int64(digit)
		case s[i] == '.' && point < 0:
			point = i
		default:
			return 0, false
		}
	}
	if point < 0 {
		return float64(digits), s != ""
	}
	return float64(digits) / math.Pow10(len(s)-1-point), len(s) > 1
}

// ParseFloat reads what a cast to DOUBLE or FLOAT does: also nan, inf and infinity in any letter case.
func ParseFloat(s string, bitSize int) (float64, bool) {
	if x, ok := ParseJavaFloat(s, bitSize); ok {
		return x, true
	}
	s = Trim(s)
	if word, negative := CutSign(s); strings.EqualFold(word, "inf") || strings.EqualFold(word, "infinity") {
		return infinity(negative), true
	}
	return math.NaN(), strings.EqualFold(s, "nan")
}

func infinity(negative bool) float64 {
	if negative {
		return math.Inf(-1)
	}
	return math.Inf(1)
}
