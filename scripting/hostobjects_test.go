package scripting_test

import (
	"context"
	"fmt"
	"runtime"
	"strings"
	"testing"
	"weak"

	"github.com/filbert/filbert/glue"
	"github.com/filbert/filbert/scripting"
)

const holdsBag = `@field count = 0; bag!: Inventory;
	onCreate() { this.bag = Bags.open(); }
	onUpdate() { this.count = this.bag.add("nut"); }`

func TestAGoObjectHasOneScriptObject(t *testing.T) {
	for _, history := range []bool{false, true} {
		g := playBound(t, history, holdsBag+` take(bag: Inventory) { return bag === this.bag ? bag : null; }`)
		g.steps(2)
		g.edit(`"nut"`, `"acorn"`)
		g.steps(1)
		g.expect(`[$("E0").bag === Bags.open(), Bags.all()[0] instanceof Inventory, Inventory.empty() === Inventory.empty(), Bags.open()]`, "[ true, true, false, [Inventory] ]")
		g.expect(`InternalCalls.Inventory_Count(Bags.open())`, "3")
		g.expect(`Bags.open().add.call({}, "x")`, "throws Inventory.add: its receiver: want an object of the class Inventory, got {}")
		g.expect(`(Bags.open() as any).size = 1`, `throws cannot set "size"`)
		g.expect(`new (Inventory as any)()`, "throws cannot be made with new")
		hero, err := g.world.Script(g.world.ByKey("E0").ID(), "Hero")
		g.check(err)
		if got, err := hero.Call("take", g.bag); got != g.bag || err != nil || fmt.Sprint(g.bag.items) != "[nut nut acorn]" {
			t.Errorf("got %v, %v; the bag holds %v", got, err, g.bag.items)
		}
		g.expectReports()
	}
}

func TestAGoObjectIsFreedOnceScriptsDropIt(t *testing.T) {
	var made []weak.Pointer[inventory]
	g := playBound(t, false, `first?: Inventory; onUpdate() { const bag = InternalCalls.Bags_Make(); bag.add("nut"); this.first ??= bag; }`,
		glue.Call{Name: "Bags_Make", Func: func() *inventory {
			bag := &inventory{}
			made = append(made, weak.Make(bag))
			return bag
		}})
	g.steps(100)
	runtime.GC()
	for i, bag := range made[:99] { // the last may still be on the script's stack
		if alive := bag.Value() != nil; alive != (i == 0) {
			t.Errorf("object %d is alive: %v", i, alive)
		}
	}
	g.expect(`$("E0").first.count()`, "1")
}

func TestAnEditKeepsTheGoObjectsInADefault(t *testing.T) {
	g := playBound(t, false, `own = Inventory.make(1); pace = 1;
		static table = { bag: Inventory.make(2), size: 1, spare: [Inventory.make(3), Inventory.make(4)] };
		bags() { return [this.own, Hero.table.bag, ...Hero.table.spare]; }
		onUpdate() { for (const bag of this.bags()) bag.add("nut"); }`,
		glue.Call{Name: "Inventory_Make", Access: glue.Pure, Func: func(int) *inventory { return &inventory{} }})
	g.steps(3)
	for _, edit := range []struct{ old, with, said, counts string }{
		{"pace = 1", "pace = 2", "", "3,3,3,3"},
		{"size: 1", "size: 2", "kept Hero.table.bag", "3,3,3,3"},
		{"make(1)", "make(9)", "kept Hero.own", "3,3,3,3"},
		{"make(4)", "make(4), Inventory.make(5)", "kept Hero.table.spare", "3,3,3,3,0"},
	} {
		g.edit(edit.old, edit.with)
		g.expect(`$("E0").bags().map((bag) => bag.count()).join()`, edit.counts)
		if report := g.reloads[len(g.reloads)-1].String(); !strings.Contains(report, edit.said) || edit.said == "" && strings.Contains(report, "kept") {
			t.Errorf("after the edit to %s: %s", edit.with, report)
		}
	}
}

func TestADefaultThatIsTheHostsOwnObjectStaysOneObject(t *testing.T) {
	bags := []*inventory{{}, {items: []string{"nut"}}}
	g := playBound(t, false, `own = Inventory.of(0); static shelf = { bag: Inventory.of(0), size: 1 };`,
		glue.Call{Name: "Inventory_Of", Access: glue.Pure, Func: func(i int) *inventory { return bags[i] }})
	g.edit("size: 1", "size: 2")
	g.check(g.world.ReloadAll())
	g.expect(`[$("E0").own === Inventory.of(0), Hero.shelf.bag === Inventory.of(0), Hero.shelf.size]`, "[ true, true, 2 ]")
	for _, edit := range []struct{ old, with, place string }{{"own = Inventory.of(0)", "own = Inventory.of(1)", `$("E0").own`}, {"of(0), size", "of(1), size", "Hero.shelf.bag"}} {
		g.edit(edit.old, edit.with)
		if report := g.reloads[len(g.reloads)-1].String(); g.eval(edit.place+".count()") != "1" && !strings.Contains(report, "kept") {
			t.Errorf("%s did not follow the edit: %s", edit.place, report)
		}
	}
	if said := g.reloads[0].String(); strings.Contains(said, "kept") {
		t.Error(said)
	}
}

