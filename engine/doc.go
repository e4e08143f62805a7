// Package engine is the world that scripts run in: entities, their hierarchy
// and transforms, the fixed clock, input, scenes and prefabs, and the lifecycle
// of behaviours. It knows no scripting language; package scripting adds TypeScript.
//
// A World and everything reached from it belong to one goroutine. Only
// [World.Post] may be called from another.
//
// A behaviour is the code and fields of a script or of a Go struct, and an
// [Instance] is its place on an entity. A run lasts from [World.Play], or the
// loading of a saved game, until the next of those or [World.Stop]. Entities,
// instances and jobs end with their run. What [World.Input], [World.Behaviors],
// [World.Physics] and [World.Random] give lasts as long as the world.
package engine
