package scenefile

// The versions of the format. A file is written as the oldest one that can hold it,
// so that a game which uses nothing newer still opens in an older Filbert.
const (
	Version1 = 1
	Version2 = 2
	// Version is the newest that this package reads.
	Version = Version2
)

// Needs says that the scene holds something which a reader of an older version would
// get wrong. A key that such a reader can keep and ignore needs no new version.
func (s *Scene) Needs(version int) { s.needed = max(s.needed, version) }

// version gives the oldest version that can hold the scene.
func (s *Scene) version() int { return max(Version1, s.needed) }
