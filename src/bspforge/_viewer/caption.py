"""A few lines of text in the top left corner of a frame."""

import textwrap

import moderngl
from PIL import Image, ImageDraw, ImageFont

_MARGIN, _LINE, _TAB, _LETTER_WIDTH = 6, 19, 130, 8  # in pixels
_MOST_LINES = 40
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
        self._rendered, self._texture = ("", 0), context.texture((1, 1), 1)

    def draw(self, framebuffer: moderngl.Framebuffer, text: str) -> None:
        if not text:
            return
        width, height = framebuffer.viewport[2:]
        if (text, width) != self._rendered:
            image = self._render_text(text, width)
            self._texture.release()
            self._rendered = text, width
            self._texture = self._context.texture(image.size, 1, image.tobytes())
        share = self._texture.width / max(width, 1), self._texture.height / max(height, 1)
        self._array.program["share"] = share
        framebuffer.use()
        self._context.enable_only(moderngl.BLEND)
        self._context.blend_func = moderngl.ONE, moderngl.ONE_MINUS_SRC_ALPHA
        self._texture.use(0)
        self._array.render(moderngl.TRIANGLE_STRIP, 4)

    def _render_text(self, text: str, width: int) -> Image.Image:
        """Long lines are wrapped, and what follows a tab stands in a second column."""
        letters = max(width // _LETTER_WIDTH, 20)
        lines = [
            part
            for line in text.split("\n")
            for part in textwrap.wrap(line, letters, expand_tabs=False, replace_whitespace=False)
        ]
        cells = [
            (_MARGIN + column * _TAB, _MARGIN + row * _LINE, cell)
            for row, line in enumerate(lines[:_MOST_LINES])
            for column, cell in enumerate(line.split("\t", 1))
        ]
        right = max((x + int(self._font.getlength(cell)) for x, _, cell in cells), default=0)
        bottom = max((y + _LINE for _, y, _ in cells), default=0)
        image = Image.new("L", (right + _MARGIN, bottom + _MARGIN))
        for x, y, cell in cells:
            ImageDraw.Draw(image).text((x, y), cell, 255, self._font)
        return image
