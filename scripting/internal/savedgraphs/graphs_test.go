// Package savedgraphs checks the promise of a saved game: it gives back what play had, or else the save has named what it will not.
// With nothing edited, an updating load gives the same as a plain one.
package savedgraphs

import (
	_ "embed"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/filbert/filbert/engine"
	"github.com/filbert/filbert/scripting"
	"github.com/filbert/filbert/scripting/internal/memgame"
	"github.com/filbert/filbert/scripting/internal/seeded"
	"github.com/filbert/filbert/storage/diag"
)

//go:embed kit.ts
var kit string

const scene = `{ "entities": [
	{ "id": "one", "scripts": [{ "type": "Holder" }] },
	{ "id": "two", "scripts": [{ "type": "Holder" }] },
	{ "id": "lamps", "scripts": [{ "type": "Lamp" }, { "type": "Lamp" }] }
] }`

// holder takes the types, the fields, a seed and a Wildness.
const holder = `import { Entity, field, Scene, Script, Vec3 } from "filbert";
import { Builder, Coin, describe, Item, Lamp, made, Mood, Potion, tables } from "./kit";
const types = [%s];
export class Holder extends Script {
%s
	@field static shared = null;
	@field named = tables.named();
	@field kinds = tables.kinds();
	@field counts = tables.counts();
	@field({ type: [Item] }) items = tables.items();
	@field({ type: "any" }) loose = tables.kinds();
	@field prices = tables.prices();
	places() {
		const holders = ["one", "two"].map((name) => Scene.find(name).scripts[0]);
		return [...holders.flatMap((holder) => types.map((type, i) => [holder, "f" + i, type])), [Holder, "shared", "any"]];
	}
	build() {
		const builder = new Builder(%d, %q);
		for (const [holder, name, type] of this.places()) holder[name] = builder.of(type);
		for (const [holder, name] of this.tables()) builder.rearrange(holder[name]);
		this.loose.push(this.prices, this.named[0] ?? {});
	}
	tables() { return ["named", "kinds", "counts", "items", "loose", "prices"].map((name) => [this, name]); }
	describe() { return describe([...this.places(), ...this.tables()].map(([holder, name]) => [(holder.entity?.name ?? "static") + "." + name, holder[name]])); }
	made() { return made.count; }
}`

// randomType gives a field's type and a default for it.
func randomType(d seeded.Dice, depth int) (spec, initial string) {
	if depth == 0 || d.OneIn(3) {
		leaf := seeded.Pick(d, [][2]string{
			{`"bool"`, "false"}, {`"int32"`, "0"}, {`"int64"`, "0n"}, {`"float64"`, "0"}, {`"string"`, `""`}, {`"any"`, "null"},
			{"{ enum: Mood }", "Mood.Calm"}, {"Vec3", "new Vec3()"}, {"Entity", "null"}, {"Lamp", "null"}, {"Item", "null"}, {"Item", "null"},
		})
		return leaf[0], leaf[1]
	}
	part, partInitial := randomType(d, depth-1)
	other, otherInitial := randomType(d, depth-1)
	switch d.IntN(5) {
	case 0:
		return "[" + part + "]", d.OneOf("[]", "["+partInitial+"]")
	case 1:
		return "{ set: " + part + " }", "new Set()"
	case 2:
		return "{ map: " + part + " }", d.OneOf("new Map()", "{}")
	case 3:
		return "{ map: " + part + ", key: " + other + " }", "new Map()"
	}
	return "{ a: " + part + ", b: " + other + " }", "{ a: " + partInitial + ", b: " + otherInitial + " }"
}

func randomProject(seed uint64, wildness string) memgame.Files {
	d := seeded.NewDice(seed)
	// The types of the first few come from their defaults.
	types := []string{"[Item]", `{ a: "float64", b: ["string"] }`, "[Coin]"}
	fields := []string{"@field f0 = [new Potion(0)];", `@field f1 = { a: 0, b: [""] };`, "@field f2 = [new Coin()];"}
	for i := len(types); i < 7; i++ {
		spec, initial := randomType(d, 3)
		types, fields = append(types, spec), append(fields, fmt.Sprintf("@field({ type: types[%d] }) f%d = %s;", i, i, initial))
	}
	source := fmt.Sprintf(holder, strings.Join(types, ", "), strings.Join(fields, "\n"), d.Between(1, 1<<30), wildness)
	return memgame.Files{scripting.DefaultScene: scene, "kit.ts": kit, "holder.ts": source}
}

// outcome is a graph before a save and after a load, by the path of each part.
type outcome struct {
	file          string
	before, after map[string]string
	updated       map[string]string // after an updating load, with nothing edited
	warnings      []string          // of the save
	// fresh and loaded count the constructors that have run in a new game, and in the loaded one.
	fresh, loaded string
}

func partsOf(game *memgame.Game) (map[string]string, error) {
	text, err := game.Call("Holder", "describe")
	parts := map[string]string{}
	for line := range strings.SplitSeq(text, "\n") {
		path, what, _ := strings.Cut(line, "\t")
		parts[path] = what
	}
	return parts, err
}

