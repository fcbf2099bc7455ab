// Package optimizer rewrites a plan into a cheaper one with the same rows, by named rules in batches.
//
// A rule may spare a row an error, but never makes one meet an expression that can fail, unless it did
// before. The one exception, which Spark makes too, is the keys of a join: see forcedByKey.
package optimizer

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/nestql/nestql/internal/config"
	"github.com/nestql/nestql/internal/expr"
	"github.com/nestql/nestql/internal/fn"
	"github.com/nestql/nestql/internal/plan"
	"github.com/nestql/nestql/internal/sqlerr"
)

// batches run in this order. The rules of one are applied, from the top down, until none changes anything.
var batches = [][]*rewrite{
	{removeAliases},
	{pruneColumns},
	{
		constantFolding, nullPropagation, booleanSimplification, simplifyConditionals, factorCommonTerms,
		combineEqualities, unwrapCastInComparison, simplifyExtractValue, fuseTransforms, inlineLet,

		propagateEmptyRelation, pruneFilters, combineFilters, collapseProject, removeNoopProject, combineUnions,
		pushFilterBelowProject, splitProjectAtFilter, pushFilterBelowGenerate, pushFilterBelowAggregate,
		pushFilterBelowWindow, pushFilterBelowExpand, pushFilterBelowSort, pushFilterIntoUnion,
		eliminateOuterGenerate, eliminateOuterJoin, outerJoinToAntiJoin, markJoinToSemiJoin,
		pushFilterIntoJoin, optimizeJoinCondition, pushJoinConditions, inferFilters, pushFilterIntoShared,
		eliminateSorts, collapseWindow, inferWindowGroupLimit,
	},
	{combineLimits, limitPushDown, topN, computeAfterTop, collapseProject},
	{reorderJoin},
	{finishFilterInJoin, chooseBuildSide, orderConjuncts},
	{mergeCalls},
	{hoistOutOfLambda, shareInLambda, shareSubexpressions},
	{extractBeforeCopying},
	{pushFilterIntoScan, pushLimitIntoScan},
	{narrowToDemand},
	{inferSkipConditions},
}

// Optimize returns a plan with the rows and columns of root. It obeys these settings:
//
//	spark.sql.optimizer.excludedRules  rules to leave out, with commas between
//	nestql.optimizer.enabled           false leaves out all that no answer depends on
//	spark.sql.planChangeValidation     true checks the plan after each step
func Optimize(ctx context.Context, root plan.Node, env *fn.Env) (plan.Node, error) {
	return Trace(ctx, root, env, nil)
}

// Trace is Optimize that tells observe, unless it is nil, of each step.
func Trace(ctx context.Context, root plan.Node, env *fn.Env, observe func(plan.Step)) (plan.Node, error) {
	r := &run{Env: env, ctx: ctx, observe: observe, fuel: maxSteps, repeats: map[expr.ColumnID]int{}}
	if r.validates = env.Settings.Bool("spark.sql.planChangeValidation", false); r.validates {
		if err := validate(root); err != nil {
			return nil, sqlerr.Internal.New("The planner made an invalid plan: %v.", err)
		}
	}
	columns, pruned := root.Output(), false
	if env.Settings.Bool("nestql.optimizer.enabled", true) {
		excluded := excludedRules(env.Settings)
		for _, rules := range batches {
			root = r.apply(root, slices.DeleteFunc(slices.Clone(rules), excluded))
		}
		pruned = !excluded(narrowToDemand)
	}
	if !pruned && plan.Any(root, judgesByColumns) {
		root = r.apply(root, []*rewrite{pruneWholeColumns})
	}
	if !slices.EqualFunc(root.Output(), columns, func(a, b *expr.Column) bool { return a.ID == b.ID && a.Name == b.Name }) {
		root = &plan.Project{Input: root, Items: plan.PassOn(columns)}
	}
	return root, cmp.Or(r.err, ctx.Err())
}

// excludedRules matches the rules that the user has turned off. As in Spark, a name may have a package
// before it, and one that is not known does nothing.
func excludedRules(settings *config.Settings) func(*rewrite) bool {
	names := strings.Split(settings.Get("spark.sql.optimizer.excludedRules", ""), ",")
	for i, name := range names {
		names[i] = strings.TrimSpace(name[strings.LastIndexByte(name, '.')+1:])
	}
	return func(rule *rewrite) bool { return slices.Contains(names, rule.name) }
}

func judgesByColumns(n plan.Node) bool {
	scan, ok := n.(*plan.Scan)
	return ok && scan.Source.Info().JudgesByColumns
}
