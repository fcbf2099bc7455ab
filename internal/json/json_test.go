package json

import (
	"bytes"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/nestql/nestql/internal/config"
	"github.com/nestql/nestql/internal/display"
	"github.com/nestql/nestql/internal/json/jsontest"
	"github.com/nestql/nestql/internal/json/scan"
	"github.com/nestql/nestql/internal/typeparse"
	"github.com/nestql/nestql/internal/types"
	"github.com/nestql/nestql/internal/variant"
	"github.com/nestql/nestql/internal/vector"
)

func defaults(t testing.TB) *Options {
	options, err := ReadOptions(nil, config.Default())
	if err != nil {
		t.Fatal(err)
	}
	return options
}

func schema(t testing.TB, text string) *types.Type {
	parsed, err := typeparse.Schema(text)
	if err != nil {
		t.Fatal(err)
	}
	return parsed.AsNullable()
}

func randomDocuments(seed uint64, n int) *vector.Vector {
	r, texts := rand.New(rand.NewPCG(seed, 0)), make([]string, n)
	for i := range texts {
		if texts[i] = jsontest.Document(r); r.IntN(5) == 0 {
			texts[i] = jsontest.Damage(r, texts[i])
		}
	}
	return vector.OfStrings(nil, types.String, texts...)
}

func show(v *vector.Vector, i int) string { return string(display.In(time.UTC).Append(nil, v, i)) }

func TestSweepAgreesWithDecoder(t *testing.T) {
	documents := randomDocuments(1, 4000)
	for _, text := range []string{
		"a STRING, xs STRING, a_key_longer_than_a_vector_2 STRING",
		"a DOUBLE, b STRUCT<a: STRING, b: BIGINT>",
		"xs ARRAY<STRING>, c ARRAY<STRUCT<a: STRING, xs: ARRAY<DOUBLE>>>",
		"b MAP<STRING, STRING>, c ARRAY<ARRAY<STRING>>",
	} {
		quick, general := NewDecoder(schema(t, text), types.Whole, defaults(t)), NewDecoder(schema(t, text), types.Whole, defaults(t))
		quick.Begin(nil, documents.Len)
		general.Begin(nil, documents.Len)
		for i := range documents.Len {
			end, ok := quick.Decode(i, quick.Scanner.Reset(Document(documents, int32(i))))
			if wantEnd, wantOK := general.decode(i, general.Scanner.Reset(documents.Raw(i))); end != wantEnd || ok != wantOK {
				t.Fatalf("%s as %s: got %d, %t, want %d, %t", documents.Str(i), text, end, ok, wantEnd, wantOK)
			}
		}
		got, want := quick.Finish(documents.Len), general.Finish(documents.Len)
		for i := range documents.Len {
			if show(got, i) != show(want, i) {
				t.Fatalf("%s as %s: got %s, want %s", documents.Str(i), text, show(got, i), show(want, i))
			}
		}
	}
}

func TestInferenceIsTheMergeOfItsRecords(t *testing.T) {
	options, documents := defaults(t), randomDocuments(2, 3000)
	for first := 0; first < documents.Len; first += 6 {
		running, merged := NewInference(options), NewInference(options)
		for i := first; i < first+6; i++ {
			alone := NewInference(options)
			alone.Add(alone.Scanner.Reset(documents.Raw(i)))
			running.Add(running.Scanner.Reset(documents.Raw(i)))
			if err := merged.Merge(alone); err != nil || !running.Type().Equal(merged.Type()) {
				t.Fatalf("after %s: got %s, want %s (%v)", documents.Str(i), running.Type(), merged.Type(), err)
			}
		}
	}
}

