package numbers

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/dop251/goja"

	"github.com/filbert/filbert/glue/internal/objects"
)

var update = flag.Bool("update", false, "ask Node for the expected results again")

func newRuntime() *goja.Runtime {
	vm := goja.New()
	Install(objects.NewRealm(vm))
	return vm
}

// testdata/cases.js gives a line for each group of calls, and node.txt is what it gave in Node.
func TestResultsAreNodes(t *testing.T) {
	cases, err := os.ReadFile("testdata/cases.js")
	if err != nil {
		t.Fatal(err)
	}
	program := fmt.Sprintf("%s\nreport(%q, %q, %q)", cases,
		strings.Join(supportedLocales, " "), strings.Join(currencyLocales, " "), strings.Join(supportedCurrencies, " "))
	if *update {
		node := exec.Command("node", "--print", program)
		node.Env = append(os.Environ(), "LC_ALL=en_US.UTF-8")
		output, err := node.Output()
		if err == nil {
			err = os.WriteFile("testdata/node.txt", output, 0o644)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	recorded, err := os.ReadFile("testdata/node.txt")
	if err != nil {
		t.Fatal(err)
	}
	result, err := newRuntime().RunString(program)
	if err != nil {
		t.Fatal(err)
	}
	got, want := strings.Split(result.String(), "\n"), strings.Split(strings.TrimSpace(strings.ReplaceAll(string(recorded), "\r", "")), "\n")
	if len(got) != len(want) {
		t.Fatalf("%d lines, and Node gave %d; run this test with -update", len(got), len(want))
	}
	for i := range got {
		if got[i] != want[i] {
			t.Errorf("\n got %+q\nwant %+q", got[i], want[i])
		}
	}
}

// Node takes most of these. Here they must not pass in silence.
func TestWhatIsNotSupportedThrows(t *testing.T) {
	vm := newRuntime()
	for arguments, want := range map[string]string{
		`"en", { notation: "compact" }`:                  "RangeError: toLocaleString: the option notation is not supported; these are: style, ",
		`"en", { maxFractionDigits: 2 }`:                 "RangeError: toLocaleString: the option maxFractionDigits is not supported",
		`"en", Object.create({ signDisplay: "always" })`: "RangeError: toLocaleString: the option signDisplay is not supported",
		`"en", { style: "unit" }`:                        `RangeError: toLocaleString: style must be one of ["decimal" "percent" "currency"], not "unit"`,
		`"de", { style: "currency", currency: "EUR" }`:   `RangeError: toLocaleString: the style "currency" is not supported in the locale de`,
		`"en", { style: "currency", currency: "XOF" }`:   `RangeError: toLocaleString: the currency "XOF" is not supported`,
		`"ar-EG"`:                      "RangeError: toLocaleString: the locale ar-EG is not supported; these are: bg, ",
		`"en-u-nu-thai"`:               "RangeError: toLocaleString: the locale en-u-nu-thai is not supported",
		`{ maximumFractionDigits: 1 }`: "TypeError: toLocaleString: the locale must be a string",
		`"en", 2`:                      "TypeError: toLocaleString: the options must be an object",
	} {
		for _, receiver := range []string{"(1)", "1n", "[1]", "new Uint8Array(1)"} {
			code := receiver + ".toLocaleString(" + arguments + ")"
			if _, err := vm.RunString(code); err == nil || !strings.HasPrefix(err.Error(), want) {
				t.Errorf("%s: got %v, want %s", code, err, want)
			}
		}
	}
}
