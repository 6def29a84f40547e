// Keeps every panel on the slider's threshold, and tells the server when the slider stops.
import { element, translate } from "../../web/dom.js";
import { mounter, Picture } from "../../web/picture.js";
import { circle, Plot } from "../../web/plot.js";
import { offerSave } from "../../web/save.js";
import { fill, formatNumber } from "../../web/text.js";
import { boundaryPanel } from "./boundary.js";

const REST = 200; // ms, so that a run of arrow keys is one change
const UNIT_SQUARE = [0, 1].map(() => [-0.04, 1.04]);

class ThresholdPicture extends Picture {
  constructor(parent) {
    super(parent, "threshold");
    this.slider = this.find("input");
    this.slider.oninput = () => {
      this.isMoving = true;
      this.threshold = this.data.stops[this.slider.valueAsNumber].threshold;
      this.showThreshold();
    };
    // A drag that ends where it began fires no change.
    this.slider.onchange = this.slider.onpointerup = () => {
      clearTimeout(this.resting);
      this.resting = setTimeout(() => this.commit(), REST);
    };
    this.slider.onpointerdown = () => clearTimeout(this.resting);
  }

  commit() {
    if (!this.isMoving) return;
    Object.assign(this, { isMoving: false, sent: Date.now() });
    this.send("chosen", { threshold: this.threshold, time: this.sent });
  }

  receive() {
    const { data } = this;
    if (data.done === this.sent) this.sent = undefined;
    // An answer to an earlier move must not pull the slider back.
    if (!this.isMoving && !this.sent) this.threshold = data.threshold;
    const named = { ...data, positive: data.classes[data.positive] };
    this.words = Object.fromEntries(
      Object.entries(data.text).map(([key, sentence]) => [key, fill(sentence, named)]),
    );
  }

  draw() {
    const { data, words, root } = this;
    translate(root, words);
    for (const node of root.querySelectorAll("[data-class]")) {
      node.textContent = node.title = data.classes[this.classAt(node.dataset.class)];
    }
    for (const node of root.querySelectorAll("[data-figure]")) {
      node.parentElement.classList.toggle("judged", node.dataset.figure === data.judgedBy);
    }
    Object.assign(this.slider, { max: data.stops.length - 1, title: words.help });
    const { confusion } = data.stops[0];
    const key = (name, k) => {
      const [shown, rows] = [data.points[k].length, confusion[k][0] + confusion[k][1]];
      const symbol = element("i", { style: `color: ${this.look.classes[k]}` }, "●▲"[k]);
      const note = shown < rows ? fill(data.text.sample, { shown, rows }) : "";
      return element("span", {}, symbol, `${name} ${note}`);
    };
    this.find(".classes").replaceChildren(...data.classes.map(key));
    this.shade = boundaryPanel(root.querySelectorAll(".boundary canvas"), this.look, data, words);
    for (const figure of root.querySelectorAll("figure")) {
      offerSave(figure, {
        words: data.saveText,
        name: `threshold-${figure.querySelector(".picture").dataset.label}`,
        legend: () => this.find(".transport"),
        redraw: () => this.redraw(),
      });
    }
    offerSave(this.find("th"), {
      words: data.saveText,
      name: "threshold-matrix",
      parts: () => [this.find("table")],
      legend: () => this.find(".transport"),
      inline: true,
    });
    this.showThreshold();
  }

  // The positive class comes first in the matrix, as in the course.
  classAt(place) {
    return Number(place) ? 1 - this.data.positive : this.data.positive;
  }

  showThreshold() {
    const { data, words } = this;
    const distances = data.stops.map(({ threshold }) => Math.abs(threshold - this.threshold));
    this.slider.value = distances.indexOf(Math.min(...distances));
    const stop = data.stops[this.slider.valueAsNumber];
    this.find("output").textContent = this.slider.ariaValueText = String(stop.threshold);
    this.shade(stop.threshold);

    const cells = ["00", "01", "10", "11"].map(
      ([actual, predicted]) => stop.confusion[this.classAt(actual)][this.classAt(predicted)],
    );
    const [found, missed, alarms] = cells.map((count) => formatNumber(count));
    for (const [n, node] of this.root.querySelectorAll("td b").entries()) {
      node.textContent = formatNumber(cells[n]);
      node.parentElement.style.setProperty("--share", cells[n] / (cells[n] + cells[n ^ 1]));
    }
    for (const node of this.root.querySelectorAll("[data-figure]")) {
      node.textContent = stop.figures[node.dataset.figure];
    }
    const sentence = stop.precisionRecall ? data.text.notice : data.text.notice_none;
    const positive = data.classes[data.positive];
    this.find("p").textContent = fill(sentence, {
      found,
      missed,
      alarms,
      positive,
      ...stop.figures,
    });

    const share = (cells[0] + cells[1]) / cells.reduce((sum, count) => sum + count);
    this.curve("precisionRecall", stop, [share, share], [words.recall, words.precision]);
    this.curve("roc", stop, [0, 1], [words.false_alarm_rate, words.recall]);
  }

  // `chance` gives the two ends of the line that guessing follows.
  curve(name, stop, chance, titles) {
    const { look } = this;
    const plot = new Plot(this.find(`.${name} canvas`), look, UNIT_SQUARE);
    plot.axes(...titles);
    plot.line([...chance.entries()], look.neutral, 1.2, [5, 4]);
    plot.line(this.data[name], look[this.data.part], 2);
    if (!stop[name]) return;
    const style = { fill: look.text, stroke: look.background, width: 2 };
    circle(plot.ctx, plot.toPixels(stop[name]), 6, style);
  }
}

export default mounter((parent) => new ThresholdPicture(parent));
