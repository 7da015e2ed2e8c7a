// The counter of a buffer that is passed on has no offset, and a texture is no attachment.
AppendStructuredBuffer<float4> trail;
void note(AppendStructuredBuffer<float4> to, float4 p) { to.Append(p); }
[[vk::input_attachment_index(0)]] Texture2D image;
float4 at(Texture2D t, float4 p) { return t.Load(int3(p.xy, 0)); }
float4 main(float4 p : SV_Position) : SV_Target { note(trail, p); return at(image, p); }
