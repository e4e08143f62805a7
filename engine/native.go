package engine

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/filbert/filbert/storage"
	"github.com/filbert/filbert/storage/diag"
)

// Tick is what each hook of a native behaviour receives first. The hooks are
// methods named like a script's, with a capital:
//
//	OnUpdate(t Tick)          and the other hooks without arguments
//	OnMessage(t Tick, name string, payload any, sender *Entity)
//	OnEvent(t Tick, name string, args []any) any
//	OnTriggerEnter(t Tick, other *Entity)
//	OnCollisionEnter(t Tick, other *Entity, contact Contact)
//	OnFieldChanged(t Tick, name string, old storage.Value)
//	OnAfterLoad(t Tick, version int)
//
// The methods `Order() int`, `Formerly() []string` and `MemorySize() int` stand
// for a script's statics. A panic pauses the instance, as a throw does a script.
type Tick struct {
	World  *World
	Entity *Entity
	Self   *Instance
	Input  *InputSample
	Driven *Entity // may be nil
	Delta  float64
	Step   int64 // steps completed
}

// After runs do once, after seconds of scaled time.
func (t Tick) After(seconds float64, do func(Tick)) *Job {
	return t.World.Schedule(t.Self, ScaledTime, seconds, nativeWork(func(job *Job, _ any, _ *Entity) { do(job.owner.tick()) }))
}

// Every runs do again and again, seconds of scaled time apart.
func (t Tick) Every(seconds float64, do func(Tick)) *Job {
	return t.World.Schedule(t.Self, ScaledTime, seconds, nativeWork(func(job *Job, _ any, _ *Entity) {
		job.Repeat(seconds)
		do(job.owner.tick())
	}))
}

// On runs do for each Emit of an event.
func (t Tick) On(event string, do func(t Tick, payload any)) *Job {
	return t.World.Listen(t.Self, event, nativeWork(func(job *Job, payload any, _ *Entity) { do(job.owner.tick(), exported(payload)) }))
}

type nativeWork func(job *Job, payload any, sender *Entity)

func (a nativeWork) Run(job *Job, payload any, sender *Entity) (err error) {
	defer recovered(&err)
	a(job, payload, sender)
	return nil
}

func (nativeWork) Cancelled(*Job) {}

func (in *Instance) tick() Tick {
	w := in.entity.world
	time := w.Time()
	return Tick{World: w, Entity: in.entity, Self: in, Input: &w.input.sample, Driven: w.Driven(), Delta: time.Delta, Step: time.Step}
}

// Native gives the pointer to a native behaviour's struct, or nil for a script.
func (in *Instance) Native() any {
	if native, ok := in.behavior.(*nativeBehavior); ok {
		return native.value.Addr().Interface()
	}
	return nil
}

type nativeType struct {
	*structType
	hooks   HookSet
	methods [HookCount]int
}

var nativeSignatures = map[Signature]reflect.Type{
	TakesNothing: reflect.TypeFor[func(Tick)](),
	TakesDelta:   reflect.TypeFor[func(Tick)](),
	TakesMessage: reflect.TypeFor[func(Tick, string, any, *Entity)](),
	TakesEvent:   reflect.TypeFor[func(Tick, string, []any) any](),
	TakesOther:   reflect.TypeFor[func(Tick, *Entity)](),
	TakesContact: reflect.TypeFor[func(Tick, *Entity, Contact)](),
	TakesField:   reflect.TypeFor[func(Tick, string, storage.Value)](),
}

func newNativeType(name string, prototype any) (*nativeType, error) {
	fields, err := newStructType(name, prototype)
	if err != nil {
		return nil, err
	}
	t := &nativeType{structType: fields}
	if p, ok := prototype.(interface{ Order() int }); ok {
		t.schema.Order = p.Order()
	}
	if p, ok := prototype.(interface{ Formerly() []string }); ok {
		t.schema.Formerly = p.Formerly()
	}
	if p, ok := prototype.(interface{ MemorySize() int }); ok {
		t.schema.MemorySize, err = RoundMemorySize(p.MemorySize())
		if err != nil {
			return nil, err
		}
	}
	return t, t.findHooks(reflect.ValueOf(prototype))
}

