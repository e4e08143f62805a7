// Package glue holds every call that scripts make into Go, and the "filbert"
// module that offers them. A call is registered once, as ClassName_MethodName;
// its TypeScript declaration and its reference entry come from that registration.
//
// A host needs only [Registry] and [Call]. [Bindings] and what hangs from it
// are the seam for package scripting, and follow goja's API as that changes.
package glue
