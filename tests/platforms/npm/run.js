// Runs checks.js here, and then in Chromium, from a server of this folder.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";

import { check } from "./checks.js";

const page = `<!doctype html>
<script type="importmap">{"imports": {"sinter-spirv": "/node_modules/sinter-spirv/index.js"}}</script>
<script type="module">
  const read = async (name) => new Uint8Array(await (await fetch(name)).arrayBuffer());
  const body = await import("/checks.js").then(({ check }) => check(read)).then(() => "passed", String);
  fetch("/", { method: "POST", body });
</script>`;

const server = createServer(async (request, response) => {
  const path = new URL(request.url ?? "", "http://localhost").pathname;
  if (request.method === "POST") server.emit("outcome", await text(request));
  response.setHeader("Content-Type", path.endsWith(".js") ? "text/javascript" : "text/html");
  response.end(await readFile(`.${path}`).catch(() => page));
});

async function checkInChromium() {
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  const flags = `--headless --disable-gpu --disable-quic --no-first-run --disable-sync
    --disable-background-networking --disable-component-update --user-data-dir=profile`.split(/\s+/);
  if (process.getuid?.() === 0) flags.push("--no-sandbox");
  const browser = spawn("chromium", [...flags, `http://127.0.0.1:${port}/`], { stdio: "ignore" });
  try {
    const [outcome] = await once(server, "outcome", { signal: AbortSignal.timeout(300_000) });
    if (outcome !== "passed") throw new Error(`in Chromium: ${outcome}`);
  } finally {
    if (browser.kill()) await once(browser, "close");
    server.close();
  }
}

await check(readFile);
console.log(`the package works in Node ${process.version}`);
await checkInChromium();
console.log("the package works in Chromium");
