#version 330 core
// One rectangle, from four vertices with no buffer behind them.

uniform vec4 place; // Left, top, width and height, as shares of the window.
out vec2 texture_position;

void main() {
  texture_position = vec2(gl_VertexID & 1, gl_VertexID >> 1);
  vec2 corner = place.xy + texture_position * place.zw;
  gl_Position = vec4(2.0 * corner.x - 1.0, 1.0 - 2.0 * corner.y, 0.0, 1.0);
}
