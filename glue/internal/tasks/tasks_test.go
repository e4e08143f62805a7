package tasks_test

import (
	"testing"

	"github.com/filbert/filbert/glue/internal/gluetest"
	"github.com/filbert/filbert/glue/internal/handles"
)

func newRig(t *testing.T, members string) (*gluetest.Rig, *handles.Script) {
	rig := gluetest.New(t)
	return rig, rig.AddScript("s", "class extends Script { seen = []; "+members+" }")
}

func TestTimersAndListeners(t *testing.T) {
	rig, _ := newRig(t, "")
	rig.Eval(`
		var once = s.after(0.04, function () { this.seen.push("after") });
		s.after(0.04, () => s.seen.push("cancelled")).cancel();
		s.on("ping", (payload, sender) => s.seen.push(payload + sender.name));
		s.emit("ping", "from ");
		clearTimeout(setTimeout(() => s.seen.push("cleared"), 1));
		setTimeout((word) => s.seen.push(word), 60, "timeout");`)
	rig.Expect("[once.pending, ...s.seen]", "[ true, 'from s' ]")
	rig.Step(6)
	rig.Expect("[once.pending, ...s.seen]", "[ false, 'from s', 'after', 'timeout' ]")
}

func TestAnIntervalOfInfinityRestsUntilItIsLess(t *testing.T) {
	rig, _ := newRig(t, "pause = Infinity; count = 0")
	rig.Eval("s.every(() => s.pause, () => s.count++)")
	rig.Step(5)
	rig.Expect("s.pause = 0; s.count", "0")
	rig.Step(5)
	rig.Expect("s.count", "4")
}

func TestCancellingATaskRunsItsFinallyAndLeavesItsTimers(t *testing.T) {
	rig, _ := newRig(t, `async work(word) {
		this.after(0.04, () => this.seen.push("timer"));
		try { await this.nextStep(); this.seen.push(word); await this.wait(9); } catch (e) { this.seen.push(e.name); throw e; }
	}`)
	rig.Eval(`var task = s.start(s.work, "began")`)
	rig.Step(2)
	rig.Expect("task.pending", "true")
	rig.Eval("task.cancel()")
	rig.Step(4)
	rig.Expect("[task.pending, ...s.seen]", "[ false, 'began', 'Cancelled', 'timer' ]")
	if !rig.Tasks.IsCancelled(rig.Eval("new Cancelled()")) || rig.Tasks.IsCancelled(rig.Eval("new Error()")) {
		t.Error("Cancelled is not told from other errors")
	}
}

func TestUntilWaitsForItsTest(t *testing.T) {
	rig, _ := newRig(t, "ready = false")
	rig.Eval(`s.until(function () { return this.ready; }).then(() => s.seen.push("resumed"))`)
	rig.Step(3)
	rig.Expect("s.ready = true; s.seen", "[]")
	rig.Step(1)
	rig.Expect("s.seen", "[ 'resumed' ]")
}

func TestAFailingCallbackPausesItsScriptOrElseEnds(t *testing.T) {
	rig, script := newRig(t, "")
	rig.Eval(`setInterval(() => { throw new Error("ownerless"); }, 0); s.after(0, () => { throw new Error("owned"); })`)
	rig.Step(4)
	if !script.Instance.Faulted() || len(rig.Reported) != 2 {
		t.Errorf("faulted: %v, reported: %q", script.Instance.Faulted(), rig.Reported)
	}
}

func TestTheTasksOfAForgottenScriptEnd(t *testing.T) {
	rig, script := newRig(t, "async work() { await this.wait(9); }")
	rig.Expect("var task = s.start(s.work); task.pending", "true")
	rig.Detach(script)
	rig.Expect("task.pending", "false")
}
