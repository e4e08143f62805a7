package live

import "github.com/filbert/filbert/glue"

// A released host may assert that a script's behaviour is a glue.ScriptBehavior, so it must stay one.

type releasedScript = *glue.Script //nolint:staticcheck // see above

func (s *script) Script() releasedScript {
	if s.released == nil {
		s.released = &glue.Script{Object: s.script.Object, Instance: s.script.Instance} //nolint:staticcheck // see above
	}
	return s.released
}
