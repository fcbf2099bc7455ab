package documents

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/nestql/nestql/internal/cast"
	"github.com/nestql/nestql/internal/expr"
	"github.com/nestql/nestql/internal/fn"
	"github.com/nestql/nestql/internal/json"
	"github.com/nestql/nestql/internal/json/scan"
	"github.com/nestql/nestql/internal/sqlerr"
	"github.com/nestql/nestql/internal/types"
	"github.com/nestql/nestql/internal/variant"
	"github.com/nestql/nestql/internal/vector"
)

const invalidVariantPath sqlerr.Class = "INVALID_VARIANT_GET_PATH"

var parseJSON = fn.Overload{Signature: "(jsonStr ANY) VARIANT", Bind: func(b *fn.Binding) (expr.Expr, error) {
	if kind := b.Type(0).Kind; kind != types.KindString && kind != types.KindVoid {
		return nil, b.WrongType(0, "STRING")
	}
	err := b.CastArg(0, types.String)
	return b.Scalar(expr.Impl{Kernel: variantParser(types.Whole), AddsNoNulls: true, Narrow: narrowVariants}), err
}}

// narrowVariants leaves out the members of objects that nothing reads. Their text is still checked.
func narrowVariants(call *expr.Call, need *types.Demand) expr.Expr {
	if need == types.Shape { // only whether it is NULL, which any one member tells
		need = types.DemandMember("", types.Whole)
	}
	if !need.IsPartOfVariant() {
		return call
	}
	narrow := *call
	narrow.Variant, narrow.Impl.Kernel = spellMembers(need), variantParser(need)
	return &narrow
}

func spellMembers(need *types.Demand) string {
	if each := need.Each(); each != nil {
		return "*" + spellMembers(each)
	}
	var members []string
	for _, key := range slices.Sorted(maps.Keys(need.Members())) {
		members = append(members, strconv.Quote(key)+spellMembers(need.Members()[key]))
	}
	return "{" + strings.Join(members, ",") + "}"
}

var _ = Family.Add(fn.Function{
	Name: "parse_json",
	Doc:  "Parses strict JSON as a variant. Keys are sorted, and may not repeat. A number without an exponent keeps up to 38 digits exactly.",
	Examples: []fn.Example{
		{SQL: `parse_json('{"sku": "fig", "price": 2.50}')`, Want: `{"price":2.5,"sku":"fig"}`},
		{SQL: `parse_json('{"sku"}')`, Fails: sqlerr.MalformedRecord},
	},
	Overloads: []fn.Overload{parseJSON},
})

var _ = Family.Add(fn.Function{
	Name: "try_parse_json", Doc: "Is parse_json, with NULL for malformed text.",
	Examples:  []fn.Example{{SQL: `try_parse_json('{"sku"}')`, Want: "NULL"}},
	Overloads: []fn.Overload{parseJSON.Try()},
})

func variantParser(need *types.Demand) expr.Kernel {
	wanted := json.WantedOf(need)
	return func(c *expr.Context) *vector.Vector { return parseVariants(c, wanted) }
}

func parseVariants(c *expr.Context, wanted *json.Wanted) *vector.Vector {
	state := expr.State[struct {
		scanner scan.Scanner
		reader  json.VariantReader
	}](c)
	out, s := c.New(), &state.scanner
	s.Syntax.InvalidUTF8 = true
	for _, i := range c.Rows {
		document := json.Document(c.Args[0], i)
		switch encoded, end := state.reader.ReadPart(s, json.Root(s, document), wanted); {
		case encoded != nil:
			out.SetRaw(int(i), encoded)
		case c.Lenient:
			c.Null(i)
		case end == scan.Failed:
			return c.Abort(notVariant(document, json.Describe(s.Fault)))
		default:
			return c.Abort(notVariant(document, json.ErrRepeatedKey))
		}
	}
	return out
}

func notVariant(document []byte, problem error) error {
	return malformed(document, problem).WithHint("Use try_parse_json to get NULL for such text.")
}

var (
	_ = variantGetter("variant_get", cast.ANSI,
		"Returns the part of a variant at a path such as $.items[0]['unit price'], or NULL if there is none, cast to a type. "+
			"v:items[0].sku is short for it.",
		fn.Example{SQL: `variant_get(parse_json('{"sizes":[4,"6"]}'), '$.sizes[1]', 'int')`, Want: "6"})
	_ = variantGetter("try_variant_get", cast.Try, "Is variant_get, with NULL for each value that cannot be cast.",
		fn.Example{SQL: `try_variant_get(parse_json('[4,"six"]'), '$', 'array<int>')`, Want: "[4,null]"})
)

func variantGetter(name string, mode cast.Mode, doc string, example fn.Example) *fn.Function {
	return Family.Add(fn.Function{
		Name: name, Doc: doc, Examples: []fn.Example{example},
		Spell: func(name string, args []string) string { return name + "(" + strings.Join(args[:2], ", ") + ")" },
		Overloads: []fn.Overload{{Signature: "(v VARIANT, path STRING, type ANY = 'variant') ANY", Bind: func(b *fn.Binding) (expr.Expr, error) {
			t, err := schemaArgument(b, 2)
			if err != nil {
				return nil, err
			}
			impl := expr.Impl{Kernel: findParts}
			if text := b.Constant(1); !text.IsNull(0) {
				if path, ok := (variant.Path{}).Parse(text.Str(0)); ok {
					impl.Infallible, impl.Demand = true, func(f *expr.Flow) { f.Need(0, path.Demand(f.Result)) }
				}
			}
			b.Args, b.Result = b.Args[:2], types.Variant
			return cast.To(b.Scalar(impl), t, cast.Options{Mode: mode, Zone: b.Settings.Zone, Span: b.Span})
		}}},
	})
}

