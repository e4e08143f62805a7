// Package tiertest gives the tests that import it the flag -compile. Whatever is compiled, they must all pass.
package tiertest

import (
	"errors"
	"flag"

	"github.com/filbert/filbert/scripting/internal/tier"
)

func init() {
	flag.Func("compile", `which functions to compile: "hot", as in a game, "all" or "none"`, func(which string) error {
		if which != "hot" && which != "all" && which != "none" {
			return errors.New("it must be hot, all or none")
		}
		tier.CompileEverything(which == "all")
		tier.CompileNothing(which == "none")
		return nil
	})
}
