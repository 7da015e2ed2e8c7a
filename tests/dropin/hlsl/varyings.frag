// Varyings that are boolean or empty.
#ifdef LEGAL
struct In { uint a : A; uint2 b : B; };
struct Out { uint2 mask : SV_Target0; };
Out main(In i) {
  Out o;
  o.mask = uint2(i.a != 0 && i.b.x == 0 ? 1 : 0, i.b.y != 0 ? 1 : 0);
  return o;
}
#else
struct Nothing {};
struct In { bool a : A; bool2 b : B; };
struct Out { bool2 mask : SV_Target0; };
Nothing main(In i, out Out o) {
  o.mask = bool2(i.a && !i.b.x, i.b.y);
  Nothing n;
  return n;
}
#endif
