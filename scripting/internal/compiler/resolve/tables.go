// Package resolve is the compiler's second pass. It finds what each name in a
// recognised file means, and makes the tables that all later work reads: the
// variables, scopes, functions, classes, private slots and statements.
//
// The rules are those of a JavaScript module, which is always strict:
//
//   - let, const, class and a function in a block belong to that block.
//   - var belongs to the function, wherever it is declared. Declared again, or
//     with a parameter's name, it is the same variable.
//   - A function has up to four scopes, outermost first: its own name, its
//     context (arguments and new.target, which an arrow lacks), its parameters, and its body.
//   - A class has one scope, for itself, its private slots and its temporaries.
//   - A name that no scope declares is a global.
package resolve

import (
	"github.com/dop251/goja/ast"

	"github.com/filbert/filbert/scripting/internal/compiler/recognise"
	"github.com/filbert/filbert/scripting/internal/compiler/syntax"
	"github.com/filbert/filbert/storage/diag"
)

// File is a resolved file. It never changes.
type File struct {
	*recognise.File
	// Entries holds every row of every table. Compiled code names a row by its index here.
	Entries    []Entry
	Top        *Scope
	Variables  []*Variable // those that live on the file's scope object
	Functions  []*Function
	Classes    []*Class
	Statements []*Statement // the top level
	Calls      []*Call
	Requires   []*Require
	// Evals is true if the file calls eval directly, and so may use any name that is in scope.
	Evals bool
	// Members counts the uses of each name after a dot, and SuperMembers those of them that follow `super`.
	Members, SuperMembers map[string]int
	// Values holds the names and short strings that
	// are used other than to define or call a method, as onUpdate is in `this.onUpdate = idle`.
	Values map[string]bool
	// Globals gives the first mention of each name that nothing in the file declares. It may be nil.
	Globals map[string]ast.Node

	references map[ast.Node]*Variable
	rows       map[ast.Node][]Entry
}

// Entry is a row of any table.
type Entry interface{ Row() *Row }

// Row is what all entries have.
type Row struct {
	ID   int
	Node ast.Node
}

// Row makes each table's type an Entry.
func (r *Row) Row() *Row { return r }

// VariableKind says how a variable was declared.
type VariableKind uint8

// The kinds of variable.
const (
	Let VariableKind = iota
	Const
	Var
	DeclaredFunction
	Parameter
	OwnName   // of a function expression, inside it
	Context   // arguments or new.target
	Import    // holds an imported file
	Temporary // esbuild's, at the top level
	Slot      // holds the key of a #private
	ClassPart // a class's name for itself, or one of its temporaries
)

// Variable is one declared name. Its Node is the identifier that first declares it.
type Variable struct {
	row
	Name     string // as the author wrote it
	Spelling string // in the built code
	Kind     VariableKind
	Scope    *Scope
	// Key is its property on the file's scope object, or "" if it does not live there.
	Key string
	// Initializer is the value in `const name = value`, a parameter's default, or the declared function. It is nil in a pattern.
	Initializer ast.Expression
	Declaration *Statement // that first declares one with a Key
	// Part is `value.name`, for a variable declared as `const { name } = value`.
	Part ast.Expression
	// Bare is true if it is declared with no value at all, as in `let name;`.
	Bare bool
	// Assigned is true if anything but its one declaration writes to it.
	Assigned bool
	// Hidden is true if the author did not declare it.
	Hidden  bool
	Class   *Class   // that it is part of, or holds for the compiler
	Require *Require // of an Import
}

// HoldsClass reports whether a variable is the one by which the compiler knows a class.
func (v *Variable) HoldsClass() bool { return v.Class != nil && v.Class.Self == v }

// row gives the other tables a Row under a name that leaves the method free.
type row = Row

// ScopeKind says what a scope belongs to.
type ScopeKind uint8

