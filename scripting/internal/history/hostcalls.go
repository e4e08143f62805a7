package history

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/filbert/filbert/engine"
	"github.com/filbert/filbert/scripting/internal/recording"
	"github.com/filbert/filbert/storage/jsonc"
)

// This file notes what the host tells scripts, between steps or within one of its calls, and tells them again in a playback.

// notingHost is false inside a hook, since playing that hook again makes the call again.
func (h *History) notingHost() bool { return h.noting() && h.world.HostsTurn() }

// NoteMethod notes that the host is about to call a script's method.
func (h *History) NoteMethod(instance *engine.Instance, method string, args []any) {
	if h.notingHost() {
		h.noteHostCall(hostCall{kind: recording.Method, to: instance.Entity(), script: instance.TypeName(), name: method, args: args})
	}
}

// NoteFunction notes that the host is about to call a function that a file exports.
func (h *History) NoteFunction(file, name string, args []any) {
	if h.notingHost() {
		h.noteHostCall(hostCall{kind: recording.Function, script: file, name: name, args: args})
	}
}

// NoteEvent notes a call of [engine.Entity.Event].
func (h *History) NoteEvent(to *engine.Entity, name string, args []any) {
	if h.notingHost() {
		h.noteHostCall(hostCall{kind: recording.HostEvent, to: to, name: name, args: args})
	}
}

// NoteMessage notes a call of [engine.Entity.Send], or of [engine.World.Emit] if to is nil.
func (h *History) NoteMessage(to *engine.Entity, name string, payload any, sender *engine.Entity) {
	if _, fromScript := payload.(engine.Exporter); fromScript || !h.notingHost() {
		return
	}
	h.noteHostCall(hostCall{kind: recording.Message, to: to, name: name, args: []any{payload, sender}})
}

type hostCall struct {
	kind         recording.Kind
	to           *engine.Entity // nil for every listener
	script, name string
	args         []any
}

func (h *History) noteHostCall(call hostCall) {
	args, changed, err := recording.EncodeArguments(h.world, call.args)
	if err != nil {
		h.leaveOut(fmt.Sprintf("the host's %s %q", call.kind, call.name))
		h.warnOnce(call, fmt.Sprintf("cannot be recorded, so a rewind or a replay will leave it out: %v", err))
		return
	}
	if changed != nil && h.mayReachNative(call) {
		h.warnOnce(call, fmt.Sprintf("has a %v in it, which a rewind or a replay can give again to scripts, but not to native behaviours", changed))
	}
	stored := &recording.HostCall{Script: call.script, Name: call.name, Arguments: args}
	if call.to != nil {
		stored.Entity = call.to.Key()
	}
	h.noteTold(recording.Event{Kind: call.kind, Call: stored})
}

func (h *History) mayReachNative(call hostCall) bool {
	isNative := func(instance *engine.Instance) bool { return instance.Native() != nil }
	switch {
	case call.kind == recording.Method || call.kind == recording.Function:
		return false
	case call.to != nil:
		return slices.ContainsFunc(h.world.Behaviors().On(call.to), isNative)
	}
	return slices.ContainsFunc(h.world.Behaviors().All(nil), isNative)
}

func (h *History) warnOnce(call hostCall, trouble string) {
	h.warn(fmt.Sprintf("the host's %s %q %s", call.kind, call.name, trouble))
}

// NoteField notes a call of [engine.Instance.SetField].
func (h *History) NoteField(instance *engine.Instance, name string, value *jsonc.Node) {
	if h.notingHost() {
		entity, script := instance.Entity().Key(), instance.TypeName()
		nth := slices.Index(h.scriptsOn(entity, script), instance)
		h.noteTold(recording.Event{Kind: recording.Assign, Edit: &engine.Edit{Entity: entity, Script: script, Nth: nth, Field: name, Value: value}})
	}
}

// repeatHostCall drops results and errors, which went to the host the first time.
// Under edited code, whoever got the call may be gone.
func (h *History) repeatHostCall(kind recording.Kind, call *recording.HostCall) {
	args, err := recording.DecodeArguments(call.Arguments, h.world.ByKey)
	if err != nil {
		h.world.Report(err)
		return
	}
	to := h.world.ByKey(call.Entity)
	switch {
	case kind == recording.Function:
		_, _ = h.scripts.CallExport(call.Script, call.Name, args)
	case to == nil && (call.Entity != "" || kind != recording.Message):
	case kind == recording.Method:
		h.repeatMethod(call.Entity, call.Script, call.Name, args)
	case kind == recording.HostEvent:
		_, _, _ = to.Event(call.Name, args...)
	default:
		payload, sender := recording.MessageParts(args)
		if to == nil {
			_ = h.world.Emit(call.Name, payload, sender)
		} else {
			_ = to.Send(call.Name, payload, sender)
		}
	}
}

// repeatJSONCall repeats a call from a recording of version 1, whose arguments are plain JSON.
func (h *History) repeatJSONCall(edit *engine.Edit) {
	var args []any
	if json.Unmarshal([]byte(edit.Value.String()), &args) == nil {
		h.repeatMethod(edit.Entity, edit.Script, edit.Field, args)
	}
}

// repeatMethod calls the script that a host's handle would hold.
func (h *History) repeatMethod(entity, script, method string, args []any) {
	instances := h.scriptsOn(entity, script)
	if len(instances) > 0 && instances[0].Behavior() != nil && !instances[0].Parked() {
		_, _ = h.scripts.Call(instances[0], method, args)
	}
}

func (h *History) repeatAssign(edit *engine.Edit) {
	instances := h.scriptsOn(edit.Entity, edit.Script)
	if edit.Nth >= 0 && edit.Nth < len(instances) {
		_ = instances[edit.Nth].SetField(edit.Field, edit.Value)
	}
}

// scriptsOn lists an entity's scripts of one type, which may go by a former name.
func (h *History) scriptsOn(key, script string) (instances []*engine.Instance) {
	entity, kind := h.world.ByKey(key), h.world.Behaviors().Type(script)
	if !entity.Valid() || kind == nil {
		return nil
	}
	for _, instance := range h.world.Behaviors().On(entity) {
		if instance.Type() == kind {
			instances = append(instances, instance)
		}
	}
	return instances
}
