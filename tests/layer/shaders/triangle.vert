#version 450
// Each three vertices are one triangle that covers the lower right of the target, from `corner`.

layout(push_constant) uniform Constants { vec2 corner; float shade; uint rounds; };

void main()
{
    int vertex = gl_VertexIndex % 3;
    gl_Position = vec4(corner + vec2(vertex == 1 ? 4.0 : 0.0, vertex == 2 ? 4.0 : 0.0), 0.0, 1.0);
}
