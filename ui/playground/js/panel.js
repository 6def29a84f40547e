// The live view's HTML: its buttons, readouts, legend and labels for screen readers.
import { element, marker } from "../../web/plot.js";
import { fill, formatNumber, percent } from "../../web/text.js";
import { layerPositions } from "./layout.js";
import { confusionRows, examplesPart, hasImages, isWide, targetRange } from "./scene.js";

const SPEEDS = [2, 10, 30, 60, 240, 1200];
const MAX_LEGEND_CLASSES = 12;

// Accuracy, or for regression the root of the mean squared error.
const headline = (scene, error) =>
  scene.classes.length ? percent(1 - error) : formatNumber(Math.sqrt(error));

function ratesText(run, epoch, words) {
  const { alpha, l2, until } = run.ratesAt(epoch);
  const values = { alpha: formatNumber(alpha, 6), l2: formatNumber(l2, 6) };
  const rates = fill(run.scene.usesAlpha ? words.rates : words.rates_no_alpha, values);
  return until === null ? rates : fill(words.rates_until, { rates, epoch: until });
}

// Writing the same value again would still cost the browser a look at styles or layout.
function update(node, properties) {
  for (const [name, value] of Object.entries(properties)) {
    if (node[name] !== value) node[name] = value;
  }
}

// The text node is kept, since a new one would need new styles and boxes.
function setText(node, data) {
  if (node.firstChild) update(node.firstChild, { data });
  else if (data) node.append(data);
}

export class Panel {
  constructor(root, playback) {
    Object.assign(this, { root, playback });
    const $ = Object.fromEntries([...root.querySelectorAll("[id]")].map((node) => [node.id, node]));
    this.$ = $;
    const redraw = () => playback.version++;
    $.play.onclick = () => {
      if (playback.playing) playback.pause();
      else playback.play();
      this.showPlayButton();
    };
    $.step.onclick = () => playback.step(1);
    $.reset.onclick = () => playback.reset();
    $.scrubber.oninput = () => playback.seek($.scrubber.valueAsNumber);
    $.scrubber.onkeydown = (event) => {
      const epochs = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
      if (!epochs) return;
      event.preventDefault();
      playback.step(epochs);
    };
    $.speed.onchange = () => {
      playback.speed = Number($.speed.value);
    };
    $.stop.onchange = () => {
      if ($.stop.reportValidity()) playback.act("stop_at", $.stop.valueAsNumber);
    };
    $.pin.onclick = () => playback.act("pin", !playback.pinned);
    $.reveal.onclick = () => {
      playback.pause();
      playback.act("reveal");
    };
    $.best.onclick = () => playback.goTo(this.best.epoch);
    $.cure.onclick = () => playback.act("cure");
    $.log.onchange = $.view.onchange = () => {
      Object.assign(playback, { log: $.log.checked, showSlice: $.view.value === "slice" });
      this.builtFor = null;
      redraw();
    };
    $.across.onchange = $.up.onchange = () => {
      const before = playback.store.axes;
      const axes = [Number($.across.value), Number($.up.value)];
      const swapped = [before[1], before[0]];
      for (const store of playback.stores.values()) {
        if (String(store.scene.inputs) === String(playback.store.scene.inputs)) {
          store.axes = axes[0] === axes[1] ? swapped : axes;
        }
      }
      redraw();
    };
  }

  // What depends on the run, the language and the size, but not on the frame. Whether it changed.
  build(look, diagramWidth) {
    const { store, pinnedStore, words, language, limits } = this.playback;
    const { $, root } = this;
    const { scene } = store;
    const inputs = [scene, store.axes, Boolean(pinnedStore), words, look, diagramWidth];
    if (inputs.every((input, i) => input === this.builtFor?.[i])) return false;
    this.builtFor = inputs;
    root.lang = language;
    for (const node of root.querySelectorAll("[data-text]"))
      node.textContent = words[node.dataset.text];
    for (const node of root.querySelectorAll("[data-label]")) {
      node.ariaLabel = words[node.dataset.label];
      node.title = words[`${node.dataset.label}_help`] ?? "";
    }
    const speedName = (speed) => fill(words.per_second, { speed });
    $.speed.replaceChildren(...SPEEDS.map((speed) => new Option(speedName(speed), speed)));
    $.speed.value = this.playback.speed;
    $.stop.max = limits.epochs;
    $.log.checked = Boolean(this.playback.log);
    $.view.value = this.playback.showSlice ? "slice" : "gallery";

    const wide = isWide(scene);
    const showsGallery = hasImages(scene) && !this.playback.showSlice && !pinnedStore;
    root.classList.toggle("comparing", Boolean(pinnedStore));
    $.view.hidden = !hasImages(scene) || Boolean(pinnedStore);
    $.gallery.hidden = !showsGallery;
    $.picture.hidden = $.legend.hidden = showsGallery;
    $.slice.hidden = $.held.hidden = !wide || showsGallery;
    $.mistakesPane.hidden = !wide;
    for (const node of [$.pinnedPane, $.currentTitle, $.currentScores, $.dashed])
      node.hidden = !pinnedStore;
    for (const [n, select] of wide ? [$.across, $.up].entries() : []) {
      select.replaceChildren(...scene.inputs.map((name, column) => new Option(name, column)));
      select.value = store.axes[n];
    }
    if (wide)
      $.mistakesTitle.textContent = fill(words.mistakes, { part: words[examplesPart(scene)] });
    $.measure.textContent = scene.classes.length ? words.accuracy : words.rmse;
    $.splitNote.hidden = $.validationScore.parentElement.hidden = !scene.validation.rows;
    $.folds.hidden = scene.hasGivenSplit; // which the diagnostic pages then use too
    this.buildLegend(scene, look, words);
    this.buildLayerButtons(scene, words, limits);
    return true;
  }

