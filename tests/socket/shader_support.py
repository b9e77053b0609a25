"""A user's shader for the tests."""

VERTEX = """#version 330 core
uniform mat4 model, view, projection;
uniform vec3 shift = vec3(0.0);
in vec3 position;
in vec2 uv;
in float heat;
out vec2 place;
out float glow;
void main() {
    place = uv;
    glow = heat;
    gl_Position = projection * view * model * vec4(position + shift, 1.0);
}"""


def fragment(declarations, color):
    return (f"#version 330\nin vec2 place; in float glow; out vec4 result;\n{declarations}\n"
            f"void main() {{ result = {color}; }}")