func TestAGoObjectOutlastsARewind(t *testing.T) {
	g := playBound(t, true, holdsBag+` own!: Inventory; onStart() { this.own = Inventory.empty(); this.own.add("key"); } take(bag: Inventory) { this.own = bag; }`)
	g.steps(10)
	g.eval(`$("E0").own = null`)
	runtime.GC()
	g.rewind(6)
	g.expect(`[$("E0").count, $("E0").bag === Bags.open(), $("E0").own.count()]`, "[ 4, true, 1 ]")
	_, _, err := g.world.ByKey("E0").Event("take", g.bag)
	g.check(err)
	g.steps(2)
	g.rewind(1)
	g.expect(`$("E0").own === $("E0").bag`, "true")
	g.expectReports()
}

func TestAnObjectOfARecordedRunIsAskedForAgain(t *testing.T) {
	g := playBound(t, true, holdsBag)
	g.steps(3)
	next, how := resumed(t, holdsBag, func(g *boundGame) { g.steps(3) })
	if how != scripting.ResumedWhole {
		t.Errorf("it resumed as %v: %v", how, next.problems)
	}
	next.expect(`Bags.all()[0] === $("E0").bag`, "true")
	for _, g := range []*boundGame{g.replayed(), next} {
		g.expect(`$("E0").count`, "3")
		g.steps(2)
		g.rewind(1)
		g.expect(`[$("E0").bag === Bags.open(), $("E0").bag.count()]`, "[ true, 2 ]")
		g.expectReports("the Inventory that Bags.open gave in the recorded run is not in this one, so that call was made again")
	}
}

func TestAnObjectThatCannotBeAskedForAgainIsNamed(t *testing.T) {
	const body = `@field turns = 0; bag!: Inventory; onCreate() { this.bag = Bags.all()[0]; } onUpdate() { this.turns++; }`
	g := playBound(t, true, body)
	g.steps(3)
	g.replayed().expect(`$("E0").bag.add("nut")`, "throws this Inventory is from a recorded run")

	next, how := resumed(t, body, func(g *boundGame) { g.steps(3) })
	next.expectReports("the host does not have an object of the class Inventory")
	next.expect(`[$("E0").turns, $("E0").bag === Bags.open()]`, "[ 3, true ]")
	if how != scripting.ResumedFromState {
		t.Errorf("it resumed as %v", how)
	}
}

func TestASavedGameSaysThatItLeavesOutAGoObject(t *testing.T) {
	g := playBound(t, false, `@field({ type: "any" }) held: unknown = null; onCreate() { this.held = Bags.open(); }`)
	_, err := g.world.SavedGame()
	g.check(err)
	g.expectReports("[Inventory] cannot be stored")
}

func TestANativeBehaviourHasItsClasssMethods(t *testing.T) {
	g := playBound(t, true, `fan!: Fan; onCreate() { this.fan = this.entity.addScript<Fan>("Fan"); } onUpdate() { this.fan.boost(2); }`)
	g.steps(5)
	g.rewind(2)
	g.expect(`[$("E0").fan.speed, $("E0").fan instanceof Fan, $("E0").fan.boost(0) === $("E0").fan]`, "[ 7, true, true ]")
	g.eval(`$("E0").entity.removeScript("Fan"); $("E0").enabled = false`)
	g.steps(1)
	g.expect(`$("E0").fan.boost(1)`, "throws has been destroyed")
	g.replayed().expectReports()
}

func TestClassesAreCheckedWhenAdded(t *testing.T) {
	type Chest struct{ Gold int }
	add := func(name string, function any) error {
		return boundOptions(t).Calls.Add(glue.Call{Name: name, Func: function})
	}
	late := boundOptions(t, glue.Call{Name: "Loot_Best", Func: func() *Chest { return nil }}).Calls
	for want, err := range map[string]error{
		"must be a pointer":        glue.AddClass[Chest](late, "Chest"),
		"before the calls":         glue.AddClass[*Chest](late, "Chest"),
		"Filbert's own":            glue.AddClass[*room](late, "Contact"),
		"language's own":           glue.AddClass[*room](late, "Map"),
		"begin with a capital":     glue.AddClass[*room](late, "a room"),
		"is the class Inventory":   glue.AddClass[*inventory](late, "Sack"),
		"already registered":       glue.AddClass[*room](late, "Inventory"),
		"call glue.AddClass first": add("Chest_Fill", func(*Chest) {}),
		"given to glue.AddClass":   add("Rooms_Own", func() *room { return nil }),
		"error as its last result": add("Tiles_All", func(func(int)) {}),
		"neither Simulated":        late.Add(glue.Call{Name: "Path_Peek", Simulated: true, Func: func(context.Context) {}}),
	} {
		expectError(t, err, want)
	}
}
