// Package engine is the world that scripts run in: entities, their hierarchy
// and transforms, the fixed clock, input, scenes and prefabs, and the lifecycle
// of behaviours. It knows no scripting language; package scripting adds TypeScript.
//
// A World and everything reached from it belong to one goroutine. Only
// [World.Post] may be called from another.
package engine
