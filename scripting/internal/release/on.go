//go:build filbert_release

package release

// Build is true with the tag.
const Build = true
