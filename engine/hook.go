package engine

import (
	"github.com/go-gl/mathgl/mgl64"

	"github.com/filbert/filbert/storage"
)

// Hook is a method that the engine calls on a behaviour.
type Hook uint8

// The hooks. NoHook stands for timers, listeners and coroutines.
const (
	NoHook Hook = iota
	OnCreate
	OnAwake
	OnEnable
	OnStart
	OnUpdate
	OnLateUpdate
	OnRender
	OnDisable
	OnDestroy
	OnMessage
	OnEvent
	OnTriggerEnter
	OnTriggerStay
	OnTriggerExit
	OnCollisionEnter
	OnCollisionStay
	OnCollisionExit
	OnFieldChanged
	OnReload
	// HookCount is one more than the last hook.
	HookCount
)

// Signature says which of HookArgs a hook takes.
type Signature uint8

// The signatures.
const (
	TakesNothing Signature = iota
	TakesDelta             // Delta
	TakesMessage           // Name, Payload, Other
	TakesEvent             // Name, Args; gives Result and Handled
	TakesOther             // Other
	TakesContact           // Other, Contact
	TakesField             // Name, Payload, Type
)

// hooks is the one table of hooks. A native behaviour's method has the same
// name with a capital. A new hook is a constant, a row and a call.
var hooks = [HookCount]struct {
	name      string
	signature Signature
	doc       string
}{
	NoHook:           {"timers", TakesNothing, ""},
	OnCreate:         {"onCreate", TakesNothing, "Runs once, when the fields are set, even on an inactive entity."},
	OnAwake:          {"onAwake", TakesNothing, "Runs once, the first time that the entity is active in the hierarchy."},
	OnEnable:         {"onEnable", TakesNothing, "Runs whenever the script becomes enabled on an active entity."},
	OnStart:          {"onStart", TakesNothing, "Runs once, before the first update."},
	OnUpdate:         {"onUpdate", TakesDelta, "Runs every step, before physics."},
	OnLateUpdate:     {"onLateUpdate", TakesDelta, "Runs every step, after physics."},
	OnRender:         {"onRender", TakesDelta, "Runs every frame. It may only read the world and call Draw."},
	OnDisable:        {"onDisable", TakesNothing, "Runs whenever the script stops being enabled on an active entity."},
	OnDestroy:        {"onDestroy", TakesNothing, "Runs once, when the script or its entity is destroyed, and at Stop."},
	OnMessage:        {"onMessage", TakesMessage, "Receives what is sent to the entity."},
	OnEvent:          {"onEvent", TakesEvent, "Receives the host's events for which the script has no method."},
	OnTriggerEnter:   {"onTriggerEnter", TakesOther, "Runs when an overlap with a trigger begins."},
	OnTriggerStay:    {"onTriggerStay", TakesOther, "Runs on each later step of the overlap."},
	OnTriggerExit:    {"onTriggerExit", TakesOther, "Runs when the overlap ends."},
	OnCollisionEnter: {"onCollisionEnter", TakesContact, "Runs when a contact between solids begins."},
	OnCollisionStay:  {"onCollisionStay", TakesContact, "Runs on each later step of the contact."},
	OnCollisionExit:  {"onCollisionExit", TakesContact, "Runs when the contact ends."},
	OnFieldChanged:   {"onFieldChanged", TakesField, "Runs after a field is tuned from the inspector, the console or the scene file."},
	OnReload:         {"onReload", TakesNothing, "Runs after a live reload has given the script new code."},
}

// String gives the name that scripts use.
func (h Hook) String() string { return hooks[h].name }

// Signature says which arguments the hook takes.
func (h Hook) Signature() Signature { return hooks[h].signature }

// Doc gives a sentence on when the hook runs.
func (h Hook) Doc() string { return hooks[h].doc }

// IsStartUp reports whether the hook is part of bringing an instance up.
func (h Hook) IsStartUp() bool { return h >= OnCreate && h <= OnStart }

// HookSet is a set of hooks.
type HookSet uint64

// Has reports whether the set holds a hook.
func (s HookSet) Has(hook Hook) bool { return s&(1<<hook) != 0 }

// With gives the set with a hook added.
func (s HookSet) With(hook Hook) HookSet { return s | 1<<hook }

func (s HookSet) without(hook Hook) HookSet { return s &^ (1 << hook) }

// HookArgs carries a hook's arguments. It is good only for the call.
type HookArgs struct {
	Delta   float64
	Name    string
	Payload any
	Type    *storage.Type // of a changed field's old value
	Other   *Entity
	Contact Contact

	Args    []any
	Result  any
	Handled bool
}

// Contact is where two solids touch. Normal points away from the other one.
type Contact struct {
	Point, Normal mgl64.Vec3
}

// Exporter is a script's value on its way to Go code, converted only if it gets there.
type Exporter interface {
	Export() any
}

func exported(value any) any {
	if foreign, ok := value.(Exporter); ok {
		return foreign.Export()
	}
	return value
}
