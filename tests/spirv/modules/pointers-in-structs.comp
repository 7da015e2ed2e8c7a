#version 460
// Splitting these gives variables of pointers, which must say whether they alias.
#extension GL_EXT_buffer_reference : require
layout(buffer_reference) buffer Word { uint value; };
layout(push_constant) uniform Push { Word first; Word second; uint index; };
struct Choice { Word words[2]; Word spare; };
Choice kept;

void main() {
  Choice choice;
  choice.words[0] = first;
  choice.words[1] = second;
  choice.spare = choice.words[index];
  kept = choice;
  kept.words[index].value = kept.spare.value;
}
