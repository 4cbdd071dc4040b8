#version 450

layout(local_size_x = 64) in;
layout(push_constant) uniform Constants { vec2 corner; float shade; uint rounds; };
layout(binding = 0) buffer Words { uint words[]; };

void main()
{
    uint word = words[gl_GlobalInvocationID.x] + gl_GlobalInvocationID.x;
    for (uint i = 0; i < rounds; i++)
        word = (word ^ word >> 15) * 2654435761u + 1u;
    words[gl_GlobalInvocationID.x] = word;
}
