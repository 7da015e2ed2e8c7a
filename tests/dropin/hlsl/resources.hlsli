[[vk::binding(0)]] Texture2D first;
[[vk::binding(1)]] Texture2D second;
[[vk::binding(2)]] Texture2D many[3];
[[vk::binding(3)]] SamplerState smooth;
[[vk::binding(4)]] cbuffer Settings { uint pick; uint count; };
