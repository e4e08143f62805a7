// Package storage holds the values of script fields and keeps them safe.
//
// A [Type] describes a field. It reads a [Value] from plain JSON, writes it
// back, and converts it to another type, but only when nothing is lost: a value
// that does not fit is refused, so that the caller can keep it as it was written.
// [WriteFile] replaces a file all at once.
//
// The package knows nothing of scripts' language or of the world.
package storage
