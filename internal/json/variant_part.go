package json

import (
	"slices"

	"github.com/nestql/nestql/internal/json/scan"
	"github.com/nestql/nestql/internal/types"
	"github.com/nestql/nestql/internal/vector"
)

// Wanted is the parts of a value that a variant is to have. Nil is all of it.
type Wanted struct {
	members []wantedMember // of an object, or
	each    *Wanted        // of every member of an object or an array
}

type wantedMember struct {
	key  string
	hash uint64
	part *Wanted
}

// WantedOf returns the parts that a demand on a variant names.
func WantedOf(need *types.Demand) *Wanted {
	if !need.IsPartOfVariant() {
		return nil
	}
	wanted := &Wanted{each: WantedOf(need.Each())}
	for key, part := range need.Members() {
		wanted.members = append(wanted.members, wantedMember{key, vector.HashBytes([]byte(key)), WantedOf(part)})
	}
	return wanted
}

// ReadPart is Read of a whole document, for a variant that may lack the members that are not wanted. It has
// none just where Read has none.
func (r *VariantReader) ReadPart(s *scan.Scanner, p int, wanted *Wanted) (encoded []byte, end int) {
	if wanted != nil && s.Syntax.InvalidUTF8 { // a string that is passed over is not checked for that
		if encoded, end = r.read(s, p, 0, wanted); encoded != nil {
			return encoded, end
		}
	}
	return r.Read(s, p, 0) // which tells whether a key that seemed to repeat does
}

// mostCompared bounds the search for a repeated key in one object.
const mostCompared = 256

// members adds the wanted members of the object at p, and passes over the others.
func (r *VariantReader) members(p, depth int, wanted []wantedMember) int {
	s, first, seen := r.scanner, len(r.hashes), [4]uint64{}
	p, more := s.Open(p, depth)
	for ; more; p, more = s.Next(p, '}') {
		var key []byte
		key, p = s.Key(p)
		hash := vector.HashBytes(key)
		word, bit := &seen[hash>>6%4], uint64(1)<<(hash%64)
		if earlier := r.hashes[first:]; *word&bit != 0 && (len(earlier) > mostCompared || slices.Contains(earlier, hash)) {
			r.repeats = true
			return scan.Failed
		}
		*word, r.hashes = *word|bit, append(r.hashes, hash)
		if at := indexOf(wanted, key, hash); at >= 0 {
			r.builder.Key(wanted[at].key)
			p = r.value(p, depth+1, wanted[at].part)
		} else {
			p = r.pass(p, depth+1)
		}
	}
	r.hashes = r.hashes[:first]
	return p
}

func indexOf(w []wantedMember, key []byte, hash uint64) int {
	for at := range w {
		if w[at].hash == hash && w[at].key == string(key) {
			return at
		}
	}
	return -1
}

// pass checks the syntax and the keys of the value at p.
func (r *VariantReader) pass(p, depth int) int {
	switch s := r.scanner; s.At(p) {
	case '{':
		return r.members(p, depth, nil)
	case '[':
		p, more := s.Open(p, depth)
		for ; more; p, more = s.Next(p, ']') {
			p = r.pass(p, depth+1)
		}
		return p
	default:
		return s.Skip(p, depth)
	}
}
