// Package mujoco binds the MuJoCo simulator's shared library, with no cgo.
// Everything here is in MuJoCo's own frame, where Z is up. Package glue/mujoco
// puts it in a game.
//
// Importing it makes a Linux binary dynamically linked. Opening the library
// takes over MuJoCo's log handler for the whole process.
package mujoco

import (
	"bytes"
	"errors"
	"fmt"
	"sync"
	"unsafe"

	"github.com/ebitengine/purego"
)

// Version is the one release of MuJoCo whose structures this package knows.
const (
	Version       = "3.12.0"
	versionNumber = 3012000
)

// Library is a loaded libmujoco. It is never unloaded, and any goroutine may use it.
type Library struct {
	defaultVFS, deleteVFS, deleteModel, deleteData func(unsafe.Pointer)

	addBuffer                func(vfs unsafe.Pointer, name string, buffer *byte, size int32) int32
	parseXML                 func(name string, vfs unsafe.Pointer, problem *byte, size int32) unsafe.Pointer
	compile                  func(spec, vfs unsafe.Pointer) unsafe.Pointer
	specError                func(spec unsafe.Pointer) string
	deleteSpec               func(spec unsafe.Pointer)
	makeData                 func(model unsafe.Pointer) unsafe.Pointer
	step, forward, resetData func(model, data unsafe.Pointer)
	nameOf                   func(model unsafe.Pointer, kind, id int32) string
	stateSize                func(model unsafe.Pointer, parts int32) int32
	getState, setState       func(model, data unsafe.Pointer, state *float64, parts int32)
}

// Open loads the library at a path.
func Open(path string) (*Library, error) {
	handle, err := openLibrary(path)
	if err != nil {
		return nil, fmt.Errorf("cannot load MuJoCo from %q: %w", path, err)
	}
	bind := func(functions map[string]any) error {
		for name, function := range functions {
			address, err := findSymbol(handle, name)
			if err != nil {
				return fmt.Errorf("%q is not the MuJoCo library: it has no %s", path, name)
			}
			purego.RegisterFunc(function, address)
		}
		return nil
	}
	var (
		version       func() int32
		versionText   func() string
		setLogHandler func(uintptr) uintptr
	)
	if err := bind(map[string]any{"mj_version": &version, "mj_versionString": &versionText}); err != nil {
		return nil, err
	}
	if version() != versionNumber || unsafe.Sizeof(handle) != 8 {
		return nil, fmt.Errorf("%q is MuJoCo %s, and the 64-bit build of %s is needed", path, versionText(), Version)
	}
	l := &Library{}
	if err := bind(map[string]any{
		"mju_setLogHandler": &setLogHandler, "mj_defaultVFS": &l.defaultVFS, "mj_deleteVFS": &l.deleteVFS, "mj_addBufferVFS": &l.addBuffer,
		"mj_parseXML": &l.parseXML, "mj_compile": &l.compile, "mjs_getError": &l.specError, "mj_deleteSpec": &l.deleteSpec,
		"mj_makeData": &l.makeData, "mj_deleteData": &l.deleteData, "mj_deleteModel": &l.deleteModel,
		"mj_step": &l.step, "mj_forward": &l.forward, "mj_resetData": &l.resetData, "mj_id2name": &l.nameOf,
		"mj_stateSize": &l.stateSize, "mj_getState": &l.getState, "mj_setState": &l.setState,
	}); err != nil {
		return nil, err
	}
	setLogHandler(logHandler())
	return l, nil
}

// logMessage is the start of mjLogMessage.
type logMessage struct {
	level, _ int32
	subject  [1024]byte
}

const errorLevel = 3

// fatal is the text of an error that MuJoCo cannot go on from.
type fatal string

// logHandler replaces one that prints, writes a file and exits. After an error
// it must not return, so it panics past MuJoCo's frames as longjmp would in C.
// The warnings that matter are read from each simulation's own counters.
var logHandler = sync.OnceValue(func() uintptr {
	return purego.NewCallback(func(message *logMessage) uintptr {
		if message.level == errorLevel {
			panic(fatal(textOf(message.subject[:])))
		}
		return 0
	})
})

// attempt runs calls into MuJoCo, and gives the error that ended them.
func attempt(calls func()) (err error) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case fatal:
			err = errors.New(string(cause))
		default:
			panic(cause)
		}
	}()
	calls()
	return nil
}

func textOf(buffer []byte) string {
	text, _, _ := bytes.Cut(buffer, []byte{0})
	return string(text)
}
