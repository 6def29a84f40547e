// Measurements for live_view.py, made inside the page so that the driver's delays do not count.
globalThis.probe = {
  nextFrame: () => new Promise(requestAnimationFrame),

  // Counts the animation frames that show a new epoch. It costs next to nothing itself.
  async painting(player, seconds) {
    const start = await this.nextFrame();
    const first = Number(player.dataset.epoch);
    let [painted, longest, last, epoch] = [0, 0, start, player.dataset.epoch];
    while (last - start < 1000 * seconds) {
      const now = await this.nextFrame();
      if (player.dataset.epoch !== epoch) painted++;
      [longest, last, epoch] = [Math.max(longest, now - last), now, player.dataset.epoch];
    }
    const perSecond = 1000 / (last - start);
    return { painted, longest, frames: painted * perSecond, epochs: (epoch - first) * perSecond };
  },

  // Of this many animation frames, those with nothing in the picture.
  async blanks(player, frames) {
    const canvases = [...player.querySelectorAll("#picture canvas, #gallery, #reading")];
    const picture = canvases.find((canvas) => canvas.checkVisibility());
    const sample = new OffscreenCanvas(8, 8).getContext("2d", { willReadFrequently: true });
    let blank = 0;
    for (let i = 0; i < frames; i++) {
      await this.nextFrame();
      sample.clearRect(0, 0, 8, 8);
      sample.drawImage(picture, 0, 0, 8, 8);
      if (!player.isConnected || !sample.getImageData(0, 0, 8, 8).data.some(Boolean)) blank++;
    }
    return blank;
  },

  // Milliseconds from the next release of the mouse until `done()`, on a frame that shows it.
  afterClick(done) {
    this.waited = new Promise((resolve) => {
      const watch = async ({ timeStamp }) => {
        do await this.nextFrame();
        while (!done() && performance.now() - timeStamp < 10000);
        resolve(performance.now() - timeStamp);
      };
      addEventListener("pointerup", watch, { once: true, capture: true });
    });
  },
};
