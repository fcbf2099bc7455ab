package eval

import "github.com/nestql/nestql/internal/vector"

// dictionaryMemo is a call's results for the entries of the dictionary that it saw last.
type dictionaryMemo struct {
	id       uint64
	rowsSeen int
	failed   bool // an entry failed, and it may be one that no row uses
	results  *vector.Vector
	hasNulls bool
	arena    vector.Arena
}

// onDictionary computes the call once for each entry of its argument's dictionary, in place of once
// for each row. It returns nil until that is the cheaper way.
func (c *call) onDictionary(in *input, rows vector.Rows) *vector.Vector {
	arg, m := c.context.Args[c.varying], &c.memo
	if id := arg.Dict.ID; id == 0 || id != m.id {
		m.id, m.rowsSeen, m.failed, m.results = id, 0, false, nil
	}
	if m.results == nil {
		m.rowsSeen += len(rows)
		// A shared dictionary will be met again, so it pays sooner.
		if worthwhile := m.rowsSeen >= arg.Dict.Len || m.id != 0 && 4*m.rowsSeen >= arg.Dict.Len; m.failed || !worthwhile {
			return nil
		}
		if m.id == 0 && len(rows) < arg.Len && arg.Dict.Len > 1 { // a guard may have ruled out the costly entries
			arg = withUsedEntries(in.arena, arg, rows)
		}
		m.failed = true // and stays so, should the entries need too much memory
		if m.failed = !c.memoize(in, arg.Dict); m.failed {
			return nil
		}
	}
	if m.results.Dict != nil {
		return m.results.Gather(in.arena, arg.Codes).Masked(in.arena, arg.Valid)
	}
	valid := arg.Valid
	if m.hasNulls {
		valid = valid.And(in.arena, m.results.Valid.Gather(in.arena, arg.Codes), in.len)
	}
	return in.arena.Make(vector.Vector{Type: c.Result, Len: in.len, Valid: valid, Dict: m.results, Codes: arg.Codes})
}

// withUsedEntries returns v, for the given rows, over a dictionary of just the entries that those have.
func withUsedEntries(a *vector.Arena, v *vector.Vector, rows vector.Rows) *vector.Vector {
	places, codes, used := vector.Alloc[int32](a, v.Dict.Len), vector.Alloc[int32](a, v.Len), vector.Uninit[int32](a, v.Dict.Len)[:0]
	for _, i := range rows {
		code := v.Codes[i]
		if places[code] == 0 {
			used = append(used, code)
			places[code] = int32(len(used))
		}
		codes[i] = places[code] - 1
	}
	return a.Make(vector.Vector{Type: v.Type, Len: v.Len, Valid: v.Valid, Dict: v.Dict.Gather(a, used), Codes: codes})
}

func (c *call) memoize(in *input, dict *vector.Vector) bool {
	m, args := &c.memo, c.context.Args
	saved := in.arena.Vectors(len(args))
	copy(saved, args)
	defer copy(args, saved)

	m.arena.Reset()
	if in.arena != nil {
		m.arena.Limit = in.arena.Limit
	}
	entries, rows := &input{arena: &m.arena, len: dict.Len}, vector.AllRows(dict.Len)
	var valid vector.Bitmap
	for i, arg := range c.args {
		if args[i] = dict; i != c.varying {
			args[i], _ = c.argument(arg, entries, rows) // a literal
		}
		valid = valid.And(&m.arena, args[i].Valid, dict.Len)
	}
	results, err := c.run(entries, rows, valid)
	if err != nil {
		return false
	}
	// Without an ID, nothing is kept for another batch, and a lambda may run this call again within this one.
	switch {
	case m.id == 0 && results.Dict != nil && results.Dict.ID != 0 && c.Result.IsBytes(): // as from a lookup; that text outlasts m.arena
		m.results = results.Gather(in.arena, rows)
		m.results.Dict = in.arena.Make(*results.Dict)
	case m.id == 0:
		m.results = results.Copy(in.arena, &m.arena, rows)
	default:
		m.results = results.Copy(nil, &m.arena, rows)
		m.results.ID = vector.NewID()
	}
	m.hasNulls = m.results.Valid.Count(dict.Len) < dict.Len
	return true
}
