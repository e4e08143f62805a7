//go:build unix

package tools

import (
	"fmt"
	"os"

	"golang.org/x/sys/unix"
)

// claimStdout gives the only way to standard output. Whatever else writes there, even a C library, reaches standard error.
func claimStdout() (own *os.File, restore func(), err error) {
	copied, err := unix.FcntlInt(uintptr(unix.Stdout), unix.F_DUPFD_CLOEXEC, 0)
	if err == nil {
		err = unix.Dup2(unix.Stderr, unix.Stdout)
	}
	if err != nil {
		return nil, nil, fmt.Errorf("cannot take over standard output: %w", err)
	}
	own = os.NewFile(uintptr(copied), "standard output")
	return own, func() { _, _ = unix.Dup2(copied, unix.Stdout), own.Close() }, nil // the editor has gone by then
}
