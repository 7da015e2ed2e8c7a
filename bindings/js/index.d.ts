/** A SPIR-V module of either byte order, up to 64 MiB. */
export type Spirv = ArrayBuffer | ArrayBufferView;

/** It must fit the type of what it sets. Use a bigint past 2 ** 53. */
export type Scalar = number | bigint | boolean;

/**
 * Every scalar of a uniform, with a matrix by columns. An ArrayBuffer or a typed array gives the
 * bytes as they lie in the buffer instead, padding included.
 */
export type UniformValue = Scalar | Scalar[] | ArrayBuffer | ArrayBufferView;

/** A value by its place, for a module with no names. A number that is left out is 0. */
export interface PlacedUniform {
  pushConstants?: boolean;
  set?: number;
  binding?: number;
  /** In an array of buffers. */
  element?: number;
  offset?: number;
  value: UniformValue;
}

/** By names such as "gamma" or "lights[2].color", or by places. */
export type Uniforms = Record<string, UniformValue> | PlacedUniform[];

export interface Options {
  /** "speed" unless given. */
  level?: "speed" | "size" | "none";
  /** Drop names, source text, lines and debug records. */
  stripDebug?: boolean;
  /** Drop unused bindings, specialisation constants and inputs. */
  pruneUnused?: boolean;
  /** Make no rewrite that could change a float result. */
  exact?: boolean;
  /** Constants to freeze, by their ids or names. */
  specializations?: Record<number | string, Scalar>;
  /** Freeze all the others at their defaults. */
  freezeSpecialization?: boolean;
  /** Uniforms to bake: the shader is then right only while they hold these values. */
  uniforms?: Uniforms;
  /** Keep the general code too, so that any values of the baked uniforms are right. */
  guardUniforms?: boolean;
  /** Pass over a value for a constant or a uniform that the shader lacks, rather than fail. */
  ignoreMissing?: boolean;
  /** Accept a shader that lacks merge instructions. */
  structurize?: boolean;
  /** Fixed-function state to compile in, as in the file of `sinter --state`. */
  state?: object;
}

/** VkShaderStageFlags, or names such as "VERTEX". */
export type StageFlags = number | string | string[];

export interface Layout {
  bindings?: { set: number; binding: number; stageFlags: StageFlags }[];
  pushConstantRanges?: { stageFlags: StageFlags; offset: number; size: number }[];
}

export interface LinkOptions extends Options {
  /** Which stages may read which uniforms. Without it, no read moves to another stage. */
  layout?: Layout | "all";
  /** Varyings that cover one of these Locations stay as they are. */
  keep?: number[];
  /** If false, the varyings that remain keep their Location and Component. */
  pack?: boolean;
}

export interface Varying {
  name: string;
  /** Null for the result of code that moved to the producer. */
  from: { location: number; component: number } | null;
  /** Null for what is gone. */
  to: { location: number; component: number } | null;
  components: number;
  fate: "removed" | "constant" | "moved to consumer" | "moved to producer" | "merged" | "packed" | "kept";
  madeFlat: boolean;
  reason: string;
}

export interface Linked {
  /** In the order given. They now work only with each other. */
  stages: Uint32Array[];
  interfaces: {
    producer: string;
    consumer: string;
    locationsBefore: number;
    locationsAfter: number;
    varyings: Varying[];
  }[];
}

export interface Member {
  name: string;
  /** Such as "f32x4" or "Light[4]". */
  type: string;
  offset?: number;
  builtIn?: string;
  location?: number;
  component?: number;
  index?: number;
}

export interface Variable extends Member {
  used: boolean;
  members?: Member[];
}

/** Of an OpenCL kernel. */
export interface Argument {
  name: string;
  kind: "value" | "global" | "constant" | "local" | "image" | "sampler" | "other";
  /** Of the value, or of what is pointed to. */
  type?: string;
  access?: "read_only" | "write_only" | "read_write";
}

export interface EntryPoint {
  name: string;
  /** SPIR-V's execution model, such as "Fragment". */
  stage: string;
  workgroupSize?: [number, number, number];
  arguments?: Argument[];
  demotes: boolean;
  terminates: boolean;
  readsDestination: boolean;
  runsPerSample: boolean;
  inputs: Variable[];
  outputs: Variable[];
  pushConstants: Member[];
}

export interface Binding {
  name: string;
  set: number;
  binding: number;
  /** Such as "UNIFORM_BUFFER". */
  descriptorType: string;
  /** 0 for a run-time array. */
  descriptorCount: number;
  inputAttachmentIndex?: number;
  used: boolean;
  members?: Member[];
}

/** Something that the application must do, because state was compiled in. */
export interface Duty {
  kind: "descriptor" | "data" | "feature" | "state";
  subject: string;
  action: string;
  topic: string;
  [detail: string]: string | number | string[];
}

/** What `sinter info --json` prints. */
export interface Reflection {
  entryPoints: EntryPoint[];
  bindings: Binding[];
  specializationConstants: { name: string; constantID: number; type: string; default: number | boolean | null }[];
  /** Those most worth baking come first. The figures estimate what depends on each. */
  uniforms: { name: string; loops: number; branches: number; work: number }[];
  capabilities: string[];
  duties: Duty[];
}

/** After "unsupported", the shader may be valid: use it unchanged. */
export type ErrorKind = "invalidInput" | "unsupported" | "invalidOption" | "internal";

export class SinterError extends Error {
  constructor(kind: ErrorKind, message: string);
  readonly kind: ErrorKind;
}

/** Each call is synchronous, leaves its inputs as they are, and may throw a SinterError. */
export interface Sinter {
  readonly version: string;
  optimize(spirv: Spirv, options?: Options): Uint32Array;
  /** As `optimize`, with `options.uniforms`. */
  bake(spirv: Spirv, uniforms: Uniforms, options?: Omit<Options, "uniforms">): Uint32Array;
  /** Optimises consecutive stages of one pipeline together. */
  link(stages: Spirv[], options?: LinkOptions): Linked;
  reflect(spirv: Spirv): Reflection;
}

/** `code` is the contents of sinter.wasm, for where the package cannot find its own file. */
export function load(code?: BufferSource): Promise<Sinter>;