func TestAPartOfAVariantIsAsInTheWhole(t *testing.T) {
	documents, found := randomDocuments(7, 4000), 0
	s := scan.Scanner{Syntax: scan.Syntax{InvalidUTF8: true}}
	var whole, part VariantReader
	var x, y variant.Builder
	for _, text := range []string{"$.a", "$.b.a", "$.a.c[0]", "$.c.b.a", "$.xs[0].a", "$.xs[1].b"} {
		path, _ := variant.Path{}.Parse(text)
		wanted := WantedOf(path.Demand(types.Whole).Union(types.DemandMember("b", types.DemandMember("c", types.Whole))))
		for i := range documents.Len {
			want, wantEnd := whole.Read(&s, Root(&s, documents.Raw(i)), 0)
			got, end := part.ReadPart(&s, Root(&s, documents.Raw(i)), wanted)
			same := end == wantEnd && (got == nil) == (want == nil)
			if same && want != nil {
				a, b := path.Find(variant.Of(got)), path.Find(variant.Of(want))
				if same = a.Exists() == b.Exists(); same && a.Exists() {
					same, found = bytes.Equal(x.Extract(a), y.Extract(b)), found+1
				}
			}
			if !same {
				t.Fatalf("%s differs in a part of %s", text, documents.Str(i))
			}
		}
	}
	if found < 100 {
		t.Errorf("only %d paths were found", found)
	}
}

// checkPaths compares one pass over all the paths with a pass for each.
func checkPaths(t *testing.T, documents *vector.Vector, texts ...string) {
	var x Extractor
	var m Matcher
	paths := map[int]Path{}
	for _, text := range texts {
		if path, ok := ParsePath(text); ok && path.HasWildcard() {
			m.Match(documents.Raw(0), path)
		} else if ok {
			paths[x.Add(path)] = path
		}
	}
	x.Run(nil, documents, vector.AllRows(documents.Len))
	for number, path := range paths {
		got := x.Result(number)
		for i := range documents.Len {
			if want, found := m.Match(documents.Raw(i), path); found == got.IsNull(i) || found && got.Str(i) != string(want) {
				t.Fatalf("%v in %s: got %s, want %s (found: %t)", path, documents.Str(i), show(got, i), want, found)
			}
		}
	}
}

func TestExtractorAgreesWithMatcher(t *testing.T) {
	documents := randomDocuments(3, 4000)
	checkPaths(t, documents, "$.a", "$.b.a", "$.b.b.c", "$.xs[0]", "$.xs[2].a", "$.c[1][0]", "$.c.a", "$.я", "$.a_key_longer_than_a_vector_1")
	checkPaths(t, documents, "$", "$.a", "$.a.b", "$.a[0]")
}

func FuzzPaths(f *testing.F) {
	f.Add(`{"a":[{"b":1},{"b":[2,"x"]}],"a":null}`, "$.a[1].b", "$['a'][*].b[*]")
	f.Add(`[[1,2],[3]]`, "$[0][1]", "$[*][*]")
	f.Fuzz(func(t *testing.T, document, path, other string) {
		checkPaths(t, vector.OfStrings(nil, types.String, document, document), path, other)
	})
}

const order = `{"order_id":"deb1f18e","user":379810,"at":"2025-01-01T00:00:00.000Z","status":"sent","address":{"country":"GB","city":"東京"},` +
	`"items":[{"sku":"SKU-1024182","qty":1,"price":109.88},{"sku":"SKU-1013743","qty":12,"price":30.8}],"note":null,"amount":1160.97}`

func orders() *vector.Vector {
	return vector.OfStrings(nil, types.String, strings.Split(strings.Repeat(order+"\n", 1023)+order, "\n")...)
}

func BenchmarkDecode(b *testing.B) {
	var a vector.Arena
	d := NewDecoder(schema(b, "user BIGINT, at TIMESTAMP, items ARRAY<STRUCT<sku: STRING, price: DOUBLE>>"), types.Whole, defaults(b))
	documents := orders()
	b.SetBytes(int64(len(documents.Bytes)))
	b.ReportAllocs()
	for b.Loop() {
		a.Reset()
		d.Begin(&a, documents.Len)
		for i := range documents.Len {
			d.Decode(i, d.Scanner.Reset(Document(documents, int32(i))))
		}
		d.Finish(documents.Len)
	}
}

func BenchmarkInfer(b *testing.B) {
	in, documents := NewInference(defaults(b)), orders()
	b.SetBytes(int64(len(documents.Bytes)))
	b.ReportAllocs()
	for b.Loop() {
		for i := range documents.Len {
			in.Add(in.Scanner.Reset(Document(documents, int32(i))))
		}
	}
}
