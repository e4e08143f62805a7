package mujoco

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"unsafe"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/filbert/filbert/storage/diag"
)

// Simulation is one model with its state. It belongs to one goroutine. The
// slices that it gives are views of MuJoCo's memory, and end with Close.
type Simulation struct {
	library     *Library
	model, data unsafe.Pointer
	timestep    float64 // as the model was written

	bodies, joints, actuators, sensors names
}

// names holds the ids of one kind of thing in a model.
type names struct {
	noun string
	ids  map[string]int
}

func (n names) id(name string) (int, error) {
	id, found := n.ids[name]
	if !found {
		return 0, fmt.Errorf("the model has no %s called %q%s", n.noun, name, diag.Hint(name, slices.Sorted(maps.Keys(n.ids))))
	}
	return id, nil
}

// Load compiles an MJCF file. read gives that file and those it names, by slash-separated path.
func (l *Library) Load(name string, read func(name string) ([]byte, error)) (*Simulation, error) {
	files, err := gather(name, read)
	if err != nil {
		return nil, err
	}
	s := &Simulation{library: l}
	var problem string
	err = attempt(func() { problem = s.compile(name, files) })
	if problem != "" {
		err = errors.New(strings.Join(strings.Fields(strings.ReplaceAll(strings.TrimSpace(problem), "\n", "; ")), " "))
	}
	if err == nil {
		err = s.Refresh()
	}
	if err != nil {
		s.Close()
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	s.timestep = *field[float64](s.model, modelTimestep)
	s.bodies, s.joints = s.names("body", objectBody, modelBodies), s.names("joint", objectJoint, modelJoints)
	s.actuators, s.sensors = s.names("actuator", objectActuator, modelActuators), s.names("sensor", objectSensor, modelSensors)
	return s, nil
}

func (s *Simulation) compile(name string, files map[string][]byte) (problem string) {
	l, vfs := s.library, unsafe.Pointer(new(uintptr))
	l.defaultVFS(vfs)
	defer l.deleteVFS(vfs)
	for _, file := range slices.Sorted(maps.Keys(files)) {
		l.addBuffer(vfs, file, unsafe.SliceData(files[file]), int32(len(files[file])))
	}
	message := make([]byte, 1024)
	spec := l.parseXML(name, vfs, &message[0], int32(len(message)))
	if spec == nil {
		return "cannot read the model: " + textOf(message)
	}
	defer l.deleteSpec(spec)
	s.model = l.compile(spec, vfs)
	if s.model == nil {
		return "cannot compile the model: " + l.specError(spec)
	}
	s.data = l.makeData(s.model)
	return ""
}

func (s *Simulation) count(offset int) int { return int(*field[int64](s.model, offset)) }

func (s *Simulation) entry(table, id int) int { return int(span[int32](s.model, table, id, 1)[0]) }

func (s *Simulation) names(noun string, kind int32, count int) names {
	ids := map[string]int{}
	for id := range s.count(count) {
		if name := s.library.nameOf(s.model, kind, int32(id)); name != "" {
			ids[name] = id
		}
	}
	return names{noun, ids}
}

// Close frees the model and its state.
func (s *Simulation) Close() {
	if s.data != nil {
		_ = attempt(func() { s.library.deleteData(s.data) }) // there is nothing left to tell of
	}
	if s.model != nil {
		s.library.deleteModel(s.model)
	}
	s.model, s.data = nil, nil
}

// run makes one call, and gives its error or warning. After either, the state needs a Reset.
func (s *Simulation) run(call func(model, data unsafe.Pointer)) error {
	if err := attempt(func() { call(s.model, s.data) }); err != nil {
		return err
	}
	for i, warning := range field[[len(warnings)]warningCount](s.data, dataWarnings) {
		if warning.count > 0 {
			return errors.New(warnings[i])
		}
	}
	return nil
}

// maxSubsteps keeps a mistyped timestep from hanging the game.
const maxSubsteps = 10_000

// Advance simulates exactly this long, in equal steps that are no longer than the model's timestep.
func (s *Simulation) Advance(seconds float64) error {
	steps := max(math.Ceil(seconds/s.timestep-1e-9), 1)
	if !(s.timestep > 0 && steps <= maxSubsteps) {
		return fmt.Errorf("a timestep of %g cannot cover %g seconds within the limit of %d steps", s.timestep, seconds, maxSubsteps)
	}
	timestep := field[float64](s.model, modelTimestep)
	*timestep = seconds / steps
	defer func() { *timestep = s.timestep }()
	for range int(steps) {
		if err := s.run(s.library.step); err != nil {
			return err
		}
	}
	return s.Refresh()
}

// Refresh brings poses and sensors up to date, after a write to joints or controls.
func (s *Simulation) Refresh() error { return s.run(s.library.forward) }

// Reset returns to the model's first state.
func (s *Simulation) Reset() error {
	if err := s.run(s.library.resetData); err != nil {
		return err
	}
	return s.Refresh()
}

// Time gives the seconds simulated since the last reset.
func (s *Simulation) Time() float64 { return *field[float64](s.data, dataTime) }

// State gives a copy of all that the next step depends on.
func (s *Simulation) State() []float64 {
	state := make([]float64, s.library.stateSize(s.model, integrationState))
	s.library.getState(s.model, s.data, &state[0], integrationState)
	return state
}

// SetState takes what State gave for the same model.
func (s *Simulation) SetState(state []float64) error {
	if size := int(s.library.stateSize(s.model, integrationState)); len(state) != size {
		return fmt.Errorf("the state has %d numbers, and the model now needs %d", len(state), size)
	}
	s.library.setState(s.model, s.data, &state[0], integrationState)
	return s.Refresh()
}

func (s *Simulation) values(kind names, name string, values, starts, counts int) ([]float64, error) {
	id, err := kind.id(name)
	if err != nil {
		return nil, err
	}
	return span[float64](s.data, values, s.entry(starts, id), s.entry(counts, id)), nil
}

// Control gives an actuator's controls, to read or write.
func (s *Simulation) Control(actuator string) ([]float64, error) {
	return s.values(s.actuators, actuator, dataControls, modelControlStart, modelControlCount)
}

// Sensor gives a sensor's readings.
func (s *Simulation) Sensor(sensor string) ([]float64, error) {
	return s.values(s.sensors, sensor, dataSensors, modelSensorStart, modelSensorCount)
}

// JointPosition gives a joint's part of qpos, to read or write.
func (s *Simulation) JointPosition(joint string) ([]float64, error) {
	return s.jointValues(joint, dataPositions, modelJointPosition, modelPositions)
}

// JointVelocity gives a joint's part of qvel, to read or write.
func (s *Simulation) JointVelocity(joint string) ([]float64, error) {
	return s.jointValues(joint, dataVelocities, modelJointVelocity, modelVelocities)
}

func (s *Simulation) jointValues(joint string, values, starts, total int) ([]float64, error) {
	id, err := s.joints.id(joint)
	if err != nil {
		return nil, err
	}
	start, end := s.entry(starts, id), s.count(total)
	if id+1 < s.count(modelJoints) {
		end = s.entry(starts, id+1)
	}
	return span[float64](s.data, values, start, end-start), nil
}

// HasBody reports whether the model has a body of this name.
func (s *Simulation) HasBody(body string) bool {
	_, found := s.bodies.ids[body]
	return found
}

// BodyPose gives where a body is in the model's world.
func (s *Simulation) BodyPose(body string) (mgl64.Vec3, mgl64.Quat, error) {
	id, err := s.bodies.id(body)
	if err != nil {
		return mgl64.Vec3{}, mgl64.QuatIdent(), err
	}
	turn := span[float64](s.data, dataBodyRotations, 4*id, 4)
	return mgl64.Vec3(span[float64](s.data, dataBodyPositions, 3*id, 3)), mgl64.Quat{W: turn[0], V: mgl64.Vec3(turn[1:])}, nil
}
