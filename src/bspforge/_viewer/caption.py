"""A few lines of text in the top left corner of a frame."""

import moderngl
from PIL import Image, ImageDraw, ImageFont

_MARGIN = 6
_VERTEX = """#version 330 core
uniform vec2 share;
out vec2 at;
void main() {
    at = vec2(gl_VertexID & 1, gl_VertexID >> 1);
    gl_Position = vec4((2.0 * at * share - 1.0) * vec2(1.0, -1.0), 0.0, 1.0);
}
"""
_FRAGMENT = """#version 330 core
uniform sampler2D ink;
in vec2 at;
out vec4 result;
void main() {
    float white = texture(ink, at).r;
    result = vec4(vec3(white), mix(0.6, 1.0, white));
}
"""


class Caption:
    def __init__(self, context: moderngl.Context) -> None:
        self._context = context
        self._array = context.vertex_array(context.program(_VERTEX, _FRAGMENT), [])
        self._font = ImageFont.load_default(15)
        self._text, self._texture = "", context.texture((1, 1), 1)

    def draw(self, framebuffer: moderngl.Framebuffer, text: str) -> None:
        if not text:
            return
        if text != self._text:
            image = self._render_text(text)
            self._texture.release()
            self._text, self._texture = text, self._context.texture(image.size, 1, image.tobytes())
        width, height = framebuffer.viewport[2:]
        share = self._texture.width / max(width, 1), self._texture.height / max(height, 1)
        self._array.program["share"] = share
        framebuffer.use()
        self._context.enable_only(moderngl.BLEND)
        self._context.blend_func = moderngl.ONE, moderngl.ONE_MINUS_SRC_ALPHA
        self._texture.use(0)
        self._array.render(moderngl.TRIANGLE_STRIP, 4)

    def _render_text(self, text: str) -> Image.Image:
        corner = _MARGIN, _MARGIN
        box = ImageDraw.Draw(Image.new("L", (1, 1))).textbbox(corner, text, self._font)
        image = Image.new("L", (int(box[2]) + _MARGIN, int(box[3]) + _MARGIN))
        ImageDraw.Draw(image).text(corner, text, 255, self._font)
        return image
