package unit

import (
	"crypto/sha256"
	"fmt"
	"math/rand/v2"
	"testing"
)

// Recordings hold digests, so the formula must stay.
func TestDigestIsThatOfTheQuotedContent(t *testing.T) {
	pieces := []string{"a", " ", "~", `"`, `\`, "\n", "\t", "\x00", "\x7f", "é", "\u00a0", "\u2028", "\ufffd", "😀", "\U000e0001", "\xff", "\xe2", "\x82"}
	random := rand.New(rand.NewPCG(1, 2))
	text := func() (made string) {
		for range random.IntN(300) {
			made += pieces[random.IntN(len(pieces))]
		}
		return made
	}
	for range 200 {
		d := Data{Path: text(), Code: text(), Map: text()}
		sum := sha256.Sum256(fmt.Appendf(nil, "%q %t %q %q", d.Path, d.Entry, d.Code, d.Map))
		if got, want := d.Digest(), fmt.Sprintf("%x", sum[:12]); got != want {
			t.Fatalf("%+v: got %s, want %s", d, got, want)
		}
	}
}
