package live

import (
	"errors"
	"slices"

	"github.com/dop251/goja"

	"github.com/filbert/filbert/engine"
	"github.com/filbert/filbert/glue/seam"
	"github.com/filbert/filbert/storage"
	"github.com/filbert/filbert/storage/jsonc"
)

// script is a TypeScript instance as an engine.Behavior.
type script struct {
	kind   *scriptType // first, so that a hook's call finds it and the script's object in one cache line
	script seam.Script
	// called holds the start-up hooks that it has been through.
	called      engine.HookSet
	lastStartUp engine.Hook
	// shelved holds play's values of fields that an edit removed, in case the edit is undone.
	shelved  map[string]goja.Value
	released releasedScript
}

func (k *scriptType) New(instance *engine.Instance) (engine.Behavior, error) {
	r, s := k.runtime, &script{script: seam.Script{Instance: instance}, kind: k}
	outer := r.seal
	r.seal = seam.Seal{Where: inConstructor}
	object, err := k.make(seam.Context{}, r.restartedObject(instance))
	r.seal = outer
	if err != nil {
		return nil, err
	}
	s.script.Object = object
	if slices.ContainsFunc(k.fields, func(slot fieldSlot) bool { return slot.shared || slot.get != nil }) {
		err = r.Do(seam.Context{}, func() {
			k.copySharedDefaults(object)
			k.guardVectors(object)
		})
	}
	if err == nil {
		err = r.b.Handles.Attach(&s.script)
	}
	return s, err
}

// restartedObject gives the emptied object of a script that is being restarted, so that whoever holds it holds the new one.
func (r *Runtime) restartedObject(instance *engine.Instance) *goja.Object {
	old, ok := instance.Predecessor().(*script)
	if !ok || old.kind.runtime != r {
		return nil
	}
	for _, key := range slices.Backward(old.script.Object.GetOwnPropertyNames()) {
		if old.script.Object.Delete(key) != nil {
			return nil // it has sealed itself
		}
	}
	return old.script.Object
}

func (s *script) Hooks() engine.HookSet { return s.kind.hooks }
func (s *script) Release()              { s.kind.runtime.b.Detach(&s.script) }

func (s *script) context() seam.Context { return seam.Context{Script: &s.script} }

func (s *script) Call(hook engine.Hook, args *engine.HookArgs) error {
	r := s.kind.runtime
	if hook == engine.OnEvent {
		s.event(args)
		return nil
	}
	call := s.kind.callable(hook)
	if hook.IsStartUp() {
		s.called, s.lastStartUp = s.called.With(hook), hook
	}
	// A hook may be a field, or play may have put another function there. For the
	// hooks of every step, looking is skipped unless some code could have done that.
	if r.assignsHooks || hook.Signature() != engine.TakesDelta {
		if current := s.script.Object.Get(hook.String()); current != goja.Value(s.kind.methods[hook]) {
			var ok bool
			if call, ok = goja.AssertFunction(current); !ok {
				return nil
			}
		}
	}
	r.Run(seam.Context{Script: &s.script, Origin: hook}, call, s.script.Object, r.arguments(hook, args)...)
	return nil
}

func (r *Runtime) arguments(hook engine.Hook, args *engine.HookArgs) []goja.Value {
	b := r.b
	switch hook.Signature() {
	case engine.TakesDelta:
		if r.deltaValue == nil || r.delta != args.Delta {
			r.delta, r.deltaValue = args.Delta, []goja.Value{r.VM.ToValue(args.Delta)}
		}
		return r.deltaValue
	case engine.TakesMessage:
		return []goja.Value{r.VM.ToValue(args.Name), b.Values.FromGo(args.Payload), b.Handles.Entity(args.Other)}
	case engine.TakesOther:
		return []goja.Value{b.Handles.Entity(args.Other)}
	case engine.TakesContact:
		return []goja.Value{b.Handles.Entity(args.Other), b.Values.Contact(args.Contact)}
	case engine.TakesField:
		return []goja.Value{r.VM.ToValue(args.Name), r.oldValue(*args.Type, args.Payload)}
	}
	return nil
}

// oldValue gives what a field held before an edit, for onFieldChanged.
func (r *Runtime) oldValue(t storage.Type, value storage.Value) (old goja.Value) {
	if data, isData := value.(*jsonc.Node); isData {
		field := storage.Field{Type: t}
		read, _, err := field.Read(data, nil)
		if err != nil {
			return r.b.Values.FromJSON(data)
		}
		value = read
	}
	old = goja.Undefined()
	r.options.World.Report(r.Do(seam.Context{}, func() {
		old, _ = r.b.Values.ToScript(t, value, nil) // a reference that has gone is null
	}))
	return old
}

