// The worker that runs the forward pass and paints. js/painter.js is the other side.
import { paintSheets } from "./sheets.js";

const subject = {};
let fontsLoaded = null;

function loadFonts(faces) {
  const load = async ({ family, source, weight }) =>
    self.fonts.add(await new FontFace(family, source, { weight }).load());
  return Promise.allSettled(faces.map(load)); // without one, the next in the list is used
}

self.onmessage = async ({ data: { fonts, changes } }) => {
  if (fonts) {
    fontsLoaded = loadFonts(fonts);
    return;
  }
  await fontsLoaded;
  try {
    const [bitmaps, notes] = [{}, {}];
    for (const [name, { canvas, note }] of paintSheets(Object.assign(subject, changes))) {
      // After transferToImageBitmap, Chromium's next stroke would wait for the page's thread.
      bitmaps[name] = await createImageBitmap(canvas);
      notes[name] = note;
    }
    self.postMessage({ bitmaps, notes }, Object.values(bitmaps));
  } catch (error) {
    reportError(error); // a rejected promise would not reach the page
  }
};
