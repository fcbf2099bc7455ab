package keys

// Expect readies an index, which has been given some of all its rows, for the rest. That spares it the smaller
// tables that it would outgrow.
func Expect(index Index, given, all int) {
	// Among rows drawn from n keys, about one pair in n has equal keys.
	repeats := given - index.Len()
	expected := min(all, given*given/(2*repeats+1))
	switch index := index.(type) {
	case *pair:
		index.words.expected = expected
	case *wide:
		Expect(index.Index, given, all)
	case *record:
		Expect(index.fields, given, all)
	case *tuples:
		index.reserve(expected)
	case *column:
		switch values := index.values.(type) {
		case *numbers:
			values.words.expected = expected
		case *texts:
			values.expect(expected)
		}
	}
}

// expect takes the texts to come to be as often short as those so far.
func (t *texts) expect(n int) {
	short := n * t.short.count / max(t.len(), 1)
	t.short.reserve(short - t.short.count)
	t.long.reserve(n - short)
}
