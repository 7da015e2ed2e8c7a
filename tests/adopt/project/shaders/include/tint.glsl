#define TINT vec4(0.5, 1.0, 1.0, 1.0)