// The kinds of scope.
const (
	TopScope ScopeKind = iota
	NameScope
	ContextScope
	ParameterScope
	BlockScope // also a function's body
	LoopScope  // the head of a loop, which each turn has anew
	CatchScope
	SwitchScope
	ClassScope
)

// Scope is a set of variables that come into being together.
type Scope struct {
	row
	Kind      ScopeKind
	Parent    *Scope
	Function  *Function // nil at the top level
	Variables []*Variable
	// Shared is true if a closure or a suspended coroutine can hold it, so that newer code may need it.
	Shared bool

	named map[string]*Variable
}

// Local reports whether a scope's variables are JavaScript's own, and not the file's.
func (s *Scope) Local() bool {
	class, isClass := s.Node.(*syntax.Class)
	return s.Kind != TopScope && (!isClass || !class.Hoisted)
}

// Use is one mention of a variable of the file, or of an imported name.
type Use struct {
	Variable *Variable
	Member   string // the imported name; "" for the whole of an import
}

// Code is what a function and a top-level statement have in common. It leaves out the functions inside them.
type Code struct {
	Uses []Use
	// UsesGlobals is true if it mentions globalThis, or assigns to a member of a global.
	UsesGlobals bool
}

// Function is a function, arrow, method or constructor.
type Function struct {
	row
	Code
	// Name is for reports, such as "Hero.fire" or "a closure in Hero.onStart". OwnName is what its name property gives.
	Name, OwnName    string
	Source           string // its built text, which goja keeps with each closure
	Async, Generator bool
	Arrow            bool
	Parent           *Function
	Statement        *Statement // at the top level, that it is in
	Outer            *Scope     // where it is made
	Parameters, Body *Scope
	// Method is its definition in Class. InObject is true for a method of an object literal.
	Method      *ast.MethodDefinition
	Kind        ast.PropertyKind // method, get or set; "" for a plain function
	Class       *Class
	InObject    bool
	Constructor bool
	// Declared is true for the file's own functions and the methods of its classes. There is one of each.
	Declared bool
	// Free lists the local variables of other functions that it uses, or that the functions inside it do.
	Free                []*Variable
	UsesThis, UsesSuper bool
	Evals               bool // it calls eval directly, or a function inside it does
	// Shadowed is a name that a field initializer uses, and that this constructor hides from it. Only an eval makes that possible.
	Shadowed string
	// Redeclares is true if a var or a function in its body has a parameter's name. Tangled is true if its
	// parameters need a scope apart from its body: a closure in a default sees such a one, or eval may.
	Redeclares, Tangled bool
	Points              []*Point // its waits
}

// Point is a place at which a coroutine can go over to newer code: a statement in which it waits, or a turn.
type Point struct {
	row
	// Turn is true for the start of each turn of a loop that waits. Node is then the loop's body.
	Turn     bool
	Function *Function
	Scope    *Scope
	// Path lists the statements round it, from the function's body inwards.
	Path []ast.Node
	// InFinally is true inside a finally block, where what was being thrown or returned cannot be seen.
	InFinally bool
}

// Loop gives the loop that a turn belongs to.
func (p *Point) Loop() ast.Node { return p.Path[len(p.Path)-1] }

// Loop is a for-of or for-in with a Point in it, whose iterator newer code may need.
type Loop struct{ row }

// Class is a class, at the top level or not.
type Class struct {
	row
	Name      string
	Statement *Statement // at the top level, that it is in
	Syntax    *syntax.Class
	Scope     *Scope
	Self      *Variable
	// Brand holds the key of the property that marks its instances. It is nil if they have no #private member.
	Brand *Variable
	Slots []*PrivateSlot
	// LastPrivate is the last slot that its constructor fills.
	LastPrivate *syntax.Field
	Constructor *Function
	Methods     []*Function
	Fields      []*Field // of its instances, in order
	Statics     []*Field
}

// PrivateSlot is a #private field of a class, or the mark for its #private methods.
type PrivateSlot struct {
	*syntax.Slot
	Holder *Variable
}

