#version 450

layout(push_constant) uniform Place { int x, y, scale, columns; } place;
layout(set = 0, binding = 0) readonly buffer Panel { uvec2 pixels[]; } panel;
layout(location = 0) out vec4 colour;

void main()
{
    ivec2 at = (ivec2(gl_FragCoord.xy) - ivec2(place.x, place.y)) / place.scale;
    uvec2 pixel = panel.pixels[at.y * place.columns + at.x];
    colour = vec4(unpackUnorm2x16(pixel.x), unpackUnorm2x16(pixel.y));
}
