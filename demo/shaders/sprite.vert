#version 430

#ifdef VULKAN
layout(push_constant) uniform Sprite { vec4 sprite[2]; };
#define gl_VertexID gl_VertexIndex
#else
layout(location = 0) uniform vec4 sprite[2];
#endif

layout(location = 0) out vec2 uv;
layout(location = 1) flat out vec4 tint;

void main()
{
    uv = vec2(gl_VertexID & 1, gl_VertexID >> 1);
    tint = sprite[1];
    gl_Position = vec4((sprite[0].xy + uv * sprite[0].zw) * 2.0 - 1.0, 0.0, 1.0);
}
