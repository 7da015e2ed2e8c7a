// Sinter in WebAssembly. index.d.ts describes all of this, and glue.cpp is the other side.
import instantiate from "./sinter.js";

/** @import { ErrorKind, LinkOptions, Scalar, Sinter, Spirv, Uniforms } from "./index.js" */

/** @type {ErrorKind[]} */
const errorKinds = ["invalidInput", "unsupported", "invalidOption", "internal"];
const maxInputBytes = 64 << 20;

export class SinterError extends Error {
  /** @param {ErrorKind} kind @param {string} message */
  constructor(kind, message) {
    super(message);
    this.name = "SinterError";
    this.kind = kind;
  }
}

/** @param {Spirv} data */
function bytesOf(data) {
  if (ArrayBuffer.isView(data)) return new Uint8Array(data.buffer, data.byteOffset, data.byteLength);
  if (data instanceof ArrayBuffer) return new Uint8Array(data);
  throw new TypeError("expected SPIR-V in an ArrayBuffer or a typed array");
}

/** @param {Scalar} value */
function spell(value) {
  return Object.is(value, -0) ? "-0.0" : String(value);
}

/** @param {Uniforms} uniforms */
function spellUniforms(uniforms) {
  const list = Array.isArray(uniforms)
    ? uniforms
    : Object.entries(uniforms).map(([name, value]) => ({ name, value }));
  return list.map(({ value, ...place }) =>
    value instanceof ArrayBuffer || ArrayBuffer.isView(value)
      ? { ...place, bytes: [...bytesOf(value)] }
      : { ...place, numbers: [value].flat().map(spell) },
  );
}

/** @param {LinkOptions} options */
function spellOptions({ specializations = {}, uniforms = {}, state, layout, ...rest }) {
  return JSON.stringify({
    ...rest,
    specializations: Object.entries(specializations).map(([key, value]) => ({
      key,
      value: spell(value),
    })),
    uniforms: spellUniforms(uniforms),
    state: JSON.stringify(state),
    layout: JSON.stringify(layout),
  });
}

/** Node cannot fetch a file. */
async function readOwnCode() {
  const url = new URL("./sinter.wasm", import.meta.url);
  const files = url.protocol === "file:" && globalThis.process?.getBuiltinModule("node:fs/promises");
  if (files) return files.readFile(url);
  const response = await fetch(url);
  if (!response.ok) throw new Error(`cannot fetch ${url}: status ${response.status}`);
  return response.arrayBuffer();
}

/** @param {BufferSource} [code] @returns {Promise<Sinter>} */
export async function load(code) {
  const wasm = await instantiate({ wasmBinary: code ?? (await readOwnCode()) });

  /** @param {Spirv[]} inputs @param {() => number} work @param {number} outputCount */
  function call(inputs, work, outputCount) {
    try {
      for (const bytes of inputs.map(bytesOf)) {
        if (bytes.length > maxInputBytes) {
          throw new SinterError("invalidInput", "larger than the limit of 64 MiB");
        }
        // This may replace HEAPU8.
        const address = wasm._sinter_js_input(bytes.length);
        wasm.HEAPU8.set(bytes, address);
      }
      const status = work();
      const text = wasm.UTF8ToString(wasm._sinter_js_text());
      if (status !== 0) throw new SinterError(errorKinds[status - 1], text);
      const stages = Array.from({ length: outputCount }, (_, i) =>
        new Uint32Array(wasm.HEAPU8.buffer, wasm._sinter_js_words(i), wasm._sinter_js_word_count(i)).slice(),
      );
      return { stages, report: JSON.parse(text) };
    } finally {
      wasm._sinter_js_clear();
    }
  }

  /** @param {Spirv[]} stages @param {LinkOptions} options @param {boolean} link */
  function compile(stages, options, link) {
    const inputs = [new TextEncoder().encode(spellOptions(options)), ...stages];
    return call(inputs, () => wasm._sinter_js_compile(link), stages.length);
  }

  return {
    version: wasm.UTF8ToString(wasm._sinter_version()),
    optimize: (spirv, options = {}) => compile([spirv], options, false).stages[0],
    bake: (spirv, uniforms, options) => compile([spirv], { ...options, uniforms }, false).stages[0],
    link(stages, options = {}) {
      const linked = compile(stages, options, true);
      return { stages: linked.stages, interfaces: linked.report.interfaces };
    },
    reflect: (spirv) => call([spirv], wasm._sinter_js_reflect, 0).report,
  };
}
