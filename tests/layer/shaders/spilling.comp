#version 450

// 320 values that are all alive at once, which is more than any GPU has registers for.
layout(local_size_x = 64) in;
layout(push_constant) uniform Constants { vec2 corner; float shade; uint rounds; };
layout(binding = 0) buffer Words { uint words[]; };

#define FOUR(step, n) step(n * 4) step(n * 4 + 1) step(n * 4 + 2) step(n * 4 + 3)
#define SIXTEEN(step, n) FOUR(step, (n * 4)) FOUR(step, (n * 4 + 1)) FOUR(step, (n * 4 + 2)) FOUR(step, (n * 4 + 3))
#define ALL(step) SIXTEEN(step, 0) SIXTEEN(step, 1) SIXTEEN(step, 2) SIXTEEN(step, 3) SIXTEEN(step, 4)

#define LOAD(n) values[n] = uvec4(words[at + (n)]) * uvec4(3, 5, 7, 11);
#define MIX(n) values[n] = values[n] * values[((n) + 1) % 80].yzwx + 1u;
#define ADD(n) sum += values[n];

void main()
{
    uint at = gl_GlobalInvocationID.x;
    uvec4 values[80], sum = uvec4(0);
    ALL(LOAD)
    for (uint i = 0; i < rounds; i++) {
        ALL(MIX)
    }
    ALL(ADD)
    words[at] = sum.x ^ sum.y ^ sum.z ^ sum.w;
}
