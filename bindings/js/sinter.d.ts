// What Emscripten makes of glue.cpp, for checking index.js.
export default function instantiate(options: { wasmBinary: BufferSource }): Promise<{
  HEAPU8: Uint8Array;
  UTF8ToString(address: number): string;
  _sinter_version(): number;
  _sinter_js_clear(): void;
  _sinter_js_input(bytes: number): number;
  _sinter_js_compile(link: boolean): number;
  _sinter_js_reflect(): number;
  _sinter_js_text(): number;
  _sinter_js_words(index: number): number;
  _sinter_js_word_count(index: number): number;
}>;
