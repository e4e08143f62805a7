//go:build !unix

package tools

import "os"

// claimStdout gives standard output, and sends later uses of os.Stdout to standard error.
func claimStdout() (own *os.File, restore func(), err error) {
	own, os.Stdout = os.Stdout, os.Stderr
	return own, func() { os.Stdout = own }, nil
}
