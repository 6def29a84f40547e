// One sentence on what to notice, read from the costs up to the frame on screen.
import { fill, formatNumber, percent } from "../../web/text.js";

// Accuracy, or for regression the root of the mean squared error.
export const headline = (scene, error) =>
  scene.classes.length ? percent(1 - error) : formatNumber(Math.sqrt(error));

export function remark(store, epoch, words) {
  if (epoch === 0) return words.remark_start;
  const now = store.scoresAt(epoch);
  if (store.end?.[0] === epoch && store.end[1] === "converged")
    return fill(words.remark_converged, { epoch });
  // Means over two neighbouring stretches, so that a noisy cost does not make the sentence flicker.
  const span = Math.min(Math.ceil(epoch / 4), 200);
  const mean = (score, end) => {
    const rows = Array.from({ length: 9 }, (_, i) => store.scoresAt(end - (i * span) / 9));
    return rows.reduce((sum, row) => sum + row[score], 0) / rows.length;
  };
  const change = (score) => mean(score, epoch) / mean(score, epoch - span) - 1;
  const [train, validation] = [change("trainCost"), change("validationCost")];
  const recent = Array.from({ length: 12 }, (_, i) => store.scoresAt(epoch - i).trainCost);
  const jumps = recent.filter((cost, i) => cost > 1.2 * recent[i + 1]).length;
  if (jumps >= 2) return words.remark_swinging;
  if (train > 0.05) return words.remark_rising;
  if (epoch > 30 && train < 0 && validation > 0.03 && now.validationCost > 1.5 * now.trainCost) {
    return words.remark_overfitting;
  }
  if (train < -0.01) return words.remark_falling;
  return fill(words.remark_level, { cost: formatNumber(now.trainCost, 2) });
}
