package live

import (
	"fmt"
	"slices"

	"github.com/dop251/goja"
	"github.com/dop251/goja/ast"

	"github.com/filbert/filbert/glue/seam"
	"github.com/filbert/filbert/scripting/internal/compiler/resolve"
	"github.com/filbert/filbert/scripting/internal/compiler/syntax"
)

// This file keeps a suspended call out of new code that takes one of its locals for another sort of value:
//
//	for (const kind of ["rat", "bat"]) { await this.wait(1); spawn(kind); }
//	for (const kind of [{ name: "rat", count: 2 }, …]) { await this.wait(1); spawn(kind.name); } // this turn still has "rat"
//
// A record or an object of a class does not count, since its members may be optional.

// memberRead is a `local.name` in a function, for a local that is never assigned.
type memberRead struct {
	local *resolve.Variable
	name  string
}

func (v *version) memberReadsIn(function *resolve.Function) []memberRead {
	reads, known := v.memberReads[function]
	if known {
		return reads
	}
	syntax.Walk(function.Node, func(node ast.Node) bool {
		if dot, isDot := node.(*ast.DotExpression); isDot {
			if local := v.file.Variable(dot.Left); local != nil && local.Key == "" && !local.Assigned && !local.Hidden {
				reads = append(reads, memberRead{local, dot.Identifier.Name.String()})
			}
		}
		return true
	})
	if v.memberReads == nil {
		v.memberReads = map[*resolve.Function][]memberRead{}
	}
	v.memberReads[function] = reads
	return reads
}

// misread names a member that only the new code reads of a local, and that its value cannot have. It is nil if there is none.
func (b *binding) misread(old site, next *resolve.Point) error {
	v, r := b.version, b.version.runtime
	for _, read := range v.memberReadsIn(next.Function) {
		id, held := v.identity(read.local), b.frames[read.local.Scope]
		readBefore := func(was memberRead) bool { return was.name == read.name && old.version.identity(was.local) == id }
		if held == nil || slices.ContainsFunc(old.version.memberReadsIn(old.entry.(*resolve.Point).Function), readBefore) {
			continue
		}
		if value := held.cells[id].peek(r.VM); r.cannotHave(value, read.name) {
			return fmt.Errorf("the new code reads `%s.%s`, and this call's %[1]s is %[3]s", read.local.Name, read.name, r.b.Printer.Describe(value))
		}
	}
	return nil
}

func (r *Runtime) cannotHave(value goja.Value, member string) bool {
	if value == nil || goja.IsUndefined(value) || goja.IsNull(value) {
		return false
	}
	object, isObject := value.(*goja.Object)
	return (!isObject || r.b.Objects.Kind(object) == seam.VectorObject) && value.ToObject(r.VM).Get(member) == nil
}

func (r *Runtime) warnOfHeldBack(co *coroutine, old site, why error) {
	function := old.entry.(*resolve.Point).Function
	if id := old.version.identity(function); id.reported != id.version {
		r.reportOldCode(onOldCode(id, site{old.version, function}, why.Error()+"; it takes the new code once that has another value", r.callStaysOld(co)))
	}
}
