#version 430
// Enlarges the guest's picture, with scan lines and dark corners.

layout(binding = 0) uniform sampler2D picture;
layout(location = 0) in vec2 uv;
layout(location = 1) flat in vec4 tint;
layout(location = 0) out vec4 colour;

void main()
{
    float line = fract(uv.y * float(textureSize(picture, 0).y)) < 0.5 ? 1.0 : 0.88;
    float corners = 1.0 - 0.6 * dot(uv - 0.5, uv - 0.5);
    colour = vec4(texture(picture, uv).rgb * tint.rgb * line * corners, 1.0);
}
