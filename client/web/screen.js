// The canvas: its size, the newest frame, and the figures beneath it.
import { byId, count } from "./dom.js";
import { report } from "./notices.js";
import { pictureOf } from "./passes.js";

const MAX_SIDE = 8192;
const MAX_PIXELS = 2560 * 1600;

export class Screen {
  #canvas = byId("screen");
  #next = null;
  #isDecoding = false;
  #framesShown = 0;

  // `onResize` gets the size that frames should have.
  constructor(onResize) {
    onResize(this.#frameSize());
    new ResizeObserver(() => onResize(this.#frameSize())).observe(this.#canvas);
    let countedAt = performance.now();
    setInterval(() => {
      const now = performance.now();
      const rate = (1000 * this.#framesShown) / (now - countedAt);
      byId("rate").textContent = `${Math.round(rate)} fps`;
      [countedAt, this.#framesShown] = [now, 0];
    }, 1000);
  }

  // Of the frames that come while one is being decoded, only the last is shown.
  async show(frame, raw, width) {
    this.#next = { frame, raw, width };
    if (this.#isDecoding) return;
    this.#isDecoding = true;
    while (this.#next) await this.#drawNext().catch(report);
    this.#isDecoding = false;
  }

  #frameSize() {
    const width = Math.max(this.#canvas.clientWidth, 1);
    const height = Math.max(this.#canvas.clientHeight, 1);
    const densest = Math.min(MAX_SIDE / Math.max(width, height), Math.sqrt(MAX_PIXELS / (width * height)));
    const pixels = (side) => Math.max(Math.round(side * Math.min(devicePixelRatio, densest)), 1);
    return { width: pixels(width), height: pixels(height) };
  }

  async #drawNext() {
    const { frame, raw, width } = this.#next;
    this.#next = null;
    const picture = await pictureOf(frame, raw, width);
    const canvas = this.#canvas;
    if (canvas.width !== picture.width || canvas.height !== picture.height)
      [canvas.width, canvas.height] = [picture.width, picture.height];
    const context = canvas.getContext("2d");
    context.globalCompositeOperation = "copy";
    context.drawImage(picture, 0, 0);
    picture.close();
    this.#framesShown++;
    byId("triangles").textContent = count(frame.stats.triangles, "triangle");
    byId("size").textContent = `${canvas.width} × ${canvas.height}`;
    byId("cost").textContent = `${Object.values(frame.stats.ms).reduce((a, b) => a + b).toFixed(1)} ms`;
  }
}
