// An input is interpolated again after it has been copied and swizzled.
#include "resources.hlsli"

#ifdef LEGAL
float4 main(float4 tint : TINT) : SV_Target {
  return EvaluateAttributeSnapped(tint, int2(4, -4)).zyxw - tint;
}
#else
float4 shifted(float4 value) { return EvaluateAttributeSnapped(value, int2(4, -4)); }

float4 main(float4 tint : TINT) : SV_Target { return shifted(tint.zyxw) - tint; }
#endif
