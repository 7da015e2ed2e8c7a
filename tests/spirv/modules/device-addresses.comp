#version 460
// has: OpTypeForwardPointer
// has: Aligned 8
#extension GL_EXT_buffer_reference2 : require
#extension GL_EXT_buffer_reference_uvec2 : require
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
layout(buffer_reference) buffer Node;
layout(buffer_reference, buffer_reference_align = 8) buffer Node { Node next; uint value; };
layout(push_constant) uniform Push { uvec2 head; Node spare; };
struct Pair { Node found; uint steps; };
Node last;

Pair find(restrict Node node, uint wanted) {
  for (uint steps = 0; uint64_t(node) != 0; ++steps) {
    last = node;
    if (node.value == wanted) return Pair(node, steps);
    node = node.next;
  }
  return Pair(spare + 1, 0);
}

void main() {
  Pair pair = find(Node(head), 7);
  Node nodes[2] = {pair.found, last};
  atomicAdd(nodes[pair.steps & 1].value, pair.steps);
}