// Field is one field that a class declares, or that its constructor sets in a plain statement.
type Field struct {
	row
	Class *Class
	// Name is "hp" or "#hp". It is "" if the key is computed.
	Name  string
	Value ast.Expression // nil if it has no initializer
	// Set is true for `this.hp = 3` in the constructor.
	Set bool
}

// Statement is one top-level statement.
type Statement struct {
	row
	Code
	Index     int
	Declares  []*Variable
	Functions []*Function // all that are in it, at any depth
	Class     *Class      // that it defines, or whose statics it makes
	Defines   bool        // it is the statement that defines Class
}

// Call is a call that may start a timer, a listener or a task, going by its name. Only its result tells.
type Call struct {
	row
	Name     string
	Function *Function
	Scope    *Scope
}

// Symbol is a call of Symbol at the top level, whose result must outlast an edit.
type Symbol struct{ row }

// Require is one imported specifier.
type Require struct {
	Specifier string
	Place     diag.Place
	Uses      []NamedUse
	Eager     bool // the file's top level uses it
	Star      bool // export * from it
}

// NamedUse is an imported name, and the member of it that is read, if one is.
type NamedUse struct {
	Name, Member string
	Local        string // what the file calls it
	Place        diag.Place
}

// Variable gives what an identifier or a new.target means, or nil for a global.
func (f *File) Variable(name ast.Node) *Variable { return f.references[name] }

// Rows gives the entries whose Node is this one.
func (f *File) Rows(node ast.Node) []Entry { return f.rows[node] }

// Find gives a node's entry in one table, or nil.
func Find[T Entry](f *File, node ast.Node) (none T) {
	for _, entry := range f.rows[node] {
		if found, ok := entry.(T); ok {
			return found
		}
	}
	return none
}

// PlaceOf gives where the author wrote an entry.
func (f *File) PlaceOf(entry Entry) diag.Place {
	start := entry.Row().Node
	// esbuild calls an import as `(0, file.name)()`, and the source map has no place for the 0.
	if call, isCall := Head(start).(*ast.CallExpression); isCall && call.Idx0() == start.Idx0() {
		if callee, isPair := call.Callee.(*ast.SequenceExpression); isPair {
			start = callee.Sequence[len(callee.Sequence)-1]
		}
	}
	return f.Place(start.Idx0())
}

// Home gives the nearest function that is not an arrow, whose this and super a function has. It is nil at the top level.
func (f *Function) Home() *Function {
	for f != nil && f.Arrow {
		f = f.Parent
	}
	return f
}

// TurnOf gives the turn of a statement, or nil unless it is a loop that waits.
func (f *File) TurnOf(statement ast.Node) *Point {
	if body := LoopBody(statement); body != nil {
		return Find[*Point](f, body)
	}
	return nil
}

// LoopBody gives nil for anything but a loop.
func LoopBody(statement ast.Node) ast.Statement {
	switch n := statement.(type) {
	case *ast.ForStatement:
		return n.Body
	case *ast.ForOfStatement:
		return n.Body
	case *ast.ForInStatement:
		return n.Body
	case *ast.WhileStatement:
		return n.Body
	case *ast.DoWhileStatement:
		return n.Body
	}
	return nil
}

// Head gives the expression that a statement works out first and once, such as the test of an if. It may be nil.
func Head(statement ast.Node) ast.Expression {
	switch n := statement.(type) {
	case *ast.ExpressionStatement:
		return n.Expression
	case *ast.LexicalDeclaration, *ast.VariableStatement:
		return syntax.Bindings(n)[0].Initializer
	case *ast.ReturnStatement:
		return n.Argument
	case *ast.ThrowStatement:
		return n.Argument
	case *ast.IfStatement:
		return n.Test
	case *ast.SwitchStatement:
		return n.Discriminant
	case *ast.ForOfStatement:
		return n.Source
	case *ast.ForInStatement:
		return n.Source
	}
	return nil
}
