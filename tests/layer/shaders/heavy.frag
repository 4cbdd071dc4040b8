#version 450

layout(push_constant) uniform Constants { vec2 corner; float shade; uint rounds; };
layout(location = 0) out vec4 colour;

void main()
{
    float value = gl_FragCoord.x + gl_FragCoord.y;
    for (uint i = 0; i < rounds; i++)
        value = sin(value) * 3.0 + shade;
    colour = vec4(fract(value), shade, 0.5, 0.25);
}
