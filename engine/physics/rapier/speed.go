package rapier

import "errors"

const (
	// Rapier slows every body to defaultMaxSpeed, which is less than a bullet's. The limit
	// is raised, and not removed, since it keeps a wild force from overflowing single precision.
	defaultMaxSpeed = 400
	maxSpeed        = 1e5
	// maxSpeedOffset is where Rapier's integration parameters hold that limit.
	maxSpeedOffset = 48
)

// raiseSpeedLimit writes to the wasm's memory, since no export sets the limit. The package's version is exact, so its layout is too.
func (w *world) raiseSpeedLimit() {
	if w.err != nil {
		return
	}
	memory, address := w.module.Memory(), uint32(w.rawParameters)+maxSpeedOffset
	if value, _ := memory.ReadFloat32Le(address); value != defaultMaxSpeed || !memory.WriteFloat32Le(address, maxSpeed) {
		w.fail("setting the speed limit", errors.New("it is not where this version should have it"))
	}
}
