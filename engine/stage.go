package engine

// stage is how far an instance has come in its life.
//
//	             onEnable
//	attach ─► off ◄─────► on
//	           │ onDisable │
//	           └─────┬─────┘
//	                 │ onDestroy, after onDisable if it was on
//	                 ▼
//	               ended ─► released
//
// reconcile moves an instance between off and on, to follow Instance.wanted. The
// stage changes just before the hook runs. There are three ways to move with no hook:
//
//   - Remove, and the end of a run, go from any stage straight to released.
//   - Recreate goes back to off, since the behaviour is a new one.
//   - Resume goes back to off if onEnable failed, so that it is tried again.
//
// The hooks that run only once are not stages, because a reload can add or retry
// any one of them. Instance.passed records those.
type stage uint8

const (
	stageOff      stage = iota // onEnable has not run, or onDisable has run since
	stageOn                    // onEnable has run, and an onDisable is owed
	stageEnded                 // onDestroy has been called; other scripts can still reach it
	stageReleased              // it is off its entity, and has no behaviour
)

// holds is the set of reasons for which an instance stays at its stage, whatever
// it is wanted to be. Each comes and goes by itself: a faulted script can lose its class.
// Being destroyed overrides them all.
type holds uint8

const (
	// heldForTurn lasts while a batch is brought up, so that no onEnable runs before
	// the last onAwake. An instance that is already on goes on running.
	heldForTurn holds = 1 << iota
	// heldByFault lasts from Fail until Resume. The instance is paused.
	heldByFault
	// heldForClass lasts from Park until Retype. The instance is paused, and gets not even onDestroy.
	heldForClass
)

func (h holds) has(reasons holds) bool { return h&reasons != 0 }
func (h *holds) add(reason holds)      { *h |= reason }
func (h *holds) lift(reason holds)     { *h &^= reason }

// wanted reports whether the instance should be on.
func (in *Instance) wanted() bool { return in.enabled && !in.doomed && in.entity.activeInHierarchy }

// paused reports whether hooks and timers pass the instance by until a reload.
func (in *Instance) paused() bool { return in.holds.has(heldByFault | heldForClass) }

func (in *Instance) ended() bool { return in.stage >= stageEnded }

// callable reports whether a start-up hook or onReload may run.
func (in *Instance) callable() bool { return !in.paused() && !in.ended() }

// turnOff runs no hook.
func (in *Instance) turnOff() {
	if in.stage == stageOn {
		in.stage = stageOff
	}
}

// Valid is false once the instance is removed or its entity's onDestroy hooks have run.
func (in *Instance) Valid() bool { return in.stage != stageReleased }

// Running reports whether hooks and timers reach the instance now.
func (in *Instance) Running() bool {
	// The stage alone lags while a subtree's onDisable hooks take their turns.
	return in.stage == stageOn && in.wanted() && !in.paused()
}

// Faulted reports whether an error has paused the instance until the next good reload.
func (in *Instance) Faulted() bool { return in.holds.has(heldByFault) }

// Parked reports whether the instance is waiting for its class to come back.
func (in *Instance) Parked() bool { return in.holds.has(heldForClass) }

// Doomed reports whether BehaviorStore.Destroy has been called on the instance.
func (in *Instance) Doomed() bool { return in.doomed }
