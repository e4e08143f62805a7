package scripting

type overruns struct{}
