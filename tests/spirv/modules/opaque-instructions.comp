#version 460
// Sinter knows nothing of these instructions, and still optimises the code around them.
// has: OpReadClockKHR
// has: UMin3AMD
// has: %uint_42
// lacks: OpIMul
// lacks: OpFunctionCall
// lacks: _ptr_Function
#extension GL_EXT_shader_realtime_clock : require
#extension GL_AMD_shader_trinary_minmax : require
#extension GL_EXT_debug_printf : require
layout(binding = 0) buffer Data { uint word; };

uint times_six(uint x) { return x * 6; }

void main() {
  uint seven = 7;
  word = min3(times_six(seven), word, clockRealtime2x32EXT().x);
  debugPrintfEXT("%u", times_six(seven));
}
