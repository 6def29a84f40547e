// Measurements for live_view.py, made inside the page so that the driver's delays do not count.
globalThis.probe = {
  nextFrame: () => new Promise(requestAnimationFrame),

  // Frames on which a new epoch was painted, and those of them with nothing in the picture.
  async painting(player, seconds) {
    const canvases = [...player.querySelectorAll("#picture canvas, #gallery")];
    const picture = canvases.find((canvas) => canvas.checkVisibility());
    const sample = new OffscreenCanvas(8, 8).getContext("2d", { willReadFrequently: true });
    const start = await this.nextFrame();
    const first = Number(player.dataset.epoch);
    let [painted, blank, longest, last, epoch] = [0, 0, 0, start, player.dataset.epoch];
    while (last - start < 1000 * seconds) {
      const now = await this.nextFrame();
      if (player.dataset.epoch !== epoch) painted++;
      sample.clearRect(0, 0, 8, 8);
      sample.drawImage(picture, 0, 0, 8, 8);
      if (!player.isConnected || !sample.getImageData(0, 0, 8, 8).data.some(Boolean)) blank++;
      [longest, last, epoch] = [Math.max(longest, now - last), now, player.dataset.epoch];
    }
    return { frames: painted / seconds, blank, longest, epochs: (epoch - first) / seconds };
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
