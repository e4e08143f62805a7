package web

import (
	"encoding/json"

	"github.com/filbert/filbert/storage"
	"github.com/filbert/filbert/storage/diag"
)

// These are the JSON messages of the socket. page/protocol.ts is generated from them,
// comments included: after a change, run this package's tests with -update.

// Request is something that a page wants done.
type Request struct {
	ID     int             `json:"id,omitempty"`     // 0 if it wants no reply
	Do     string          `json:"do"`               // a command of the console, an edit, or one of the session's own
	Entity string          `json:"entity,omitempty"` // a key
	Part   string          `json:"part,omitempty"`   // a script or a component
	Nth    int             `json:"nth,omitempty"`    // among the entity's scripts of that type
	Name   string          `json:"name,omitempty"`
	Value  json.RawMessage `json:"value,omitempty"`
	Joins  bool            `json:"joins,omitempty"` // an edit that is undone together with the one before it, as in a drag
}

// Reply answers a Request.
type Reply struct {
	ID    int    `json:"id"`
	Error string `json:"error,omitempty"`
	Key   string `json:"key,omitempty"`  // of the entity that it made
	Kept  int    `json:"kept,omitempty"` // how many values a keep stored
	What  string `json:"what,omitempty"` // the edit that an undo or a redo was of
}

// Update is what has changed since the page's last one.
type Update struct {
	State
	Lines   []Line  `json:"lines,omitempty"`
	Sounds  []Sound `json:"sounds,omitempty"`
	Replies []Reply `json:"replies,omitempty"`
}

// State is what the panels show. Each member is a topic, and one that is left out stays as the page has it.
type State struct {
	Status     *Status     `json:"status,omitzero"`
	Progress   *Progress   `json:"progress,omitzero"`
	Stage      *Stage      `json:"stage,omitzero"`
	Assets     *Assets     `json:"assets,omitzero"`
	Inspection *Inspection `json:"inspection,omitzero"`
	Catalog    *Catalog    `json:"catalog,omitzero"`
	Problems   diag.List   `json:"problems,omitzero"`
	Profile    *Profile    `json:"profile,omitzero"`
}

// Status is the toolbar and the timeline.
type Status struct {
	Project    string   `json:"project"`
	Scene      string   `json:"scene"`
	Playing    bool     `json:"playing"`
	Paused     bool     `json:"paused"`
	Stopped    string   `json:"stopped,omitempty"` // the place at which a debugger holds the game
	Step       int      `json:"step"`
	Rate       float64  `json:"rate"` // steps in a second of game time
	Speed      float64  `json:"speed"`
	StepMillis float64  `json:"stepMillis"`
	Tuned      int      `json:"tuned"` // values and other changes that Keep would write
	Recording  bool     `json:"recording"`
	Attached   bool     `json:"attached"` // the game has a window of its own, with the input and the sound
	History    bool     `json:"history"`  // the world can rewind
	Replaying  bool     `json:"replaying"`
	ReplayEnd  int      `json:"replayEnd"`          // the furthest step that the rest of the replay reaches
	Loop       float64  `json:"loop"`               // seconds that are played again after each save; 0 is off
	Looping    bool     `json:"looping"`            // set while the loop feeds in old input
	Reloads    []int    `json:"reloads,omitempty"`  // the steps at which code changed
	Disabled   []string `json:"disabled,omitempty"` // the commands whose controls are greyed out
}

// Progress is how far a rewind, or a seek ahead in a replay, has come.
type Progress struct {
	Done        int  `json:"done"`
	Total       int  `json:"total"`
	Ahead       bool `json:"ahead,omitempty"` // it is a seek
	Cancellable bool `json:"cancellable,omitempty"`
}

// Stage is the camera and the lights. Their poses are those of their entities.
type Stage struct {
	Camera *Camera `json:"camera,omitempty"`
	Lights []Light `json:"lights,omitempty"`
}

// Camera is the game's camera.
type Camera struct {
	Entity     uint64       `json:"entity"`
	Fov        float64      `json:"fov"`
	Height     float64      `json:"height,omitempty"` // of the view, in the world, if it is orthographic
	Near       float64      `json:"near"`
	Far        float64      `json:"far"`
	Background storage.RGBA `json:"background"`
}

// Light is one active light.
type Light struct {
	Entity    uint64       `json:"entity"`
	Type      string       `json:"type"` // as in the light component
	Color     storage.RGBA `json:"color"`
	Intensity float64      `json:"intensity"`
	Range     float64      `json:"range"`
}

// Assets says which images and sounds the page must fetch again.
type Assets struct {
	Versions map[string]int `json:"versions"` // how many times each has changed, by path
}

