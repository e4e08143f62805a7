// Package shipped tests the builds that go to players: those with the tag filbert_release, and those for WebAssembly.
// .ci/run runs its tests in each of them.
package shipped
