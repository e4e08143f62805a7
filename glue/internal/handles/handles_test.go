package handles_test

import (
	"testing"

	"github.com/dop251/goja"

	"github.com/filbert/filbert/engine"
	"github.com/filbert/filbert/glue/internal/gluetest"
)

func TestEachThingHasOneHandle(t *testing.T) {
	rig := gluetest.New(t)
	script := rig.AddScript("door", "class extends Script {}")
	rig.Expect(`[Scene.find("door") === door.entity, door.entity.transform === door.transform, door.transform.scale === door.transform.scale]`, "[ true, true, true ]")
	for code, isOne := range map[string]bool{"door": true, "door.entity": true, `door.entity.getScript("Probe")`: true, "door.transform": false, "({})": false, "1": false} {
		if got := rig.Handles.EntityOf(rig.Eval(code)); (got == script.Instance.Entity()) != isOne {
			t.Errorf("%s stands for %v", code, got)
		}
	}
	rig.Expect(`door.entity.nme = "x"`, `throws TypeError: Entity has no property "nme"; did you mean "name"?`)
}

func TestEachTransformVectorIsItsOwn(t *testing.T) {
	rig := gluetest.New(t)
	rig.Eval(`var parent = Scene.create("P"), child = Scene.create("C"), t = child.transform;
		child.parent = parent;
		parent.transform.position.x = 10;
		parent.transform.scale = new Vec3(2, 2, 2);
		t.position.y = 1;
		t.worldScale.z = 6;`)
	rig.Expect("[t.position, t.worldPosition, t.scale, t.worldScale].join(' ')", "(0, 1, 0) (10, 2, 0) (1, 1, 3) (2, 2, 6)")
	rig.Eval("parent.transform.rotation = new Quat(0, 1, 0, 0)")
	rig.Expect("[t.rotation, t.worldRotation].join(' ')", "(0, 0, 0, 1) (0, 1, 0, 0)")
}

func TestAConstructionIsAllowedOnce(t *testing.T) {
	rig := gluetest.New(t)
	const refusal = "throws TypeError: a script cannot be made with new; use entity.addScript"
	rig.Expect("class Door extends Script { hits = 0 }; new Door()", refusal)
	rig.Handles.PrepareConstruction(rig.Eval("var old = { hits: 5 }; old").(*goja.Object))
	rig.Expect("[new Door() === old, old]", "[ true, Door { hits: 0 } ]")
	rig.Expect("new Door()", refusal)
	rig.Handles.PrepareConstruction(nil)
	rig.EndCall()
	rig.Expect("new Door()", refusal)
}

func TestADetachedScriptCanBeReadButNotUsed(t *testing.T) {
	rig := gluetest.New(t)
	script := rig.AddScript("door", "class Door extends Script { hits = 2 }")
	rig.Detach(script)
	rig.Expect("[door.hits, door.enabled]", "[ 2, false ]")
	rig.Expect("door.after(1, () => {})", "throws Script.after: this Door "+engine.ErrDestroyed.Error())
	if rig.Handles.EntityOf(script.Object) != script.Instance.Entity() {
		t.Error("it no longer stands for its entity")
	}
}
