// Usage: node run.mjs FILE.wasm
// Runs a module's `main`, and fails if it traps, as it does when an assertion fails.
import { readFileSync } from "node:fs";
import { WASI } from "node:wasi";

const module = await WebAssembly.compile(readFileSync(process.argv[2]));
if (WebAssembly.Module.imports(module).length === 0) {
  const { exports } = await WebAssembly.instantiate(module);
  process.exitCode = exports.main(0, 0);
} else {
  const wasi = new WASI({ version: "preview1", returnOnExit: true });
  process.exitCode = wasi.start(await WebAssembly.instantiate(module, wasi.getImportObject()));
}