func (o *outcome) save(files memgame.Files) error {
	game, err := memgame.Play(files)
	if err != nil {
		return err
	}
	defer game.Close()
	if len(game.Problems()) > 0 {
		return game.Problems()
	}
	if _, err := game.Call("Holder", "build"); err != nil {
		return err
	}
	o.before, err = partsOf(game)
	if err != nil {
		return err
	}
	saved, err := game.World.SavedGame()
	if err == nil {
		err = os.WriteFile(o.file, saved, 0o600)
	}
	for _, warning := range game.Problems() {
		o.warnings = append(o.warnings, warning.Message)
	}
	return err
}

// load uses a bundle of the project, since a player's game must open what the author's has saved.
func (o *outcome) load(files memgame.Files) error {
	game, err := memgame.PlayBundle(files)
	if err != nil {
		return err
	}
	defer game.Close()
	o.fresh, err = game.Call("Holder", "made")
	if err != nil {
		return err
	}
	if err := game.World.LoadGame(o.file); err != nil {
		return err
	}
	o.after, err = partsOf(game)
	if err != nil {
		return err
	}
	o.loaded, err = game.Call("Holder", "made")
	if err != nil {
		return err
	}
	told := len(game.Problems())
	if err := game.World.LoadGameWith(o.file, engine.LoadOptions{Update: true}); err != nil {
		return err
	}
	for _, problem := range game.Problems()[told:] {
		if !slices.ContainsFunc(game.Problems()[:told], func(plain *diag.Diagnostic) bool { return plain.Message == problem.Message }) {
			return fmt.Errorf("only the updating load says: %w", problem)
		}
	}
	o.updated, err = partsOf(game)
	if err != nil {
		return err
	}
	return game.Err()
}

var (
	namesAField = regexp.MustCompile(`^(entity "(one|two)": Holder\.f\d|static Holder\.shared)`)
	keyAtEnd    = regexp.MustCompile(`\[("(?:[^"\\]|\\.)*")\] is left out`)
	lastStep    = regexp.MustCompile(`(\.[^.\[<]*|\[\w+\])$`)
)

// isNamed reports whether a warning names a part. An object may have several paths, so only the last step must agree.
func (o *outcome) isNamed(path string) bool {
	step := strings.Replace(lastStep.FindString(path), "[key]", "]", 1)
	return slices.ContainsFunc(o.warnings, func(warning string) bool {
		if key := keyAtEnd.FindStringSubmatch(warning); key != nil && step != "]" { // of a map that is a plain object
			name, _ := strconv.Unquote(key[1])
			warning = "." + name + " is left out"
		}
		return strings.Contains(strings.ReplaceAll(warning, "\n", " "), step+" is left out")
	})
}

// fault says how the outcome breaks the promise, or gives "".
func (o *outcome) fault(wildness string) string {
	if o.loaded != o.fresh {
		return "the load ran " + o.loaded + " constructors, and the defaults account for " + o.fresh
	}
	for _, warning := range o.warnings {
		if wildness == "fitting" || !namesAField.MatchString(warning) {
			return "the save warns: " + warning
		}
	}
	paths := slices.AppendSeq(slices.Collect(maps.Keys(o.before)), maps.Keys(o.after))
	paths = slices.AppendSeq(paths, maps.Keys(o.updated))
	slices.Sort(paths)
	var lost []string // the parts that the save has named; a default may stand in for one
	for _, path := range paths {
		was, now := o.before[path], o.after[path]
		isWithin := func(part string) bool { return was == "" && strings.HasPrefix(path, part) }
		switch {
		case o.updated[path] != now:
			return fmt.Sprintf("%s loads as %q, but as %q in an updating load", path, now, o.updated[path])
		case was == "unstorable" && o.isNamed(path):
			lost = append(lost, path)
		case was != now && !slices.ContainsFunc(lost, isWithin):
			return fmt.Sprintf("%s was %q and loads as %q", path, was, now)
		}
	}
	return ""
}

func TestAGraphComesBackOrTheSaveNamesWhatWillNot(t *testing.T) {
	for _, wildness := range []string{"fitting", "storable", "anything"} {
		t.Run(wildness, func(t *testing.T) {
			seeded.Each(t, 20, func(seed uint64) *seeded.Failure {
				o := outcome{file: filepath.Join(t.TempDir(), "saved.json")}
				files := randomProject(seed, wildness)
				err := o.save(files)
				if err == nil {
					err = o.load(files)
				}
				summary := fmt.Sprint(err)
				if err == nil {
					summary = o.fault(wildness)
				}
				if summary == "" {
					return nil
				}
				return &seeded.Failure{Summary: summary, Explain: func() string {
					saved, _ := os.ReadFile(o.file) // there is none if the save failed
					return strings.Join(append([]string{files["holder.ts"], string(saved)}, o.warnings...), "\n")
				}}
			})
		})
	}
}
