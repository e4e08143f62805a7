package recording

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"math/big"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/filbert/filbert/engine"
	"github.com/filbert/filbert/internal/crossing"
)

// This file stores the Go values that a host gives to scripts. Plain JSON would not
// do: a script sees int64(7) as 7, []int64{7} as [7n], and mgl64.Vec2{1, 2} as a Vec2.
// So each value is stored with its type, and comes back as a Go value of that type:
//
//	nil                      null
//	mgl64.Vec2{1, NaN}       ["vec2", ["1", "NaN"]]
//	[]any{true, entity}      [["list", "any"], [["bool", true], ["entity", "door"]]]

// maxArgumentDepth ends the walk through a list that holds itself.
const maxArgumentDepth = 2000

// EncodeArguments stores a host's arguments, such that a script given the result of
// [DecodeArguments] sees what it saw of the originals. Their entities must be those of w.
//
// Go code gets equal values back too, unless changed is set. That is a type which
// cannot be made again, such as the host's own struct, and comes back as one that scripts see alike.
func EncodeArguments(w *engine.World, args []any) (data json.RawMessage, changed reflect.Type, err error) {
	e := &encoder{world: w}
	stored := make([]any, len(args))
	for i, arg := range args {
		e.cannotCross = false
		stored[i] = e.withType(arg, 0)
		if e.cannotCross {
			stored[i] = nil // a script sees the whole argument as undefined, and that is reported
		}
	}
	if e.err != nil {
		return nil, nil, e.err
	}
	data, err = json.Marshal(stored)
	return data, e.changed, err
}

type encoder struct {
	world   *engine.World
	changed reflect.Type
	err     error
	// cannotCross is true if that is so of any part of the argument in hand.
	cannotCross bool
}

func (e *encoder) noteChanged(t reflect.Type) {
	if e.changed == nil {
		e.changed = t
	}
}

// withType stores a value that is held in an `any`. Its cases are those of glue's FromGo.
func (e *encoder) withType(value any, depth int) any {
	if depth > maxArgumentDepth {
		e.err = fmt.Errorf("an argument is nested deeper than the limit of %d", maxArgumentDepth)
	}
	if value == nil || e.err != nil {
		return nil
	}
	switch v := value.(type) {
	case *engine.Entity:
		if v != nil && !v.Valid() {
			e.err = fmt.Errorf("it names an entity that %w", engine.ErrDestroyed)
		}
	case *big.Int, int64, uint64, []any, map[string]any:
	default:
		value = e.asScriptsSee(value)
	}
	if value == nil {
		return nil
	}
	v := reflect.ValueOf(value)
	return []any{e.describe(v.Type()), e.data(v, depth)}
}

// asScriptsSee replaces a value of which describe would give a wrong idea.
func (e *encoder) asScriptsSee(value any) any {
	v := reflect.ValueOf(value)
	copier := crossing.Copier{World: e.world}
	if tape := crossing.TapeOf(e.world); tape != nil {
		copier.Classes = tape.Ledger().Classes
	}
	switch {
	case v.Type() == recordedType:
	case copier.NeedsTree(value):
		e.noteChanged(v.Type())
		tree, err := copier.CopyLoose(value)
		if err != nil {
			e.cannotCross = true
			return nil
		}
		return crossing.Recorded(copier.Encode(tree))
	case v.Kind() == reflect.Int64: // a time.Duration reaches it as a bigint, and a bare int64 as a number
		e.noteChanged(v.Type())
		return big.NewInt(v.Int())
	case v.Kind() == reflect.Uint64:
		e.noteChanged(v.Type())
		return new(big.Int).SetUint64(v.Uint())
	}
	return value
}

// data stores a value whose type is known. Numbers are text, which holds NaN and all 64 bits.
func (e *encoder) data(v reflect.Value, depth int) any {
	switch kind := v.Kind(); {
	case kind == reflect.Interface:
		return e.withType(v.Interface(), depth+1)
	case (kind == reflect.Pointer || kind == reflect.Slice || kind == reflect.Map) && v.IsNil():
		return nil
	case v.Type() == entityType:
		return e.entity(v.Interface().(*engine.Entity))
	case v.Type() == bigIntType:
		return v.Interface().(*big.Int).String()
	case kind == reflect.Bool:
		return v.Bool()
	case kind == reflect.String:
		return encodeText(v.String())
	case v.CanInt():
		return strconv.FormatInt(v.Int(), 10)
	case v.CanUint():
		return strconv.FormatUint(v.Uint(), 10)
	case v.CanFloat():
		return strconv.FormatFloat(v.Float(), 'g', -1, 64)
	case isBytes(v.Type()):
		return base64.StdEncoding.EncodeToString(v.Bytes())
	}
	items := []any{}
	switch v.Kind() {
	case reflect.Map:
		keys := v.MapKeys()
		slices.SortFunc(keys, func(a, b reflect.Value) int { return strings.Compare(a.String(), b.String()) })
		for _, key := range keys {
			items = append(items, encodeText(key.String()), e.data(v.MapIndex(key), depth))
		}
	case reflect.Struct:
		for _, field := range storedFields(v.Type()) {
			items = append(items, e.data(v.FieldByIndex(field.Index), depth))
		}
	default:
		for i := range v.Len() {
			items = append(items, e.data(v.Index(i), depth))
		}
	}
	return items
}

