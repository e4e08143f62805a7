package recognise

import (
	"fmt"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/token"

	"github.com/filbert/filbert/scripting/internal/compiler/syntax"
)

// simplifyLoop moves a loop's test and update into its body if they await or yield,
// so that a coroutine always waits in a statement that runs once:
//
//	while (await more()) { ... }   becomes   for (;;) { if (!await more()) break; ... }
func simplifyLoop(statement ast.Statement) []ast.Statement {
	var loop ast.ForStatement
	testsLast := false
	switch n := statement.(type) {
	case *ast.LabelledStatement:
		list := simplifyLoop(n.Statement)
		if last := len(list) - 1; list[last] != n.Statement {
			list[last] = &ast.LabelledStatement{Label: n.Label, Colon: n.Colon, Statement: list[last]}
			return list
		}
	case *ast.ForStatement:
		loop = *n
	case *ast.WhileStatement:
		loop = ast.ForStatement{For: n.While, Test: n.Test, Body: n.Body}
	case *ast.DoWhileStatement:
		loop, testsLast = ast.ForStatement{For: n.Do, Test: n.Test, Body: n.Body}, true
	}
	updateSuspends := loop.Update != nil && syntax.Suspends(loop.Update)
	if !updateSuspends && (loop.Test == nil || !syntax.Suspends(loop.Test)) {
		return []ast.Statement{statement}
	}
	return moveIntoBody(loop, updateSuspends, testsLast)
}

func moveIntoBody(loop ast.ForStatement, updateSuspends, testsLast bool) []ast.Statement {
	var before, first, again []ast.Statement
	if updateSuspends {
		again, loop.Update = append(again, syntax.Do(loop.Update)), nil
	}
	if loop.Test != nil {
		leave := syntax.If(syntax.Not(loop.Test), &ast.BranchStatement{Idx: loop.For, Token: token.BREAK})
		if testsLast {
			again = append(again, leave)
		} else {
			first = append(first, leave)
		}
	}
	if len(again) > 0 {
		started := func() *ast.Identifier { return syntax.Identifier(fmt.Sprintf("<started %d>", loop.For), loop.For) }
		before = append(before, syntax.Let(started(), syntax.Boolean(false, loop.For)))
		first = append([]ast.Statement{syntax.If(started(), again...), syntax.Do(syntax.Assign(started(), syntax.Boolean(true, loop.For)))}, first...)
	}
	loop.Test, loop.Body = nil, syntax.Block(loop.For, append(first, loop.Body)...)
	return append(before, &loop)
}
