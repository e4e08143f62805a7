package core

import (
	"reflect"
	"strings"
	"sync"
	"unsafe"

	"github.com/dop251/goja"
	"github.com/dop251/goja/file"
	"github.com/dop251/goja/unistring"
)

// Name is the name of a property or a variable.
type Name = unistring.String

// Program is the code of one function, or of a file's top level.
type Program struct {
	Code     []Instruction
	FuncName Name
	Src      *file.File
	SrcMap   []struct{ PC, SrcPos int }
}

// ProgramOf opens a program.
func ProgramOf(program *goja.Program) *Program { return (*Program)(unsafe.Pointer(program)) }

type stackFrame struct {
	Prg      *Program
	FuncName Name
	PC       int
}

// FrameAt gives an instruction's place, as a stack trace would.
func (p *Program) FrameAt(pc int) goja.StackFrame {
	return *(*goja.StackFrame)(unsafe.Pointer(&stackFrame{p, p.FuncName, pc}))
}

// Instruction is one of goja's, or a *Hook. goja's own interface has the same one method, so each can run the other's.
type Instruction interface{ exec(*VM) }

// Hook takes the place of an instruction.
type Hook struct {
	Original Instruction
	Handler  Handler
}

// Handler does what a hook's instruction would, and any that follow. It leaves PC at the next one to run.
type Handler interface {
	Handle(vm *VM, original Instruction)
}

func (h *Hook) exec(vm *VM) { h.Handler.Handle(vm, h.Original) }

// Unhooked gives goja's own instruction.
func Unhooked(instruction Instruction) Instruction {
	if hook, isHook := instruction.(*Hook); isHook {
		return hook.Original
	}
	return instruction
}

// Op is an instruction as data.
type Op struct {
	// Name is that of its type in goja, without any leading underscore.
	Name string
	// N is its number, if it is one: a count, a variable's place or the distance of a jump.
	N     int
	value reflect.Value
}

// Describe is by reflection, and so is for compiling and not for running.
func Describe(instruction Instruction) Op {
	value := reflect.Indirect(reflect.ValueOf(Unhooked(instruction)))
	op := Op{Name: strings.TrimPrefix(value.Type().Name(), "_"), value: value}
	if value.CanInt() {
		op.N = int(value.Int())
	} else if value.CanUint() {
		op.N = int(value.Uint())
	}
	return op
}

// Key gives the name of the property or the global that it uses.
func (op Op) Key() Name {
	if op.value.Kind() == reflect.Struct {
		return Name(op.value.FieldByName("name").String())
	}
	return Name(op.value.String())
}

// Field gives one of the numbers of an instruction that has several.
func (op Op) Field(name string) int {
	field := op.value.FieldByName(name)
	if field.CanInt() {
		return int(field.Int())
	}
	return int(field.Uint())
}

// StashPlace gives where the captured variable that it uses is: how many scopes out, and at which index there.
func (op Op) StashPlace() (level, index int) {
	const indexBits = 24
	return int(uint32(op.N) >> indexBits), op.N & (1<<indexBits - 1)
}

// Flag gives one of the booleans of an instruction.
func (op Op) Flag(name string) bool { return op.value.FieldByName(name).Bool() }

// Constant gives what a loadVal loads.
func (op Op) Constant() goja.Value {
	copied := reflect.New(op.value.Type())
	copied.Elem().Set(op.value)
	return (*loadVal)(copied.UnsafePointer()).V
}

type loadVal struct{ V goja.Value }

// JumpOf gives how far an instruction may jump, and false if it never does. A try is not counted.
// In goja the jumps, and no others, are int32s.
func JumpOf(instruction Instruction) (distance int, jumps bool) {
	if value := reflect.ValueOf(Unhooked(instruction)); value.Kind() == reflect.Int32 {
		return int(value.Int()), true
	}
	return 0, false
}

// Inner is a program that an instruction makes a function or a class of.
type Inner struct {
	*Program
	Role Role
}

// Role says what a program is the code of.
type Role uint8

// The roles.
const (
	OfFunction Role = iota
	OfConstructor
	OfNoFunction // a file's top level, or the initializers of a class's fields
)

var roles = map[string]Role{"ctor": OfConstructor, "initFields": OfNoFunction}

var programFields sync.Map // of reflect.Type to []reflect.StructField

// AppendInner adds the programs that an instruction holds.
func AppendInner(list []Inner, instruction Instruction) []Inner {
	value := reflect.ValueOf(instruction)
	if value.Kind() != reflect.Pointer || value.Type().Elem().Kind() != reflect.Struct {
		return list
	}
	value = value.Elem()
	for _, field := range programFieldsOf(value.Type()) {
		if program := value.FieldByIndex(field.Index).UnsafePointer(); program != nil {
			list = append(list, Inner{(*Program)(program), roles[field.Name]})
		}
	}
	return list
}

func programFieldsOf(kind reflect.Type) (fields []reflect.StructField) {
	if known, found := programFields.Load(kind); found {
		return known.([]reflect.StructField)
	}
	for _, field := range reflect.VisibleFields(kind) {
		if field.Type == reflect.TypeFor[*goja.Program]() {
			fields = append(fields, field)
		}
	}
	programFields.Store(kind, fields)
	return fields
}
