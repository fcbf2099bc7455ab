package operators

import (
	"slices"
	"testing"

	"github.com/nestql/nestql/internal/config"
	"github.com/nestql/nestql/internal/eval"
	"github.com/nestql/nestql/internal/expr"
	"github.com/nestql/nestql/internal/fn"
	"github.com/nestql/nestql/internal/sqlerr"
	"github.com/nestql/nestql/internal/types"
	"github.com/nestql/nestql/internal/vector"
)

const batchRows = 4096

// compile binds a call on a column of each type and then the literals, and makes a batch for it.
func compile(tb testing.TB, name string, columnTypes []*types.Type, literals ...expr.Expr) (*eval.Program, vector.Batch) {
	env := &fn.Env{Settings: config.Default(), IDs: &expr.IDs{}, Lookup: func(name string) *fn.Function {
		return Family.Functions[slices.IndexFunc(Family.Functions, func(f *fn.Function) bool { return f.Name == name })]
	}}
	var columns []*expr.Column
	batch := vector.NewBatch(batchRows)
	for _, t := range columnTypes {
		v := vector.New(nil, t, batchRows)
		for i := range batchRows {
			v.Data[i*t.Width()] = byte(1 + i%100)
		}
		columns, batch.Cols = append(columns, env.IDs.Column("c", t, true)), append(batch.Cols, v)
	}
	call, err := env.Call(sqlerr.Span{}, name, append(expr.Exprs(columns), literals...)...)
	if err != nil {
		tb.Fatal(err)
	}
	return eval.Compile(call, eval.LayoutOf(columns)), batch
}

func TestOnlySelectedRowsFail(t *testing.T) {
	program, batch := compile(t, "%", []*types.Type{types.Int, types.Int})
	divisors := vector.Values[int32](batch.Cols[1])
	divisors[0], divisors[1], divisors[9] = 0, 0, 7
	batch.Cols[1].SetNull(1)
	for _, rows := range []vector.Rows{batch.Rows[1:], {1, 9}} { // many rows, and few
		got, err := program.Eval(nil, batch.WithRows(rows))
		if err != nil || !got.IsNull(1) || got.Int(9) != 10%7 {
			t.Fatalf("on %d rows: a wrong result, or the error %v", len(rows), err)
		}
	}
	if _, err := program.Eval(nil, batch); !remainderByZero.Is(err) {
		t.Errorf("on all rows: got %v, want %s", err, remainderByZero)
	}
}

func evenNumbers(n int) []expr.Expr {
	items := make([]expr.Expr, n)
	for i := range items {
		items[i] = expr.Int(int32(2 * i))
	}
	return items
}

func TestLongInList(t *testing.T) {
	program, batch := compile(t, "in", []*types.Type{types.Int}, evenNumbers(50000)...)
	if rows, err := program.Select(&vector.Arena{Limit: 1 << 20}, batch); err != nil || len(rows) != batchRows/2 {
		t.Errorf("got %d rows and the error %v, want %d", len(rows), err, batchRows/2)
	}
}

func BenchmarkOperators(b *testing.B) {
	price := types.Decimal(10, 2)
	for _, c := range []struct {
		name     string
		columns  []*types.Type
		literals []expr.Expr
	}{
		{"+", []*types.Type{types.BigInt, types.BigInt}, nil},
		{"*", []*types.Type{types.Int, price}, nil},
		{"-", []*types.Type{types.Decimal(21, 2), price}, nil},
		{"+", []*types.Type{types.Decimal(30, 18), types.Decimal(30, 18)}, nil},
		{"/", []*types.Type{price, price}, nil},
		{"/", []*types.Type{types.Decimal(12, 2), types.BigInt}, nil},
		{"%", []*types.Type{types.BigInt}, []expr.Expr{expr.Int(7)}},
		{"<", []*types.Type{types.Int}, []expr.Expr{expr.Int(50)}},
		{"in", []*types.Type{types.Int}, evenNumbers(50000)},
		{"isnull", []*types.Type{types.Int}, nil},
	} {
		b.Run(c.name+" "+c.columns[0].String(), func(b *testing.B) {
			program, batch := compile(b, c.name, c.columns, c.literals...)
			var arena vector.Arena
			b.ReportAllocs()
			for b.Loop() {
				arena.Reset()
				if _, err := program.Eval(&arena, batch); err != nil {
					b.Fatal(err)
				}
			}
			b.ReportMetric(float64(b.Elapsed())/float64(b.N)/batchRows, "ns/row")
		})
	}
}
