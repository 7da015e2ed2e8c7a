// Runs in Node and in a browser. ../expected.sh makes the files that `read` gives.
import { load, SinterError } from "sinter-spirv";

/** @param {string} what @param {unknown} actual @param {unknown} expected */
function expectEqual(what, actual, expected) {
  if (JSON.stringify(actual) !== JSON.stringify(expected)) throw new Error(`${what} differs`);
}

/** @param {string} kind @param {string} part @param {() => unknown} call */
function expectError(kind, part, call) {
  try {
    call();
  } catch (error) {
    if (error instanceof SinterError && error.kind === kind && error.message.includes(part)) return;
    throw error;
  }
  throw new Error(`no error about ${part}`);
}

/** @param {(name: string) => Promise<Uint8Array>} read */
export async function check(read) {
  const sinter = await load();
  /** @param {string} name @param {Uint32Array} words */
  const expectFile = async (name, words) =>
    expectEqual(name, [...new Uint8Array(words.buffer)], [...(await read(name))]);
  /** @param {string} name */
  const readJson = async (name) => JSON.parse(new TextDecoder().decode(await read(name)));
  const vertex = await read("shader.vert.spv");
  const fragment = await read("shader.frag.spv");

  // The errors go first, to show that they leave it working.
  expectError("invalidInput", "", () => sinter.optimize(fragment.subarray(0, 200)));
  expectError("invalidInput", "64 MiB", () => sinter.reflect(new ArrayBuffer(65 << 20)));
  expectError("invalidOption", "nothing", () => sinter.bake(fragment, { nothing: 1 }));
  expectError("invalidOption", "count", () => sinter.bake(fragment, { count: 0.5 }));
  // @ts-expect-error: the types refuse it too.
  expectError("invalidOption", "levle", () => sinter.optimize(fragment, { levle: "size" }));

  await expectFile("optimised.spv", sinter.optimize(fragment));
  for (const specializations of [{ 3: 2 }, Object.fromEntries([["kSteps", 2n]])]) {
    const options = { stripDebug: true, pruneUnused: true, specializations };
    await expectFile("small.spv", sinter.optimize(fragment, { level: "size", ...options }));
  }
  await expectFile("deep-optimised.spv", sinter.optimize(await read("deep.spv")));

  const gotos = await read("gotos.spv");
  expectError("invalidInput", "OpLoopMerge", () => sinter.optimize(gotos));
  await expectFile("structured.spv", sinter.optimize(gotos, { structurize: true }));

  const tint = [1, 0.5, -0, 2];
  await expectFile("baked.spv", sinter.bake(fragment, { count: 2, tint }));
  const placed = [
    { set: 1, binding: 2, value: new Float32Array(tint) },
    { set: 1, binding: 2, offset: 16, value: 2 },
  ];
  await expectFile("baked.spv", sinter.bake(fragment, placed));
  await expectFile("guarded.spv", sinter.bake(fragment, { count: 2 }, { guardUniforms: true }));

  const { stages, interfaces } = sinter.link([fragment, vertex], { layout: "all" });
  await expectFile("linked/shader.frag.spv", stages[0]);
  await expectFile("linked/shader.vert.spv", stages[1]);
  expectEqual("the varyings", interfaces, (await readJson("linked.json")).interfaces);
  expectEqual("the reflection", sinter.reflect(fragment), await readJson("reflection.json"));

  const flipped = sinter.optimize(vertex, { state: { flipY: 480 } });
  expectEqual("whether state left duties", sinter.reflect(flipped).duties.length > 0, true);
}
