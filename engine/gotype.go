package engine

import (
	"reflect"

	"github.com/filbert/filbert/storage"
)

// GoType converts between a Go type that [FieldTag] allows and stored values.
type GoType struct {
	Stored storage.Type
	goType reflect.Type
}

// NewGoType fails for a type that cannot be stored.
func NewGoType(t reflect.Type) (GoType, error) {
	stored, err := storedType(t, storage.Type{Kind: storage.String}, nil)
	return GoType{stored, t}, err
}

// Read gives a Go value as a stored one.
func (t GoType) Read(value reflect.Value) storage.Value { return valueOf(value, t.Stored, refTo) }

// Make gives the Go value for a stored one that fits. Its entities are those of w.
func (t GoType) Make(w *World, value storage.Value) reflect.Value {
	made := reflect.New(t.goType).Elem()
	w.assign(made, value)
	return made
}
