package live

import (
	"weak"

	"github.com/dop251/goja"
	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/token"

	"github.com/filbert/filbert/scripting/internal/compiler/resolve"
	"github.com/filbert/filbert/scripting/internal/compiler/syntax"
)

// This file is movedvalues.go for a local of a closure or of a suspended call. Those can be reached only at a hand-over:
//
//	async run() { let wave = 0; … }   becomes   wave = 0; async run() { … this.wave++ … }   or back

// passage is how a value gets between a local and the field or the module variable that it has become, or was.
type passage struct {
	// variable is the module variable. If it is nil, key is a field of the call's `this`.
	variable *identity
	key      string
	// values holds, for each script or for none, the default of an added home, or the value of a deleted one. The first call takes it.
	values map[weak.Pointer[goja.Object]]goja.Value
}

// planPassages pairs the locals that the edit deleted with the homes that it added, and the reverse.
func (t *reload) planPassages() {
	if len(t.addedHomes) > 0 {
		for _, id := range t.deleted {
			t.planPromotion(id)
		}
	}
	if len(t.deletedHomes) == 0 {
		return
	}
	for _, m := range t.stale {
		if t.next[m] == nil {
			continue
		}
		for _, entry := range m.version.file.Entries {
			if local, ok := entry.(*resolve.Variable); ok && isLastingLocal(local) {
				t.planDemotion(m.version.identity(local))
			}
		}
	}
}

func isLastingLocal(variable *resolve.Variable) bool {
	return variable.Key == "" && !variable.Hidden && variable.Scope.Shared && variable.Scope.Function != nil && variable.Kind != resolve.DeclaredFunction
}

func (t *reload) planPromotion(id *identity) {
	local, ok := id.entry.(*resolve.Variable)
	if !ok || !isLastingLocal(local) {
		return
	}
	function := id.version.identity(local.Scope.Function)
	if function.gone {
		return
	}
	set(t, &id.passage, t.passageTo(t.addedHomes, function.site, local))
}

func (t *reload) planDemotion(id *identity) {
	local := id.entry.(*resolve.Variable)
	function, inherited := t.previous[id.version.identity(local.Scope.Function)]
	if _, had := t.previous[id]; !inherited || had && !t.revived[id] {
		return
	}
	set(t, &id.passage, t.passageTo(t.deletedHomes, function, local))
}

// passageTo finds the homes that a version of a local's function uses under that local's name. It may give nil.
func (t *reload) passageTo(homes []*home, function site, local *resolve.Variable) *passage {
	way := &passage{values: map[weak.Pointer[goja.Object]]goja.Value{}}
	use, assigned := findUse(function, local.Name)
	if use == nil {
		return nil
	}
	if home := function.entry.(*resolve.Function).Home(); home != nil && home.Class != nil {
		for _, method := range home.Class.Methods {
			_, there := findUse(site{function.version, method}, local.Name)
			assigned = assigned || there && !method.Constructor
		}
	}
	if named := function.version.variablesNamedBy(use); len(named) == 1 {
		way.variable = named[0]
	}
	for _, h := range homes {
		isField := h.script != nil && h.holder == h.script.script.script.Object
		switch {
		// A number that nothing changes follows its new default, as `const damage = 5` does into `damage = 7`.
		case h.moved || bareName(h.name) != bareName(local.Name) || !assigned && !isAnObject(h.value):
		case way.variable == nil && isField:
			way.key, way.values[weak.Make(h.holder)] = h.key, h.value
		case way.variable != nil && h.holder == way.variable.version.module.scope:
			way.values[weak.Pointer[goja.Object]{}] = h.value
		}
	}
	if len(way.values) == 0 {
		return nil
	}
	return way
}

// findUse gives a place where a function uses a field or a module variable of some name, or nil, and says whether it assigns to it.
func findUse(function site, name string) (use ast.Node, assigned bool) {
	file := function.version.file
	isUse := func(node ast.Node) bool {
		variable := file.Variable(node)
		return bareName(file.OwnMember(node)) == bareName(name) || variable != nil && variable.Key != "" && variable.Name == name
	}
	syntax.Walk(function.entry.Row().Node, func(node ast.Node) bool {
		if isUse(node) {
			use = node
		}
		switch n := node.(type) {
		case *ast.AssignExpression:
			assigned = assigned || isUse(n.Left)
		case *ast.UnaryExpression:
			assigned = assigned || (n.Operator == token.INCREMENT || n.Operator == token.DECREMENT) && isUse(n.Operand)
		}
		return true
	})
	return use, assigned
}

// take gives what a passage holds for a call, once. It may be nil.
func (r *Runtime) take(way *passage, this goja.Value) goja.Value {
	var key weak.Pointer[goja.Object]
	if way.variable == nil {
		object, _ := this.(*goja.Object)
		key = weak.Make(object)
	}
	value := way.values[key]
	if value != nil {
		r.ifReloading(func() { way.values[key] = value })
		delete(way.values, key)
	}
	return value
}

// demote gives each local that was a field or a module variable the value that it had there.
func (b *binding) demote() {
	r := b.version.runtime
	for scope, lent := range b.frames {
		for _, variable := range scope.Variables {
			id := b.version.identity(variable)
			if id.passage == nil {
				continue
			}
			if value := r.take(id.passage, b.this); value != nil {
				was := lent.cells[id]
				lent.cells[id] = &cell{value: value}
				r.ifReloading(func() { lent.cells[id] = was })
			}
		}
	}
}

// promote gives each field or module variable that was one of some old locals that local's value, unless play has set it meanwhile.
func (r *Runtime) promote(lent loan) {
	for _, each := range lent.frames {
		for id, local := range each.cells {
			if !id.gone || id.passage == nil || local.peek(r.VM) == nil {
				continue
			}
			way := id.passage
			start := r.take(way, lent.this)
			if start == nil {
				continue
			}
			holder, _ := lent.this.(*goja.Object)
			key := way.key
			if way.variable != nil {
				holder, key = way.variable.version.module.scope, way.variable.entry.(*resolve.Variable).Key
			}
			if same(holder.Get(key), start) {
				r.ifReloading(func() { must(holder.Set(key, start)) })
				must(holder.Set(key, local.peek(r.VM)))
			}
		}
	}
}
