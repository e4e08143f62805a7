package core

import (
	"slices"

	"github.com/dop251/goja"
	"github.com/dop251/goja/unistring"
)

// A load reads each method of each class several times. Through goja's API, each reading makes a descriptor and a list of keys.

// Data is a property that holds a value.
type Data struct {
	Value                              goja.Value
	Writable, Enumerable, Configurable bool
}

// OwnData reads a property of a plain object. It gives false for an accessor,
// for one that is missing, and for any other kind of object, which leaves those to goja's API.
func OwnData(o *goja.Object, name string) (Data, bool) {
	self := implementationOf(o)
	if self.kind != kinds.plain {
		return Data{}, false
	}
	stored := (*baseObject)(self.data).Values[unistring.NewFromString(name)]
	property := asProperty(stored)
	if property == nil {
		return Data{stored, true, true, true}, stored != nil
	}
	return Data{property.Value, property.Writable, property.Enumerable, property.Configurable}, property.Value != nil && !property.Accessor
}

// AppendNames adds what GetOwnPropertyNames would give. For a plain object, a class, a method or an arrow, it allocates nothing of its own.
func AppendNames(names []string, o *goja.Object) []string {
	switch self := implementationOf(o); self.kind {
	case kinds.plain, kinds.class, kinds.method, kinds.arrow:
		stored := (*baseObject)(self.data).PropNames
		if !slices.ContainsFunc(stored, mayBeIndex) { // goja puts those first only when it is asked
			for _, name := range stored {
				names = append(names, name.String())
			}
			return names
		}
	}
	return append(names, o.GetOwnPropertyNames()...)
}

func mayBeIndex(name Name) bool { return name != "" && name[0] >= '0' && name[0] <= '9' }
