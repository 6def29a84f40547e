"""What a component has drawn on its canvases, so that a test can read and click it."""

_RECORD = """(root) => {
  const context = CanvasRenderingContext2D.prototype;
  const watch = (name, note) => {
    const original = context[name];
    context[name] = function (...values) {
      note(this, ...values);
      return original.apply(this, values);
    };
  };
  const pixel = (ctx, x, y) => {
    const at = ctx.getTransform().transformPoint({ x, y });
    return [at.x, at.y].map((value) => (value * ctx.canvas.clientWidth) / ctx.canvas.width);
  };
  const add = (ctx, mark) => ctx.canvas.drawn?.push({ opacity: ctx.globalAlpha, ...mark });
  watch("clearRect", (ctx) => (ctx.canvas.drawn = []));
  watch("beginPath", (ctx) => (ctx.points = []));
  for (const name of ["moveTo", "lineTo", "arc"])
    watch(name, (ctx, x, y) => ctx.points.push(pixel(ctx, x, y)));
  watch("fill", (ctx) => add(ctx, { kind: "fill", points: ctx.points, color: ctx.fillStyle }));
  watch("stroke", (ctx) => add(ctx, { kind: "stroke", points: ctx.points, width: ctx.lineWidth }));
  watch("fillText", (ctx, text, x, y) => {
    const zoom = pixel(ctx, 1, 0)[0] - pixel(ctx, 0, 0)[0];
    const size = zoom * ctx.font.match(/([\\d.]+)px/)[1];
    add(ctx, { kind: "text", points: [pixel(ctx, x, y)], text, size });
  });
  root.parentNode.shown.redraw();
}"""


def record(root):
    """Start recording, on the whole page. `root` is a picture's root, which is drawn again."""
    root.evaluate(_RECORD)


def marks(canvas, **wanted):
    """Each "fill", "stroke" and "text" now on the canvas that has the `wanted` values."""
    drawn = canvas.evaluate("(canvas) => canvas.drawn")
    return [mark for mark in drawn if wanted.items() <= mark.items()]


def click(canvas, x, y):
    canvas.click(position={"x": x, "y": y})