func (t *nativeType) findHooks(pointer reflect.Value) error {
	var names []string
	for hook := OnCreate; hook < HookCount; hook++ {
		name := "O" + hook.String()[1:]
		names = append(names, name)
		if method, found := pointer.Type().MethodByName(name); found {
			if got, want := pointer.Method(method.Index).Type(), nativeSignatures[hook.Signature()]; got != want {
				return fmt.Errorf("%s must be a %s, not a %s", name, want, got)
			}
			t.hooks, t.methods[hook] = t.hooks.With(hook), method.Index
		}
	}
	for method := range pointer.Type().Methods() {
		takesTick := method.Type.NumIn() > 1 && method.Type.In(1) == reflect.TypeFor[Tick]()
		if hint := diag.Hint(method.Name, names); takesTick && hint != "" && !slices.Contains(names, method.Name) {
			return fmt.Errorf("%s is not a hook%s", method.Name, hint)
		}
	}
	return nil
}

func (t *nativeType) Schema() *storage.Schema { return t.schema }

func (t *nativeType) New(in *Instance) (Behavior, error) {
	return &nativeBehavior{kind: t, instance: in, value: t.make(in.entity.world)}, nil
}

// maxNativeDepth stands in for a script's call depth, since Go cannot recover from a full stack.
const maxNativeDepth = 2000

type nativeBehavior struct {
	kind     *nativeType
	instance *Instance
	value    reflect.Value
}

func (b *nativeBehavior) Hooks() HookSet { return b.kind.hooks }

func (b *nativeBehavior) Call(hook Hook, args *HookArgs) (err error) {
	if !b.kind.hooks.Has(hook) {
		return nil
	}
	if b.instance.store().depth > maxNativeDepth {
		return fmt.Errorf("hooks are nested deeper than the limit of %d; does one keep causing another?", maxNativeDepth)
	}
	defer recovered(&err)
	tick, pointer := b.instance.tick(), b.value.Addr()
	// The hooks of every step skip reflection, which allocates.
	switch hook {
	case OnUpdate:
		pointer.Interface().(interface{ OnUpdate(Tick) }).OnUpdate(tick)
		return nil
	case OnLateUpdate:
		pointer.Interface().(interface{ OnLateUpdate(Tick) }).OnLateUpdate(tick)
		return nil
	case OnRender:
		pointer.Interface().(interface{ OnRender(Tick) }).OnRender(tick)
		return nil
	case OnTriggerStay:
		pointer.Interface().(interface{ OnTriggerStay(Tick, *Entity) }).OnTriggerStay(tick, args.Other)
		return nil
	case OnCollisionStay:
		pointer.Interface().(interface{ OnCollisionStay(Tick, *Entity, Contact) }).OnCollisionStay(tick, args.Other, args.Contact)
		return nil
	}
	switch method := pointer.Method(b.kind.methods[hook]).Interface().(type) {
	case func(Tick):
		method(tick)
	case func(Tick, string, any, *Entity):
		method(tick, args.Name, exported(args.Payload), args.Other)
	case func(Tick, string, []any) any:
		args.Result, args.Handled = method(tick, args.Name, args.Args), true
	case func(Tick, *Entity):
		method(tick, args.Other)
	case func(Tick, *Entity, Contact):
		method(tick, args.Other, args.Contact)
	case func(Tick, string, storage.Value):
		method(tick, args.Name, args.Payload)
	}
	return nil
}

func (b *nativeBehavior) Field(index int) storage.Value {
	return b.kind.getFor(b.instance.entity, b.value, index)
}

func (b *nativeBehavior) SetField(index int, value storage.Value) error {
	b.kind.set(b.instance.entity.world, b.value, index, value)
	return nil
}

func (b *nativeBehavior) Release() {}