  buildLegend(scene, look, words) {
    const entry = (name, style) => {
      const icon = element("canvas", { width: 28, height: 28 });
      const ctx = icon.getContext("2d");
      ctx.scale(2, 2);
      marker(ctx, look, 7, 7, { radius: 4.3, ...style });
      return element("span", {}, icon, name);
    };
    const entries = scene.classes.slice(0, MAX_LEGEND_CLASSES).map((name, k) => entry(name, { k }));
    if (scene.classes.length > MAX_LEGEND_CLASSES) entries.push("…");
    const isSurface = !scene.classes.length && scene.inputs.length > 1;
    if (isSurface) {
      const [low, high] = targetRange(scene).map((value) => formatNumber(value, 2));
      const ramp = element("i", { className: "ramp" });
      ramp.style.background = `linear-gradient(90deg, ${look.classes[0]}, transparent, ${look.classes[1]})`;
      entries.push(element("span", {}, `${scene.target}: ${low}`, ramp, high));
    }
    for (const part of ["train", "validation"].filter((name) => scene[name].rows)) {
      const color = scene.classes.length ? look.neutral : look[part];
      const { y, rows } = scene[part];
      const name =
        y.length < rows
          ? fill(words.sample, { part: words[part], shown: y.length, rows })
          : words[part];
      entries.push(entry(name, { color, hollow: isSurface || part === "validation" }));
    }
    if (scene.truth) entries.push(element("span", {}, `┄ ${words.truth}`));
    this.$.legend.replaceChildren(...entries);
  }

  buildLayerButtons(scene, words, limits) {
    // Kept between clicks, so that quick ones add up before the server has answered.
    const hidden = scene.sizes.slice(1, -1);
    const button = (sign, name, disabled, edit) =>
      element("button", {
        textContent: sign,
        ariaLabel: name,
        title: name,
        disabled,
        onclick: () => {
          edit();
          this.playback.act("layers", hidden.filter(Boolean).slice(0, limits.layers));
        },
      });
    const xs = layerPositions(scene, this.$.diagram.clientWidth);
    const steppers = hidden.map((units, l) => {
      const named = (key) => fill(words[key], { layer: l + 1 });
      const stepper = element(
        "span",
        { className: xs[1] - xs[0] < 72 ? "stepper narrow" : "stepper" },
        button("−", named("remove_unit"), units === 1, () =>
          hidden.splice(l, 1, Math.max(1, hidden[l] - 1)),
        ),
        element("b", {}, units),
        button("+", named("add_unit"), units === limits.units, () =>
          hidden.splice(l, 1, Math.min(limits.units, hidden[l] + 1)),
        ),
      );
      stepper.style.left = `${xs[l + 1]}px`;
      return stepper;
    });
    const focused = this.root.getRootNode().activeElement?.ariaLabel;
    this.$.units.replaceChildren(...steppers);
    this.$.units.classList.toggle("narrow", hidden.length > 0 && xs[1] - xs[0] < 72);
    this.$.layers.replaceChildren(
      button("−", words.remove_layer, !hidden.length, () => hidden.pop()),
      element("span", {}, fill(words.hidden_layers, { count: hidden.length })),
      button("+", words.add_layer, hidden.length === limits.layers, () =>
        hidden.push(hidden.at(-1) ?? 4),
      ),
    );
    // The buttons are new, and a keyboard user should not lose their place.
    [...this.root.querySelectorAll(".stepper button")]
      .find((node) => node.ariaLabel === focused)
      ?.focus();
  }

  showPlayButton() {
    const { playing, words } = this.playback;
    setText(this.$.playName, playing ? words.pause : words.play);
    update(this.$.play, { title: words.play_help });
    this.root.classList.toggle("playing", playing);
    // Sixty announcements a second would be useless, so it speaks once the run stands still.
    update(this.$.notice, { ariaLive: playing ? "off" : "polite" });
  }

