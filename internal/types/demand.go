package types

import "maps"

// Demand says which parts of a value are needed. It is an immutable tree whose positions are those of
// Type.Fields. A nil *Demand needs nothing; any other needs at least the value's nullness and, for an
// array or map, its length. A leaf is needed whole by any demand that is not nil, but see DemandMember.
type Demand struct {
	whole    bool
	children []*Demand
	// Of a variant, at most one of:
	members map[string]*Demand
	each    *Demand
}

// The two demands without parts.
var (
	Whole = &Demand{whole: true} // the value with everything in it
	Shape = &Demand{}            // only nullness and length
)

// DemandChild returns the demand for one part: a struct's field, an array's element (0), or a map's
// key (0) or value (1). With a nil part, it is Shape.
func DemandChild(index int, part *Demand) *Demand {
	if part == nil {
		return Shape
	}
	children := make([]*Demand, index+1)
	children[index] = part
	return &Demand{children: children}
}

// DemandChildren returns the demand with the given parts, which it keeps.
func DemandChildren(parts []*Demand) *Demand { return &Demand{children: parts} }

// DemandMember returns the demand for a variant of which only one key of an object is read. It counts as
// Whole, except to a maker of variants that looks at its Members and Each.
func DemandMember(key string, part *Demand) *Demand {
	return &Demand{whole: true, members: map[string]*Demand{key: part}}
}

// DemandEach is DemandMember for the same part of every member of an object or an array.
func DemandEach(part *Demand) *Demand {
	if !part.IsPartOfVariant() {
		return Whole
	}
	return &Demand{whole: true, each: part}
}

// IsPartOfVariant reports whether d has Members or Each.
func (d *Demand) IsPartOfVariant() bool { return d != nil && (d.members != nil || d.each != nil) }

// Members returns what d needs of each key of a variant's object, or nil if it may need them all.
func (d *Demand) Members() map[string]*Demand { return d.members }

// Each returns the part that d needs of every member of a variant, or nil.
func (d *Demand) Each() *Demand { return d.each }

// IsWhole reports whether d is Whole, or counts as it.
func (d *Demand) IsWhole() bool { return d != nil && d.whole }

// Child returns what d needs of the part at index.
func (d *Demand) Child(index int) *Demand {
	switch {
	case d == nil:
		return nil
	case d.whole:
		return Whole
	case index < len(d.children):
		return d.children[index]
	}
	return nil
}

// Union returns the demand that needs what either needs.
func (d *Demand) Union(other *Demand) *Demand {
	switch {
	case d == other || other == nil:
		return d
	case d == nil || !d.whole && len(d.children) == 0:
		return other
	case !other.whole && len(other.children) == 0:
		return d
	case d.members != nil && other.members != nil:
		members := maps.Clone(d.members)
		for key, part := range other.members {
			members[key] = members[key].Union(part)
		}
		return &Demand{whole: true, members: members}
	case d.each != nil && other.each != nil:
		return DemandEach(d.each.Union(other.each))
	case d.whole || other.whole:
		return Whole
	}
	children := make([]*Demand, max(len(d.children), len(other.children)))
	for i := range children {
		children[i] = d.Child(i).Union(other.Child(i))
	}
	return &Demand{children: children}
}

// Covers reports whether d needs every leaf of t.
func (d *Demand) Covers(t *Type) bool {
	if d == nil || d.whole {
		return d != nil
	}
	for i, f := range t.Fields {
		if !d.Child(i).Covers(f.Type) {
			return false
		}
	}
	return true
}

// Prune returns t without the struct fields that d does not need. It is for display only: vectors
// keep every field's position, and hold a nil child for a pruned one.
func (d *Demand) Prune(t *Type) *Type {
	if d.IsWhole() || !t.IsNested() {
		return t
	}
	var fields []Field
	for i, f := range t.Fields {
		if part := d.Child(i); part != nil || t.IsList() {
			f.Type = part.Prune(f.Type)
			fields = append(fields, f)
		}
	}
	return t.WithFields(fields)
}
