#version 450
// has: SpecId 7
layout(local_size_x_id = 7, local_size_y = 2) in;
void main() {}
