// Package glue holds every call that scripts make into Go, and the "filbert"
// module that offers them. A call is registered once, as ClassName_MethodName;
// its TypeScript declaration and its reference entry come from that registration.
//
// A host adds its own calls to a [Registry], and gives that to package scripting:
//
//	var calls glue.Registry
//	err := calls.Add(glue.Call{Name: "Weather_WindAt", Params: []string{"at"}, Func: weather.WindAt})
//
// [Registry], [Call], [Caller], [Access] and [Epoch] are the whole API. Every other name is deprecated.
package glue
