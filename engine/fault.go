package engine

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/filbert/filbert/internal/plural"
	"github.com/filbert/filbert/storage/diag"
)

// ErrRunaway marks an error from code that outran its budget. It pauses every instance of the type.
var ErrRunaway = errors.New("runaway script")

// FaultPolicy says what an error in a behaviour does. The zero policy pauses the instance until the next good reload.
type FaultPolicy struct {
	// GoOn only reports it: the failed hook, timer or task ends, and the instance runs on. An instance is
	// still paused if it fails to start up, since it is half made, and so is a script that outruns a limit.
	GoOn bool
	// Limit is how many faults GoOn allows an instance in a minute of play. One more pauses it. The default is 100.
	Limit int
}

// lapses counts the faults that an instance has been allowed in the minute from a step.
type lapses struct {
	from  int64
	count int
}

// faultLog gathers faults, so that one bug in a thousand instances is one report with a count.
type faultLog struct {
	all      []*diag.Diagnostic          // the distinct faults since the last good reload
	known    map[string]*diag.Diagnostic // those of all that count their repeats, by script and place
	reported int                         // how many of all the host has been given
	total    int                         // every fault of the run, repeats included

	paused   []*Instance
	excused  map[*Instance]lapses
	runaways map[BehaviorType]bool // a new instance of one of these starts paused
	warned   map[string]bool
	dangling []*Instance
	unread   []*unreadFile
}

// maxDistinctFaults bounds the log when messages differ from instance to instance.
const maxDistinctFaults = 100

// Fail reports an error, and pauses the instance until the next good reload unless the
// [FaultPolicy] lets it go on. hook is the one to blame: a start-up hook
// is tried again after that reload.
func (in *Instance) Fail(hook Hook, err error) {
	s := in.store()
	s.record(in, err)
	if s.excuse(in, hook, err) {
		return
	}
	if !in.Faulted() {
		in.failedHook = hook
		s.asks.blamePause(in)
	}
	s.pause(in)
	if errors.Is(err, ErrRunaway) && in.kind != nil {
		if s.faults.runaways == nil {
			s.faults.runaways = map[BehaviorType]bool{}
		}
		s.faults.runaways[in.kind] = true
		for _, other := range s.ofType(in.kind) {
			s.pause(other)
		}
	}
}

// excuse reports whether the policy lets an instance go on after an error.
func (s *BehaviorStore) excuse(in *Instance, hook Hook, err error) bool {
	policy, clock, log := s.world.options.Faults, &s.world.run.clock, &s.faults
	halfMade := in.behavior == nil || hook.IsStartUp() || !in.passed.Has(OnCreate) || in.from.owesAfterLoad
	if !policy.GoOn || halfMade || in.Faulted() || errors.Is(err, ErrRunaway) {
		return false
	}
	if log.excused == nil {
		log.excused = map[*Instance]lapses{}
	}
	if len(log.excused) > 2*s.count { // a game may keep spawning a broken script
		maps.DeleteFunc(log.excused, func(in *Instance, _ lapses) bool { return in.ended() })
	}
	so := log.excused[in]
	if so.count == 0 || float64(clock.completed-so.from) >= 60*clock.rate {
		so = lapses{from: clock.completed}
	}
	so.count++
	log.excused[in] = so
	if so.count <= policy.Limit {
		return true
	}
	s.asks.blameFault(s.log(in, fmt.Errorf("it is paused, after more than %s in a minute", plural.Count(policy.Limit, "fault"))))
	return false
}

// Fault reports an error from code that no instance owns.
func (s *BehaviorStore) Fault(err error) { s.record(nil, err) }

func (s *BehaviorStore) pause(in *Instance) {
	if in.Faulted() || in.ended() {
		return
	}
	in.holds.add(heldByFault)
	s.faults.paused = appendUnended(s.faults.paused, in)
	s.relist(in)
}

// appendUnended prunes the ended instances, so that a game that keeps spawning a broken script does not keep them all.
func appendUnended(list []*Instance, in *Instance) []*Instance {
	return appendPruned(list, in, (*Instance).ended)
}