// Inspection is the selected entity.
type Inspection struct {
	Key        string     `json:"key"` // empty when nothing is selected, or the selected entity is gone
	Playing    bool       `json:"playing"`
	Name       string     `json:"name"`
	Parent     string     `json:"parent"`
	Active     bool       `json:"active"`
	Tags       []string   `json:"tags,omitempty"`
	Unkept     []string   `json:"unkept,omitempty"` // its changes that wait for Keep
	Position   [3]float64 `json:"position"`
	Rotation   [4]float64 `json:"rotation"`
	Scale      [3]float64 `json:"scale"`
	Components []Part     `json:"components,omitempty"`
	Scripts    []Part     `json:"scripts,omitempty"`
}

// Part is a component or a script of the selected entity.
type Part struct {
	Name    string           `json:"name"`
	Fields  []Field          `json:"fields,omitempty"`
	Buttons []storage.Button `json:"buttons,omitempty"`
	Classes []StoredClass    `json:"classes,omitempty"` // those that its fields may hold
	Enabled bool             `json:"enabled"`
	Native  bool             `json:"native,omitempty"`
	Missing bool             `json:"missing,omitempty"`
	Fault   string           `json:"fault,omitempty"`
	Orphans []Remark         `json:"orphans,omitempty"`
	State   []Remark         `json:"state,omitempty"`
}

// Field is a field's schema and its present value.
type Field struct {
	storage.Field
	Value      json.RawMessage `json:"value"`
	Overridden bool            `json:"overridden"`
	Tuned      bool            `json:"tuned"`
	Inherited  bool            `json:"inherited,omitempty"`  // the value is a prefab's
	OverPrefab bool            `json:"overPrefab,omitempty"` // a reset brings back a prefab's value
	Problem    string          `json:"problem,omitempty"`    // a file or a script that it names is missing
}

// StoredClass is one of the project's classes, whose objects a field may hold.
type StoredClass struct {
	Name     string         `json:"name"`
	Bases    []string       `json:"bases,omitempty"` // nearest first
	Abstract bool           `json:"abstract,omitempty"`
	Members  []StoredMember `json:"members,omitempty"`
}

// StoredMember is one member of a StoredClass.
type StoredMember struct {
	storage.Field
	Default json.RawMessage `json:"default,omitempty"` // left out if only running code could tell it
}

// Remark is a value that is shown but not edited: private state, or an orphan.
type Remark struct {
	Name   string `json:"name"`
	Text   string `json:"text"`
	Reason string `json:"reason,omitempty"`
	File   string `json:"file,omitempty"` // the scene or prefab that holds an orphan
}

// Catalog is what the menus offer.
type Catalog struct {
	Scripts    []ScriptType `json:"scripts,omitempty"`
	Components []string     `json:"components,omitempty"`
	Prefabs    []string     `json:"prefabs,omitempty"`
	Assets     []string     `json:"assets,omitempty"`
	Holders    []string     `json:"holders,omitempty"` // the keys of the entities that have the script which the request named
}

// ScriptType is a script that can be added.
type ScriptType struct {
	Name   string `json:"name"`
	Native bool   `json:"native,omitempty"`
}

// Profile is the time that scripts took over some steps.
type Profile struct {
	Steps int          `json:"steps"`
	Rows  []ProfileRow `json:"rows,omitempty"`
	// Interpreted has a note for each hot function that is not compiled.
	Interpreted diag.List `json:"interpreted,omitempty"`
}

// ProfileRow is one hook of one script.
type ProfileRow struct {
	Script string  `json:"script"`
	Hook   string  `json:"hook"`
	Calls  int     `json:"calls"`
	Millis float64 `json:"millis"`
}

// Level says how a console line looks.
type Level string

// The levels.
const (
	Plain   Level = "log"
	Warning Level = "warning"
	Error   Level = "error"
	Input   Level = "input"  // what the user typed
	Reload  Level = "reload" // a report, which also shows over the viewport
	Note    Level = "note"
)

// Line is one entry of the console.
type Line struct {
	Level Level  `json:"level"`
	Toast bool   `json:"toast,omitempty"` // it also shows over the picture
	Text  string `json:"text"`
}

// SoundAction is what happens to a sound.
type SoundAction string

// The actions. Silence stops every sound.
const (
	PlaySound   SoundAction = "play"
	UpdateSound SoundAction = "update"
	StopSound   SoundAction = "stop"
	Silence     SoundAction = "silence"
)

// Sound is an audio event.
type Sound struct {
	Action SoundAction `json:"action"`
	ID     uint64      `json:"id"`
	Asset  string      `json:"asset,omitempty"`
	Tone   *Tone       `json:"tone,omitempty"`
	Volume float64     `json:"volume"`
	Pitch  float64     `json:"pitch"`
	Loop   bool        `json:"loop,omitempty"`
}

// Tone is a sound that the page makes itself.
type Tone struct {
	Wave         string  `json:"wave"` // as Audio.tone takes it
	Frequency    float64 `json:"frequency"`
	EndFrequency float64 `json:"endFrequency"`
	Seconds      float64 `json:"seconds"`
}
