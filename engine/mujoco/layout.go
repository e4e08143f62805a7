package mujoco

import "unsafe"

// Where fields lie in mjModel and mjData, as offsetof gives them for Version on a 64-bit machine.
const (
	modelPositions     = 0    // nq
	modelVelocities    = 8    // nv
	modelActuators     = 24   // nactuator
	modelBodies        = 48   // nbody
	modelJoints        = 88   // njnt
	modelSensors       = 504  // nsensor
	modelTimestep      = 792  // opt.timestep
	modelJointPosition = 2112 // jnt_qposadr
	modelJointVelocity = 2120 // jnt_dofadr
	modelControlStart  = 4784 // actuator_ctrladr
	modelControlCount  = 4792 // actuator_ctrlnum
	modelSensorCount   = 5104 // sensor_dim
	modelSensorStart   = 5112 // sensor_adr

	dataWarnings      = 160264 // warning
	dataTime          = 160640 // time
	dataPositions     = 160680 // qpos
	dataVelocities    = 160688 // qvel
	dataControls      = 160728 // ctrl
	dataSensors       = 160800 // sensordata
	dataBodyPositions = 160832 // xpos
	dataBodyRotations = 160840 // xquat
)

// The members of mjtObj.
const (
	objectBody     = 1
	objectJoint    = 3
	objectActuator = 19
	objectSensor   = 20
)

// integrationState is mjSTATE_INTEGRATION: all that the next step depends on.
const integrationState = 1<<14 - 1

// warnings explains the members of mjtWarning.
var warnings = [...]string{
	"the inertia matrix is singular", "there are too many contacts", "there are too many constraints",
	"the simulation is unstable: a position is huge or not a number", "the simulation is unstable: a velocity is huge or not a number",
	"the simulation is unstable: an acceleration is huge or not a number", "a control is huge or not a number",
}

type warningCount struct{ _, count int32 }

func field[T any](structure unsafe.Pointer, offset int) *T {
	return (*T)(unsafe.Add(structure, offset))
}

// span views part of the array that a field points to.
func span[T any](structure unsafe.Pointer, offset, start, count int) []T {
	return unsafe.Slice(*field[*T](structure, offset), start+count)[start:]
}
