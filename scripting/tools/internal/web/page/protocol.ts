// Generated from protocol.go by running its package's tests with -update. Do not edit.

export type Json = null | boolean | number | string | Json[] | { [key: string]: Json };

/** Request is something that a page wants done. */
export interface Request {
  /** 0 if it wants no reply */
  id?: number;
  /** a command of the console, an edit, or one of the session's own */
  do: string;
  /** a key */
  entity?: string;
  /** a script or a component */
  part?: string;
  /** among the entity's scripts of that type */
  nth?: number;
  name?: string;
  value?: Json;
  /** an edit that is undone together with the one before it, as in a drag */
  joins?: boolean;
}

/** Update is what has changed since the page's last one. */
export interface Update extends State {
  lines?: Line[];
  sounds?: Sound[];
  replies?: Reply[];
}

/** State is what the panels show. Each member is a topic, and one that is left out stays as the page has it. */
export interface State {
  status?: Status;
  progress?: Progress;
  stage?: Stage;
  assets?: Assets;
  inspection?: Inspection;
  catalog?: Catalog;
  problems?: Diagnostic[];
  profile?: Profile;
}

/** Line is one entry of the console. */
export interface Line {
  level: Level;
  /** it also shows over the picture */
  toast?: boolean;
  text: string;
}

/** Sound is an audio event. */
export interface Sound {
  action: SoundAction;
  id: number;
  asset?: string;
  tone?: Tone;
  volume: number;
  pitch: number;
  loop?: boolean;
}

/** Reply answers a Request. */
export interface Reply {
  id: number;
  error?: string;
  /** of the entity that it made */
  key?: string;
  /** how many values a keep stored */
  kept?: number;
  /** the edit that an undo or a redo was of */
  what?: string;
}

/** Status is the toolbar and the timeline. */
export interface Status {
  project: string;
  scene: string;
  playing: boolean;
  paused: boolean;
  /** the place at which a debugger holds the game */
  stopped?: string;
  step: number;
  /** steps in a second of game time */
  rate: number;
  speed: number;
  stepMillis: number;
  /** values and other changes that Keep would write */
  tuned: number;
  recording: boolean;
  /** the game has a window of its own, with the input and the sound */
  attached: boolean;
  /** the world can rewind */
  history: boolean;
  replaying: boolean;
  /** the furthest step that the rest of the replay reaches */
  replayEnd: number;
  /** seconds that are played again after each save; 0 is off */
  loop: number;
  /** set while the loop feeds in old input */
  looping: boolean;
  /** the steps at which code changed */
  reloads?: number[];
  /** the commands whose controls are greyed out */
  disabled?: string[];
}

/** Progress is how far a rewind, or a seek ahead in a replay, has come. */
export interface Progress {
  done: number;
  total: number;
  /** it is a seek */
  ahead?: boolean;
  cancellable?: boolean;
}

/** Stage is the camera and the lights. Their poses are those of their entities. */
export interface Stage {
  camera?: Camera;
  lights?: Light[];
}

/** Assets says which images and sounds the page must fetch again. */
export interface Assets {
  /** how many times each has changed, by path */
  versions: Record<string, number> | null;
}

/** Inspection is the selected entity. */
export interface Inspection {
  /** empty when nothing is selected, or the selected entity is gone */
  key: string;
  playing: boolean;
  name: string;
  parent: string;
  active: boolean;
  tags?: string[];
  /** its changes that wait for Keep */
  unkept?: string[];
  position: [number, number, number];
  rotation: [number, number, number, number];
  scale: [number, number, number];
  components?: Part[];
  scripts?: Part[];
}

/** Catalog is what the menus offer. */
export interface Catalog {
  scripts?: ScriptType[];
  components?: string[];
  prefabs?: string[];
  assets?: string[];
  /** the keys of the entities that have the script which the request named */
  holders?: string[];
}

export interface Diagnostic extends Place {
  severity: string;
  message: string;
  source?: string;
  stack?: StackFrame[];
  script?: string;
  entity?: string;
  count?: number;
  notes?: string[];
  suggestion?: string;
}

/** Profile is the time that scripts took over some steps. */
export interface Profile {
  steps: number;
  rows?: ProfileRow[];
  /** Interpreted has a note for each hot function that is not compiled. */
  interpreted?: Diagnostic[];
}

/** Level says how a console line looks. */
export type Level = "log" | "warning" | "error" | "input" | "reload" | "note";

/** SoundAction is what happens to a sound. */
export type SoundAction = "play" | "update" | "stop" | "silence";

/** Tone is a sound that the page makes itself. */
export interface Tone {
  /** as Audio.tone takes it */
  wave: string;
  frequency: number;
  endFrequency: number;
  seconds: number;
}

/** Camera is the game's camera. */
export interface Camera {
  entity: number;
  fov: number;
  /** of the view, in the world, if it is orthographic */
  height?: number;
  near: number;
  far: number;
  background: Rgba;
}

/** Light is one active light. */
export interface Light {
  entity: number;
  /** as in the light component */
  type: string;
  color: Rgba;
  intensity: number;
  range: number;
}

/** Part is a component or a script of the selected entity. */
export interface Part {
  name: string;
  fields?: Field[];
  buttons?: Button[];
  /** those that its fields may hold */
  classes?: StoredClass[];
  enabled: boolean;
  native?: boolean;
  missing?: boolean;
  fault?: string;
  orphans?: Remark[];
  state?: Remark[];
}

/** ScriptType is a script that can be added. */
export interface ScriptType {
  name: string;
  native?: boolean;
}

export interface Place {
  file?: string;
  line?: number;
  column?: number;
}

export interface StackFrame extends Place {
  function?: string;
}

/** ProfileRow is one hook of one script. */
export interface ProfileRow {
  script: string;
  hook: string;
  calls: number;
  millis: number;
}

export type Rgba = [number, number, number, number];

/** Field is a field's schema and its present value. */
export interface Field extends FieldSchema {
  value: Json;
  overridden: boolean;
  tuned: boolean;
  /** the value is a prefab's */
  inherited?: boolean;
  /** a reset brings back a prefab's value */
  overPrefab?: boolean;
  /** a file or a script that it names is missing */
  problem?: string;
}

export interface Button {
  method: string;
  label: string;
  tooltip?: string;
  group?: string;
}

/** StoredClass is one of the project's classes, whose objects a field may hold. */
export interface StoredClass {
  name: string;
  /** nearest first */
  bases?: string[];
  abstract?: boolean;
  members?: StoredMember[];
}

/** Remark is a value that is shown but not edited: private state, or an orphan. */
export interface Remark {
  name: string;
  text: string;
  reason?: string;
  /** the scene or prefab that holds an orphan */
  file?: string;
}

export interface FieldSchema {
  name: string;
  type: FieldType;
  formerly?: string[];
  nullable?: boolean;
  loose?: boolean;
  min?: number;
  max?: number;
  step?: number;
  tooltip?: string;
  group?: string;
}

/** StoredMember is one member of a StoredClass. */
export interface StoredMember extends FieldSchema {
  /** left out if only running code could tell it */
  default?: Json;
}

export interface FieldType {
  kind: string;
  elem?: FieldType;
  key?: FieldType;
  fields?: RecordField[];
  members?: EnumMember[];
  script?: string;
  class?: string;
  inferred?: boolean;
}

export interface RecordField {
  name: string;
  type: FieldType;
}

export interface EnumMember {
  name: string;
  value: Json;
}
