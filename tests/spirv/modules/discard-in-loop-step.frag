#version 450
// A function that ends the invocation cannot be inlined into a continue construct.
// has: OpTerminateInvocation
// has: OpDemoteToHelperInvocation
#extension GL_EXT_demote_to_helper_invocation : require
#extension GL_EXT_terminate_invocation : require
layout(location = 0) in float limit;
layout(location = 0) out float colour;

float checked(float x) {
  if (x > limit) terminateInvocation;
  return x;
}
float advance(float x) { return checked(x) + 1.0; }

void main() {
  for (float x = 0.0; x < gl_FragCoord.x; x = advance(x)) colour += x;
  if (colour > 2.0) demote;
  if (helperInvocationEXT()) colour = dFdx(colour);
}
