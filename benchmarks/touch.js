// The hand for touch.py. It works the live view's own controls, and watches what is painted.
globalThis.hand = {
  nextFrame: () => new Promise(requestAnimationFrame),

  slide(input, value) {
    input.value = value;
    input.dispatchEvent(new Event("input"));
  },

  // New fits that reach the screen each second, while a slider or a point goes to and fro.
  async refits(player, what, seconds) {
    const { playback, points } = player.view;
    const control = player.querySelector(what === "point" ? "#picture" : `#${what}`);
    const [point] = points.points();
    const [x] = points.toPixels(point.at);
    const [, top, , height] = points.plot.box;
    const move = (share) =>
      what === "point"
        ? points.put({ ...point, at: points.fromPixels([x, top + share * height]) })
        : this.slide(control, Math.round(share * control.max));
    const shown = new Set([playback.shown.store.id]);
    control.dispatchEvent(new PointerEvent("pointerdown"));
    const start = await this.nextFrame();
    let now = start;
    while (now - start < 1000 * seconds) {
      move(Math.abs((((now - start) / 600) % 2) - 1));
      now = await this.nextFrame();
      shown.add(playback.shown.store.id);
    }
    dispatchEvent(new PointerEvent("pointerup"));
    return ((shown.size - 1) * 1000) / (now - start);
  },

  // For each move of a weight's slider: the animation frames and the milliseconds until it shows.
  async edits(player, count) {
    const { view } = player;
    view.inspector.open(view.diagram.edges[0]);
    await new Promise((done) => setTimeout(done, 500));
    const slider = player.querySelector("#weightSlider");
    const delays = [];
    slider.dispatchEvent(new PointerEvent("pointerdown"));
    for (let n = 1; n <= count; n++) {
      await this.nextFrame();
      const start = performance.now();
      this.slide(slider, n / 10);
      const isShown = () => Math.abs(view.playback.shown.theta[1] - n / 10) < 1e-6;
      let frames = 0;
      do {
        await this.nextFrame();
        frames++;
      } while (!isShown() && frames < 600);
      delays.push([frames, performance.now() - start]);
    }
    dispatchEvent(new PointerEvent("pointerup"));
    return delays;
  },
};
