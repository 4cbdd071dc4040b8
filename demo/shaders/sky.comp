#version 430

layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 1, rgba8) uniform writeonly image2D sky;

#ifdef VULKAN
layout(push_constant) uniform Clock { layout(offset = 32) float seconds; };
#else
layout(location = 0) uniform float seconds;
#endif

void main()
{
    vec2 place = vec2(gl_GlobalInvocationID.xy) / vec2(imageSize(sky));
    float cloud = 0.0;
    for (float scale = 3.0; scale < 40.0; scale *= 1.9) {
        cloud += sin(place.x * scale + seconds * 0.3 + 2.0 * sin(place.y * scale * 2.3)) *
                 sin(place.y * scale * 3.1 + scale) / scale;
    }
    vec3 dusk = mix(vec3(0.10, 0.12, 0.35), vec3(0.95, 0.55, 0.40), place.y);
    imageStore(sky, ivec2(gl_GlobalInvocationID.xy), vec4(dusk + max(cloud, 0.0) * 0.5, 1.0));
}
