// Package nesting bounds how deep a host's Go values may be. A walk through one that holds
// itself would overflow the stack, which ends the process.
package nesting

import (
	"fmt"
	"reflect"
)

// Limit is the most levels that a value may have.
const Limit = 10_000

// ErrTooDeep is for a value with more levels than Limit.
var ErrTooDeep = fmt.Errorf("a value holds itself, or is nested deeper than the limit of %d", Limit)

// Sprint is [fmt.Sprint], which has no limit of its own.
func Sprint(value any) (string, error) {
	switch value.(type) {
	case fmt.Formatter, fmt.Stringer, error: // it prints itself
	default:
		if tooDeep(reflect.Indirect(reflect.ValueOf(value)), 0) {
			return "", ErrTooDeep
		}
	}
	return fmt.Sprint(value), nil
}

// tooDeep goes where fmt does, so it follows no pointer: below the top, fmt prints only the address.
func tooDeep(v reflect.Value, depth int) bool {
	if depth > Limit {
		return true
	}
	switch v.Kind() {
	case reflect.Interface:
		return tooDeep(v.Elem(), depth)
	case reflect.Slice, reflect.Array, reflect.Map:
		for _, item := range v.Seq2() {
			if tooDeep(item, depth+1) {
				return true
			}
		}
	case reflect.Struct:
		for i := range v.NumField() {
			if tooDeep(v.Field(i), depth+1) {
				return true
			}
		}
	}
	return false
}