// method finds one of the author's own methods, and not one of Script's.
func (s *script) method(name string) (call goja.Callable) {
	r := s.kind.runtime
	_ = r.Do(s.context(), func() { // a getter that throws is no method
		if method, ok := s.script.Object.Get(name).(*goja.Object); ok && name != "constructor" && r.b.Objects.Kind(method) == seam.FunctionObject && (codeOf(method) != "" || method.Get(boundTarget) != nil) {
			call, _ = goja.AssertFunction(method)
		}
	})
	return call
}

func (s *script) event(args *engine.HookArgs) {
	r := s.kind.runtime
	call, values := s.method(args.Name), fromGo(r.b, args.Args)
	if call == nil {
		call, values = s.method(engine.OnEvent.String()), slices.Insert(values, 0, r.VM.ToValue(args.Name))
	}
	if args.Handled = call != nil; args.Handled {
		if result, ok := r.Run(s.context(), call, s.script.Object, values...); ok {
			args.Result = r.b.Values.Payload(result)
		}
	}
}

func fromGo(b *seam.Runtime, args []any) []goja.Value {
	values := make([]goja.Value, len(args))
	for i, arg := range args {
		values[i] = b.Values.FromGo(arg)
	}
	return values
}

// Field gives plain data wherever that fits the type, since hosts and the digests of recordings rest on it.
func (s *script) Field(index int) (value storage.Value) {
	r := s.kind.runtime
	if err := r.Do(s.context(), func() { value = s.kind.plain(index, s.script.Object.Get(s.kind.fields[index].key)) }); err != nil {
		return jsonc.NewNull() // a save says why
	}
	return value
}

// plain reads a field's value by its type, or as JSON if play has put something else there.
func (k *scriptType) plain(index int, value goja.Value) storage.Value {
	field, values := &k.schema.Fields[index], k.runtime.b.Values
	if absent := value == nil || goja.IsUndefined(value); absent && !field.Nullable {
		return field.Type.Zero()
	} else if absent {
		value = goja.Null()
	}
	var read storage.Value
	var misfit error
	// Reading a view of a destroyed entity throws. That must not cost the rest of the record that holds it.
	if thrown := k.runtime.VM.Try(func() { read, misfit = values.FromScript(field.Type, value) }); thrown != nil {
		return values.ToJSON(value)
	}
	if misfit != nil {
		read, _, misfit = values.Stored(field.Type, value)
	}
	if misfit != nil {
		return values.ToJSON(value)
	}
	return read
}

// stored reads a field's value for storage to keep. It gives JSON if the value does not fit the type.
func (k *scriptType) stored(index int, value goja.Value) storage.Value {
	data, losses := k.exact(index, value)
	if data == nil || data.Kind == jsonc.Null {
		return k.plain(index, value)
	}
	read, _, err := k.schema.Fields[index].Read(data, nil)
	if err != nil || slices.ContainsFunc(losses, func(loss seam.Loss) bool { return loss.Misfit }) {
		return data
	}
	return read
}

func (s *script) SetField(index int, value storage.Value) (err error) {
	r, key := s.kind.runtime, s.kind.fields[index].key
	failure := r.Do(s.context(), func() {
		var made goja.Value
		if made, err = r.b.Values.ToScript(s.kind.schema.Fields[index].Type, value, s.script.Object.Get(key)); err == nil {
			_, isTagged := value.(storage.Tagged)
			if initial := s.kind.initial(index); goja.IsNull(made) && !isTagged && initial != nil && goja.IsUndefined(initial) {
				made = goja.Undefined() // files have only null for an optional field that is not set
			}
			must(s.script.Object.Set(key, made))
		}
	})
	return errors.Join(err, failure)
}

// StateEntry is one value of a script that is not a @field.
type StateEntry struct {
	Name string `json:"name"`
	Text string `json:"text"`
}

// PrivateState shows a script's other fields, for an inspector. A native behaviour has none.
func PrivateState(instance *engine.Instance) (state []StateEntry) {
	s, ok := instance.Behavior().(*script)
	if !ok {
		return nil
	}
	const longest = 400
	r := s.kind.runtime
	_ = r.Do(s.context(), func() { // what can be shown is shown
		for _, property := range r.b.Objects.Properties(s.script.Object) {
			isField := slices.ContainsFunc(s.kind.fields, func(slot fieldSlot) bool { return slot.key == property.Name })
			if isField || isEngineKey(property.Name) || property.Value == nil {
				continue
			}
			text := []rune(r.b.Printer.Format(property.Value))
			state = append(state, StateEntry{displayName(property.Name), string(text[:min(len(text), longest)])})
		}
	})
	return state
}
