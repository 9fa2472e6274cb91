#version 330 core
// Every texture is the size of its rectangle, so the window shows exactly the headless pixels.

uniform sampler2D layer;
in vec2 texture_position;
out vec4 colour;

void main() {
  colour = texture(layer, texture_position);
}
