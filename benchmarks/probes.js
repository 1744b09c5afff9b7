// Stopwatches that run inside the page, so that the driver's own delays are not counted.

/** Resolves with the time at which the frame being prepared has been rendered. */
const rendered = () =>
  new Promise((resolve) => {
    const channel = new MessageChannel();
    channel.port1.onmessage = () => resolve(performance.now());
    channel.port2.postMessage(0);
  });

const nextFrame = () => new Promise(requestAnimationFrame);

/** @param {string} selector */
const state = (selector) => {
  const node = document.querySelector(selector);
  return node && (node.getAttribute("data-revision") ?? node.textContent);
};

let lastEvent = 0;
let unpainted = 0;
/** @type {number[]} */
const paintDelays = [];
for (const type of ["pointermove", "pointerdown", "keydown", "input"]) {
  addEventListener(type, (event) => (unpainted = lastEvent = event.timeStamp), true);
}

const clear = CanvasRenderingContext2D.prototype.clearRect;
/** @type {(this: CanvasRenderingContext2D, x: number, y: number, w: number, h: number) => void} */
CanvasRenderingContext2D.prototype.clearRect = function (x, y, width, height) {
  const since = unpainted;
  unpainted = 0;
  if (since) rendered().then((time) => paintDelays.push(time - since));
  clear.call(this, x, y, width, height);
};

Object.assign(window, {
  probes: {
    /** Milliseconds from each gesture's event to its paint, since the last call. */
    paintDelays: () => ((unpainted = 0), paintDelays.splice(0)),

    /**
     * Milliseconds from the latest key, or from navigation, until `selector` shows something new.
     * @param {string} selector
     */
    async untilChanged(selector) {
      const before = state(selector);
      await new Promise((resolve) => {
        const watcher = new MutationObserver(() => {
          if ([before, null].includes(state(selector))) return;
          watcher.disconnect();
          resolve(0);
        });
        watcher.observe(document, {
          subtree: true,
          childList: true,
          attributes: true,
          characterData: true,
        });
      });
      // The player marks its root during the frame that it paints; others still await theirs.
      if (!selector.includes("revision")) await nextFrame();
      return (await rendered()) - lastEvent;
    },

    /** Frames per second over one whole playback. */
    async play() {
      const player = /** @type {HTMLElement} */ (document.querySelector("[data-testid=player]"));
      const last = player.dataset.step;
      /** @type {HTMLElement} */ (player.querySelector("[data-testid=play]")).click();
      await nextFrame();
      const began = await nextFrame();
      let [frames, now] = [0, began];
      for (; player.dataset.step !== last; frames++) now = await nextFrame();
      return (1000 * frames) / (now - began);
    },
  },
});