// appendPruned drops the items that are over before it lets the list grow, so ending one needs no search.
func appendPruned[T any](list []T, item T, isOver func(T) bool) []T {
	if len(list) == cap(list) {
		list = slices.DeleteFunc(list, isOver)
		list = slices.Grow(list, len(list)+1)
	}
	return append(list, item)
}

func (s *BehaviorStore) record(in *Instance, err error) {
	s.faults.total++
	s.asks.blameFault(s.log(in, err))
}

// log keeps a fault to be reported, or counts it if it is known. It gives the log's entry, or nil if the log is full.
func (s *BehaviorStore) log(in *Instance, err error) *diag.Diagnostic {
	log := &s.faults
	fault := *diag.From(err)[0]
	if in != nil {
		fault.Script, fault.Entity = in.TypeName(), in.entity.name
	}
	key := fault.Script + "\x00" + fault.Place.String()
	if fault.Line == 0 {
		key += fault.Message
	}
	if known := log.known[key]; known != nil {
		known.Count++
		return known
	}
	if len(log.all) >= maxDistinctFaults {
		s.warnOnce(diag.Warnf(diag.Place{}, "there are more than %d different faults; the rest are not shown", maxDistinctFaults))
		return nil
	}
	if log.known == nil {
		log.known = map[string]*diag.Diagnostic{}
	}
	fault.Count = 1
	// A fault with no script and no line comes from the console. Each of those is
	// reported, or typing the same mistake a second time would get no answer.
	if in != nil || fault.Line > 0 {
		log.known[key] = &fault
	}
	log.all = append(log.all, &fault)
	return &fault
}

// FlushFaults reports the faults that are new. The world does so after each step and each edit.
func (s *BehaviorStore) FlushFaults() {
	log := &s.faults
	for log.reported < len(log.all) {
		fault := *log.all[log.reported]
		log.reported++
		s.world.Report(&fault)
	}
}

// Faults lists the distinct faults since the last good reload, with their counts.
func (s *BehaviorStore) Faults() []diag.Diagnostic {
	faults := make([]diag.Diagnostic, len(s.faults.all))
	for i, fault := range s.faults.all {
		faults[i] = *fault
	}
	return faults
}

// FaultCount gives the number of faults since Play began.
func (s *BehaviorStore) FaultCount() int { return s.faults.total }

// clear follows a good reload. The total, the warnings given and the dangling references stay.
func (log *faultLog) clear() {
	*log = faultLog{total: log.total, warned: log.warned, dangling: log.dangling}
}

// forget drops the faults of instances that are recreated, so that they can be reported again.
func (log *faultLog) forget(instances []*Instance) {
	scripts := map[string]bool{}
	for _, in := range instances {
		scripts[in.TypeName()] = true
		delete(log.excused, in)
	}
	log.drop(func(fault *diag.Diagnostic) bool { return scripts[fault.Script] })
}

// drop takes some faults out of the log, and with them the instances that are no longer paused.
func (log *faultLog) drop(isOver func(*diag.Diagnostic) bool) {
	log.paused = slices.DeleteFunc(log.paused, func(in *Instance) bool { return !in.Faulted() })
	log.reported = len(slices.DeleteFunc(slices.Clone(log.all[:log.reported]), isOver))
	log.all = slices.DeleteFunc(log.all, isOver)
	maps.DeleteFunc(log.known, func(_ string, fault *diag.Diagnostic) bool { return isOver(fault) })
}

// firstWarning is true the first time that it is asked about a key in a run.
func (log *faultLog) firstWarning(key string) bool {
	if log.warned[key] {
		return false
	}
	if log.warned == nil {
		log.warned = map[string]bool{}
	}
	log.warned[key] = true
	return true
}

// warnOnce keeps a warning about a prefab's value from repeating for every copy.
func (s *BehaviorStore) warnOnce(warning *diag.Diagnostic) {
	if s.faults.firstWarning(warning.Error()) {
		s.world.Report(warning)
	}
}

// recovered turns a panic in a host's code into an error.
func recovered(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("panic in Go code: %v", cause)
	}
}
