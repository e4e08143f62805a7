// The JSON messages of the socket. protocol.go is the other end.

export type Json = null | boolean | number | string | Json[] | { [key: string]: Json };
export type Rgba = [number, number, number, number];

export interface Place {
  file?: string;
  line?: number;
  column?: number;
}

export interface Diagnostic extends Place {
  severity: "error" | "warning" | "info" | "";
  message: string;
  source?: string;
  stack?: (Place & { function?: string })[];
  script?: string;
  entity?: string;
  count?: number;
  notes?: string[];
  suggestion?: string;
}

export interface Status {
  project: string;
  scene: string;
  playing: boolean;
  paused: boolean;
  step: number;
  /** Steps in a second of game time. */
  rate: number;
  speed: number;
  stepMillis: number;
  /** Values that Keep would write. */
  tuned: number;
  recording: boolean;
  replaying: boolean;
  /** The length of the replay, in steps. */
  replayEnd: number;
  /** Seconds that are played again after each save; 0 is off. */
  loop: number;
  /** Set while the loop feeds in old input. */
  looping: boolean;
  /** The steps at which code changed. */
  reloads?: number[];
}

export interface Progress {
  done: number;
  total: number;
}

export interface Camera {
  entity: number;
  fov: number;
  near: number;
  far: number;
  background: Rgba;
}

export interface Light {
  entity: number;
  type: "directional" | "point" | "ambient";
  color: Rgba;
  intensity: number;
  range: number;
}

export interface Stage {
  camera?: Camera;
  lights?: Light[];
}

export interface FieldType {
  kind: string;
  elem?: FieldType;
  fields?: { name: string; type: FieldType }[];
  members?: { name: string }[];
  script?: string;
}

export interface Limits {
  min?: number;
  max?: number;
  step?: number;
}

export interface Field extends Limits {
  name: string;
  type: FieldType;
  tooltip?: string;
  value: Json;
  overridden?: boolean;
  tuned?: boolean;
}

/** A value that is shown but not edited: private state, or an orphan. */
export interface Remark {
  name: string;
  text: string;
  reason?: string;
}

/** A component or a script of the inspected entity. */
export interface Part {
  name: string;
  fields?: Field[];
  enabled?: boolean;
  native?: boolean;
  missing?: boolean;
  fault?: string;
  orphans?: Remark[];
  state?: Remark[];
}

export interface Inspection {
  /** Empty when nothing is selected, or the selected entity is gone. */
  key: string;
  name: string;
  parent: string;
  active: boolean;
  tags?: string[];
  position: Json;
  rotation: Json;
  scale: Json;
  components?: Part[];
  scripts?: Part[];
}

export interface Catalog {
  scripts?: { name: string; native?: boolean }[];
  components?: string[];
  prefabs?: string[];
  assets?: string[];
}

export interface ProfileRow {
  script: string;
  hook: string;
  calls: number;
  millis: number;
}

export interface Profile {
  steps: number;
  rows?: ProfileRow[];
}

export interface Line {
  level: "log" | "warning" | "error" | "input" | "reload" | "note";
  text: string;
}

export interface Tone {
  wave: "sine" | "square" | "sawtooth" | "triangle" | "noise";
  frequency: number;
  endFrequency: number;
  seconds: number;
}

export interface Sound {
  action: "play" | "update" | "stop" | "silence";
  id: number;
  asset?: string;
  tone?: Tone;
  volume: number;
  pitch: number;
  loop?: boolean;
}

export interface Reply {
  id: number;
  error?: string;
  /** The entity that the request made. */
  key?: string;
}

/** What changed since the last update. */
export interface Update {
  status?: Status;
  progress?: Progress;
  stage?: Stage;
  inspection?: Inspection;
  catalog?: Catalog;
  problems?: Diagnostic[];
  profile?: Profile;
  lines?: Line[];
  sounds?: Sound[];
  replies?: Reply[];
}

export interface Request {
  do: string;
  entity?: string;
  /** A script or a component. */
  part?: string;
  /** Which of the entity's scripts of that type. */
  nth?: number;
  name?: string;
  value?: Json;
}
