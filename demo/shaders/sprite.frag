#version 430
// The guest's colour combiner. Each mode is a shader of its own.

#ifdef VULKAN
layout(constant_id = 0) const int COMBINER = 0;
#endif

layout(binding = 0) uniform sampler2D picture;
layout(location = 0) in vec2 uv;
layout(location = 1) flat in vec4 tint;
layout(location = 0) out vec4 colour;

void main()
{
    colour = texture(picture, uv) * tint;
    if (COMBINER != 0)
        colour.rgb *= 0.9 + 0.15 * sin(float(COMBINER) * vec3(1.3, 2.1, 3.7));
}
