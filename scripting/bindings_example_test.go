package scripting_test

import (
	"context"
	"fmt"
	"image"

	"github.com/filbert/filbert/glue"
	"github.com/filbert/filbert/scripting"
	"github.com/filbert/filbert/storage/diag"
)

// Inventory and Room are a game's own types, which know nothing of Filbert.
type Inventory struct{ Items []string }

func (i *Inventory) Add(item string) { i.Items = append(i.Items, item) }

type Room struct {
	Bag  *Inventory
	Nuts []image.Point
}

func (r *Room) FindPath(_ context.Context, to image.Point) ([]image.Point, error) {
	return []image.Point{{}, {X: to.X}, to}, nil
}

// A host whose scripts hold its objects, give it callbacks and await its calls.
func Example_bindings() {
	var calls glue.Registry
	must(glue.AddClass[*Inventory](&calls, "Inventory"))
	must(calls.Add(
		glue.Call{Name: "Inventory_Add", Params: []string{"item"}, Func: (*Inventory).Add},
		glue.Call{Name: "Bags_Open", Func: func(c glue.Caller) *Inventory { return c.Data().(*Room).Bag }},
		glue.Call{Name: "Nuts_Each", Params: []string{"visit"}, Func: func(c glue.Caller, visit func(at image.Point) error) error {
			for _, at := range c.Data().(*Room).Nuts {
				if err := visit(at); err != nil {
					return err
				}
			}
			return nil
		}},
		glue.Call{Name: "Path_Find", Params: []string{"to"}, Func: func(ctx context.Context, c glue.Caller, to image.Point) ([]image.Point, error) {
			return c.Data().(*Room).FindPath(ctx, to)
		}},
	))
	scripts, err := scripting.New(scripting.Options{Dir: "testdata/bindings", Calls: &calls})
	must(err)
	defer scripts.Close()

	room := &Room{Bag: &Inventory{}, Nuts: []image.Point{{X: 2, Y: 1}}}
	world := scripts.NewWorld(scripting.WorldOptions{Data: room, Report: func(problem *diag.Diagnostic) { fmt.Print(problem.Render()) }})
	defer world.Close()
	must(world.Open("main.scene.json"))
	must(world.Play())
	world.Step()
	must(world.WaitForCalls(context.Background()))
	world.Step()

	price, err := world.Call("rules.ts", "price", 10, 3)
	must(err)
	fmt.Println(room.Bag.Items, price)
	// Output: [a nut, 3 tiles away] 30
}