func findParts(c *expr.Context) *vector.Vector {
	state := expr.State[struct {
		path    variant.Path
		builder variant.Builder
	}](c)
	out := c.New()
	for k, i := range c.Rows {
		if k == 0 || !c.Const[1] {
			var ok bool
			if state.path, ok = state.path.Parse(c.Args[1].Str(int(i))); !ok {
				return c.Abort(invalidVariantPath.New("'%s' is not a path into a variant.", sqlerr.Clip(c.Args[1].Str(int(i)))).
					WithHint("A path is $ and then any of .key, ['key'] and [0]."))
			}
		}
		if part := state.path.Find(variant.Of(c.Args[0].Raw(int(i)))); part.Exists() {
			out.SetRaw(int(i), state.builder.Extract(part))
		} else {
			c.Null(i)
		}
	}
	return out
}

var _ = Family.Add(fn.Function{
	Name: "is_variant_null", Doc: "Tells whether a variant is JSON's null. It is false for SQL's NULL.",
	Examples: []fn.Example{{SQL: "is_variant_null(parse_json('null'))", Want: "true"}},
	Overloads: []fn.Overload{fn.Fixed("(v VARIANT) BOOLEAN", expr.Impl{Nulls: expr.SeesNulls, Kernel: func(c *expr.Context) *vector.Vector {
		out, in := c.New(), c.Args[0]
		isNull := vector.Values[bool](out)
		for _, i := range in.Valid.Select(c.Arena, c.Rows) {
			isNull[i] = variant.Of(in.Raw(int(i))).Kind() == types.KindVoid
		}
		return out
	}}.Safe())},
})

var _ = Family.Add(fn.Function{
	Name: "to_variant_object", Doc: "Makes a variant of an array, a struct, or a map with strings as its keys. Structs and maps become objects.",
	Examples: []fn.Example{{SQL: "to_variant_object(named_struct('sku', 'fig', 'by', map('kg', 3)))", Want: `{"by":{"kg":3},"sku":"fig"}`}},
	Overloads: []fn.Overload{{Signature: "(value ANY) VARIANT", Bind: func(b *fn.Binding) (expr.Expr, error) {
		t := b.Type(0)
		if !t.IsNested() || !cast.FitsVariant(t) {
			return nil, b.Mismatch("CAST_WITHOUT_SUGGESTION", "%s cannot become an object or an array of a variant", sqlerr.Clip(t.SQL()))
		}
		return b.Scalar(cast.ToVariant(t)), nil
	}}},
})

var (
	_ = variantExploder("variant_explode", false, "Makes a row (pos, key, value) of each field of an object or element of an array. An element's key is NULL.",
		fn.Example{SQL: `SELECT * FROM variant_explode(parse_json('{"oat":5,"fig":2}'))`, Want: "0\tfig\t2\n1\toat\t5"})
	_ = variantExploder("variant_explode_outer", true, "Is variant_explode, with one row of NULLs where that has none.",
		fn.Example{SQL: "SELECT * FROM variant_explode_outer(parse_json('7'))", Want: "NULL\tNULL\tNULL"})
)

func variantExploder(name string, outer bool, doc string, example fn.Example) *fn.Function {
	return Family.Add(fn.Function{
		Name: name, Kind: fn.Generator, Doc: doc, Examples: []fn.Example{example},
		Overloads: []fn.Overload{{Signature: "(input VARIANT) TABLE", Bind: func(b *fn.Binding) (expr.Expr, error) {
			member := types.Struct(types.Field{Name: "key", Type: types.String, Nullable: true}, types.Field{Name: "value", Type: types.Variant})
			b.Result = types.Array(member, false)
			members := b.Scalar(expr.Impl{Kernel: listMembers, Demand: func(f *expr.Flow) {
				f.Need(0, types.DemandEach(f.Result.Child(0).Child(1)))
			}}.Safe())
			members.Name = "variant_members"
			return &expr.Generator{Name: name, Input: members, Position: true, Inline: true, Outer: outer}, nil
		}}},
	})
}

func listMembers(c *expr.Context) *vector.Vector {
	spans, total := vector.Alloc[vector.Span](c.Arena, c.Len), 0
	for _, i := range c.Rows {
		n := variant.Of(c.Args[0].Raw(int(i))).Members().Len
		spans[i], total = vector.Span{Start: int32(total), Len: int32(n)}, total+n
	}
	keys, values, b := vector.New(c.Arena, types.String, total), vector.New(c.Arena, types.Variant, total), expr.State[variant.Builder](c)
	for _, i := range c.Rows {
		v := variant.Of(c.Args[0].Raw(int(i)))
		m := v.Members()
		for k := range m.Len {
			at := int(spans[i].Start) + k
			if values.SetRaw(at, b.Extract(m.At(k))); v.Kind() == types.KindStruct {
				keys.SetStr(at, m.Key(k))
			} else {
				keys.SetNull(at)
			}
		}
	}
	return vector.OfSpans(c.Arena, c.Type, spans, vector.OfFields(c.Arena, c.Type.Elem(), total, keys, values))
}