func (e *encoder) entity(entity *engine.Entity) any {
	if !entity.Valid() { // inside a struct or a typed list, a script sees null
		e.noteChanged(entityType)
		return nil
	}
	if entity.World() != e.world {
		e.err = fmt.Errorf("it names the entity %q of another world", entity.Name())
	}
	return entity.Key()
}

func isBytes(t reflect.Type) bool {
	return t.Kind() == reflect.Slice && t.Elem().Kind() == reflect.Uint8
}

// encodeText gives a string as it is, or as [base64] if JSON would change it.
func encodeText(text string) any {
	if utf8.ValidString(text) {
		return text
	}
	return []any{base64.StdEncoding.EncodeToString([]byte(text))}
}

// DecodeArguments is the inverse of [EncodeArguments]. byKey finds an entity, or gives nil.
func DecodeArguments(data json.RawMessage, byKey func(key string) *engine.Entity) ([]any, error) {
	var stored any
	var args []any
	err := json.Unmarshal(data, &stored)
	if err == nil {
		err = decoder{byKey}.fill(reflect.ValueOf(&args).Elem(), stored)
	}
	if err != nil {
		return nil, fmt.Errorf("the host's arguments cannot be read: %w", err)
	}
	return args, nil
}

type decoder struct {
	byKey func(key string) *engine.Entity
}

// fill sets a zero value from what the encoder's data gave.
func (d decoder) fill(v reflect.Value, stored any) error {
	if v.Kind() == reflect.String {
		text, err := decodeText(stored)
		v.SetString(text)
		return err
	}
	switch stored := stored.(type) {
	case nil:
		return nil
	case bool:
		if v.Kind() == reflect.Bool {
			v.SetBool(stored)
			return nil
		}
	case string:
		return d.fillFromText(v, stored)
	case []any:
		return d.fillFromItems(v, stored)
	}
	return errMisfit(v)
}

func errMisfit(v reflect.Value) error {
	return fmt.Errorf("a value does not fit its type, %v", v.Type())
}

func (d decoder) fillFromText(v reflect.Value, text string) error {
	switch {
	case v.Type() == entityType:
		v.Set(reflect.ValueOf(d.byKey(text)))
		return nil
	case v.Type() == bigIntType:
		v.Set(reflect.ValueOf(new(big.Int)))
		return v.Interface().(*big.Int).UnmarshalText([]byte(text))
	case v.CanInt():
		number, err := strconv.ParseInt(text, 10, v.Type().Bits())
		v.SetInt(number)
		return err
	case v.CanUint():
		number, err := strconv.ParseUint(text, 10, v.Type().Bits())
		v.SetUint(number)
		return err
	case v.CanFloat():
		number, err := strconv.ParseFloat(text, 64)
		v.SetFloat(number)
		return err
	case isBytes(v.Type()):
		data, err := base64.StdEncoding.DecodeString(text)
		v.SetBytes(data)
		return err
	}
	return errMisfit(v)
}

func (d decoder) fillFromItems(v reflect.Value, items []any) error {
	part := v.Index
	switch kind := v.Kind(); {
	case kind == reflect.Interface && len(items) == 2:
		return d.fillWithType(v, items[0], items[1])
	case kind == reflect.Map && len(items)%2 == 0:
		return d.fillMap(v, items)
	case kind == reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), len(items), len(items)))
	case kind == reflect.Array && len(items) == v.Len():
	case kind == reflect.Struct && len(items) == v.NumField():
		part = v.Field
	default:
		return errMisfit(v)
	}
	for i, item := range items {
		if err := d.fill(part(i), item); err != nil {
			return err
		}
	}
	return nil
}

func (d decoder) fillWithType(v reflect.Value, description, stored any) error {
	t, err := makeType(description)
	if err != nil {
		return err
	}
	made := reflect.New(t).Elem()
	err = d.fill(made, stored)
	v.Set(made)
	return err
}

// fillMap takes keys and values by turns.
func (d decoder) fillMap(v reflect.Value, items []any) error {
	v.Set(reflect.MakeMap(v.Type()))
	for entry := range slices.Chunk(items, 2) {
		key, err := decodeText(entry[0])
		if err != nil {
			return err
		}
		value := reflect.New(v.Type().Elem()).Elem()
		if err := d.fill(value, entry[1]); err != nil {
			return err
		}
		v.SetMapIndex(reflect.ValueOf(key), value)
	}
	return nil
}

func decodeText(stored any) (string, error) {
	if text, ok := stored.(string); ok {
		return text, nil
	}
	if items, _ := stored.([]any); len(items) == 1 {
		if encoded, ok := items[0].(string); ok {
			data, err := base64.StdEncoding.DecodeString(encoded)
			return string(data), err
		}
	}
	return "", fmt.Errorf("%.40s is not a string", fmt.Sprint(stored))
}
