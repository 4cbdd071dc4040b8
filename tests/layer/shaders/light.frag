#version 450

layout(push_constant) uniform Constants { vec2 corner; float shade; uint rounds; };
layout(location = 0) out vec4 colour;

void main()
{
    colour = vec4(shade, 1.0 - shade, gl_FragCoord.x / 256.0, 0.25);
}
