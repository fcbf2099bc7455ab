package variant_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/nestql/nestql/internal/display"
	"github.com/nestql/nestql/internal/json"
	"github.com/nestql/nestql/internal/json/scan"
	"github.com/nestql/nestql/internal/variant"
)

const document = `{"at":[1,-300,70000,5000000000,2.5,1.0E30,null,true],"by":{"at":{},"name":"Зоя"},"n":12345678901234567890.5}`

func text(encoded []byte) string {
	return string(display.In(time.UTC).AppendVariant(nil, variant.Of(encoded)))
}

// Other writers' variants, byte by byte from the format's description.
func TestReadsTheFormat(t *testing.T) {
	const noKeys = "\x01\x00\x00"
	for encoded, want := range map[string]string{
		"\x01\x02\x00\x01\x02ba" + "\x02\x02\x01\x00\x02\x00\x03\x0c\x07\x00":           `{"a":null,"b":7}`,
		noKeys + "\x17\x01\x00\x00\x00\x00\x00\x06\x00\x40\x01\x00\x00\x00x":            `["x"]`,
		noKeys + "\x4c\xff\xff\xff\xff\xff\xff\xff\xff":                                 `"1969-12-31 23:59:59.999999"`,
		noKeys + "\x50\x00\x11\x22\x33\x44\x55\x66\x77\x88\x99\xaa\xbb\xcc\xdd\xee\xff": `"00112233-4455-6677-8899-aabbccddeeff"`,
	} {
		if !variant.Check([]byte(encoded)) {
			t.Errorf("%s is refused", want)
		} else if got := text([]byte(encoded)); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestMembersCannotShareBytes(t *testing.T) {
	if variant.Check([]byte("\x01\x00\x00" + "\x03\x02\x00\x00\x01\x00")) {
		t.Error("an array whose two elements are the same byte passes")
	}
}

func TestAPartTakesNoOtherKeyAlong(t *testing.T) {
	var s scan.Scanner
	var b variant.Builder
	whole, _ := new(json.VariantReader).Read(&s, s.Reset([]byte(`[{"open":1},{"open":2,"private":3}]`)), 0)
	members := variant.Of(whole).Members()
	for i, want := range []string{`{"open":1}`, `{"open":2,"private":3}`} {
		if got := b.Extract(members.At(i)); text(got) != want || strings.Contains(string(got), "private") != (i == 1) {
			t.Errorf("element %d is %q", i, got)
		}
	}
}

func TestDamageIsRefusedOrHarmless(t *testing.T) {
	var s scan.Scanner
	var b variant.Builder
	whole, _ := new(json.VariantReader).Read(&s, s.Reset([]byte(document)), 0)
	if !variant.Check(whole) || text(whole) != document {
		t.Fatalf("the document reads as %s", text(whole))
	}
	for n := range whole {
		if variant.Check(whole[:n:n]) {
			t.Errorf("the first %d bytes pass", n)
		}
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range 20000 {
		damaged := slices.Clip(slices.Clone(whole))
		for range 1 + random.IntN(3) {
			damaged[random.IntN(len(damaged))] = byte(random.Uint32())
		}
		if variant.Check(damaged) && text(b.Extract(variant.Of(damaged))) != text(damaged) {
			t.Fatalf("a copy of %x differs from it", damaged)
		}
	}
}

func BenchmarkParse(b *testing.B) {
	var s scan.Scanner
	var reader json.VariantReader
	b.SetBytes(int64(len(document)))
	b.ReportAllocs()
	for text := []byte(document); b.Loop(); {
		reader.Read(&s, s.Reset(text), 0)
	}
}
