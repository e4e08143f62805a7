package crossing

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/filbert/filbert/engine"
	"github.com/filbert/filbert/storage"
)

// This file writes a tree as JSON. What JSON has no form for is an object with one key, which holds a list:
//
//	image.Point{1, 2}     {"$record": ["x", 1, "y", 2]}
//	an *Inventory         {"$object": ["Inventory", 3]}

// Recorded is an encoded tree. Given to a script in a Go value's place, it gives what that value gave.
type Recorded string

// Encode writes a tree. The world must keep a history.
func (c Copier) Encode(tree Tree) []byte {
	data, _ := json.Marshal(c.encoded(tree)) // it holds only what JSON can
	return data
}

func (c Copier) tagged(tag string, parts ...Tree) any {
	return map[string]any{tag: c.encoded(parts)}
}

func (c Copier) encoded(tree Tree) any {
	switch v := tree.(type) {
	case []Tree:
		items := make([]any, len(v))
		for i, item := range v {
			items[i] = c.encoded(item)
		}
		return items
	case Record:
		return c.tagged("$record", v...)
	case Map:
		return c.tagged("$map", v...)
	case float64:
		if math.IsNaN(v) || math.IsInf(v, 0) {
			return c.tagged("$number", fmt.Sprint(v))
		}
	case *big.Int:
		return c.tagged("$bigint", v.String())
	case time.Time:
		return c.tagged("$date", float64(v.UnixMilli()))
	case mgl64.Vec2:
		return c.tagged("$vector", v[0], v[1])
	case mgl64.Vec3:
		return c.tagged("$vector", v[0], v[1], v[2])
	case mgl64.Vec4:
		return c.tagged("$vector", v[0], v[1], v[2], v[3])
	case mgl64.Quat:
		return c.tagged("$quat", v.V[0], v.V[1], v.V[2], v.W)
	case storage.RGBA:
		return c.tagged("$color", v[0], v[1], v[2], v[3])
	case *engine.Entity:
		return c.tagged("$entity", v.Key())
	case *engine.Instance:
		return c.tagged("$behavior", v.Entity().Key(), float64(slices.Index(c.World.Behaviors().On(v.Entity()), v)))
	case *Object:
		return c.tagged("$object", v.Class.Name, float64(TapeOf(c.World).Ledger().numberOf(v)))
	}
	return tree
}

// Decode is the inverse of Encode.
func (c Copier) Decode(data []byte) (Tree, error) {
	var stored any
	if err := json.Unmarshal(data, &stored); err != nil {
		return nil, fmt.Errorf("the recorded value cannot be read: %w", err)
	}
	return c.decoded(stored)
}

func (c Copier) decoded(stored any) (tree Tree, err error) {
	switch v := stored.(type) {
	case []any:
		for i := 0; i < len(v) && err == nil; i++ {
			v[i], err = c.decoded(v[i])
		}
		return v, err
	case map[string]any:
		var record Record
		for _, key := range slices.Sorted(maps.Keys(v)) {
			member, err := c.decoded(v[key])
			if err != nil {
				return nil, err
			}
			if parts, isList := member.([]Tree); isList && strings.HasPrefix(key, "$") {
				return c.untagged(key, parts)
			}
			record = append(record, key, member) // as the first release wrote a struct
		}
		return record, nil
	}
	return stored, nil
}

func (c Copier) untagged(tag string, parts []Tree) (Tree, error) {
	var text string
	var numbers []float64
	for _, part := range parts {
		switch part := part.(type) {
		case string:
			text = part
		case float64:
			numbers = append(numbers, part)
		}
	}
	switch n := numbers; {
	case tag == "$record" && len(parts)%2 == 0:
		return Record(parts), nil
	case tag == "$map" && len(parts)%2 == 0:
		return Map(parts), nil
	case tag == "$number":
		return strconv.ParseFloat(text, 64)
	case tag == "$bigint":
		number := new(big.Int)
		return number, number.UnmarshalText([]byte(text))
	case tag == "$date" && len(n) == 1:
		return time.UnixMilli(int64(n[0])), nil
	case tag == "$vector" && len(n) == 2:
		return mgl64.Vec2(n), nil
	case tag == "$vector" && len(n) == 3:
		return mgl64.Vec3(n), nil
	case tag == "$vector" && len(n) == 4:
		return mgl64.Vec4(n), nil
	case tag == "$quat" && len(n) == 4:
		return mgl64.Quat{V: mgl64.Vec3(n), W: n[3]}, nil
	case tag == "$color" && len(n) == 4:
		return storage.RGBA(n), nil
	case tag == "$entity":
		return c.entity(c.World.ByKey(text))
	case tag == "$behavior" && len(n) == 1:
		return c.behaviorAt(c.World.ByKey(text), int(n[0])), nil
	case tag == "$object" && len(n) == 1:
		return c.recordedObject(text, int(n[0]))
	}
	return nil, fmt.Errorf("the recorded value cannot be read: it has a damaged or unknown %.20q", tag)
}

// behaviorAt gives nil if edited code has removed it.
func (c Copier) behaviorAt(entity *engine.Entity, index int) Tree {
	if !entity.Valid() {
		return nil
	}
	if on := c.World.Behaviors().On(entity); index >= 0 && index < len(on) && on[index].Native() != nil {
		return on[index]
	}
	return nil
}

func (c Copier) recordedObject(name string, number int) (Tree, error) {
	for _, class := range c.Classes {
		if class.Name == name {
			return TapeOf(c.World).Ledger().object(class, number), nil
		}
	}
	return nil, fmt.Errorf("the recording holds an object of the class %q, which this host has not added", name)
}