  showFrame(epoch) {
    const { store, pinnedStore, words, revealed, stopAt, hasTest, playing } = this.playback;
    const { $ } = this;
    const scores = store.scoresAt(epoch);
    const ownEpoch = store.frameAt(epoch).epoch;
    const { alpha, l2 } = store.ratesAt(ownEpoch);
    this.showPlayButton();
    update(this.root.dataset, { epoch: `${epoch}`, learningRate: `${alpha}`, l2: `${l2}` });
    const playhead = playing ? epoch : Math.floor(this.playback.clock);
    update($.scrubber, { max: `${this.playback.last}`, valueAsNumber: playhead });
    if (this.root.getRootNode().activeElement !== $.stop) update($.stop, { valueAsNumber: stopAt });
    setText($.epoch, String(epoch));
    setText($.rates, ratesText(store, ownEpoch, words));
    $.rates.classList.toggle("earlier", store.ratesAt(ownEpoch).until !== null);
    $.rates.classList.toggle("changed", store.phases.length > 1);
    update($.rates, { title: words.rates_help });
    setText($.pin, pinnedStore ? words.unpin : words.pin);
    update($.pin, { title: words.pin_help });
    setText($.trainCost, formatNumber(scores.trainCost));
    setText($.validationCost, formatNumber(scores.validationCost));
    setText($.trainScore, headline(store.scene, scores.trainError));
    setText($.validationScore, headline(store.scene, scores.validationError));
    this.best = store.bestUntil(ownEpoch);
    update($.best, { hidden: !this.best || playing, title: words.best_help });
    if (this.best && !playing) setText($.best, fill(words.best, this.best));

    const isRevealed = revealed?.run === store.id && revealed.epoch === ownEpoch;
    update($.test, { hidden: !hasTest });
    update($.reveal, { hidden: isRevealed });
    setText($.testScore, isRevealed ? revealed.score : "");
    const rest = this.playback.atRest;
    const spread = rest?.spread
      ? fill(words.one_split_spread, rest.spread)
      : fill(words.one_split, store.scene.validation);
    setText($.spread, spread);
    if (pinnedStore) {
      this.showSide("pinned", pinnedStore, epoch);
      this.showSide("current", store, epoch);
    }
    this.showNotice(ownEpoch, rest, isRevealed);
    if (!playing) this.describe(epoch);
  }

  showSide(side, run, epoch) {
    const { words } = this.playback;
    const [title, line] = [this.$[`${side}Title`], this.$[`${side}Scores`]];
    const { trainError, validationError, trainCost, epoch: at } = run.scoresAt(epoch);
    const ending = run.end?.[0] === at && fill(words[`ended_${run.end[1]}`], { epoch: at });
    setText(title, [words[side], run.differences, ending].filter(Boolean).join(" · "));
    update(title, { title: title.textContent });
    const scores = fill(run.scene.validation.rows ? words.side_scores : words.side_score, {
      measure: this.$.measure.textContent,
      train: headline(run.scene, trainError),
      validation: headline(run.scene, validationError),
    });
    setText(line, `${scores}\n${ratesText(run, at, words)} · J = ${formatNumber(trainCost)}`);
  }

  showNotice(epoch, rest, isRevealed) {
    const { store, pinnedStore, words, revealed } = this.playback;
    const { $ } = this;
    const failure = rest && "failure" in rest ? rest.failure : store.failureAt(epoch);
    const hasConverged = epoch > 0 && store.end?.[0] === epoch && store.end[1] === "converged";
    const remark = hasConverged
      ? words.remark_converged
      : words[`remark_${store.frameAt(epoch).trend}`];
    let sentence = fill(remark, { epoch, cost: formatNumber(store.scoresAt(epoch).trainCost, 2) });
    if (pinnedStore === store) sentence = words.remark_pinned;
    sentence = failure?.text ?? sentence;
    if (isRevealed) sentence = [fill(words.remark_test, revealed), failure?.text].join(" ").trim();
    setText($.sentence, sentence);
    update($.looking, { hidden: !failure || this.playback.playing || Boolean(rest?.isComplete) });
    setText($.cure, failure?.label ?? "");
    update($.cure, { hidden: !failure?.label });
    $.notice.classList.toggle("failure", Boolean(failure));
  }

  describe(epoch) {
    const { store, words } = this.playback;
    const { $ } = this;
    const summary = fill(words.summary, {
      epoch,
      measure: $.measure.textContent,
      train: $.trainScore.textContent,
      validation: $.validationScore.textContent,
    });
    $.picture.ariaLabel = `${words.picture} ${summary}`;
    $.scrubber.ariaValueText = summary;
    $.diagram.ariaLabel = fill(words.diagram, { shape: store.scene.sizes.join("-") });
    $.costs.ariaLabel = fill(words.costs, {
      train: $.trainCost.textContent,
      validation: $.validationCost.textContent,
    });
    if (!isWide(store.scene)) return;
    const rows = confusionRows(store.scene, store.frameAt(epoch).confusion);
    const counts = rows.map((row, k) => `${store.scene.classes[k]}: ${row.join(", ")}`);
    $.mistakes.ariaLabel = [$.mistakesTitle.textContent, ...counts].join("; ");
  }
}
