// Turns a piece of the page, such as a card with its formulas, into an image.

// An image has none of the page's stylesheets, so each element takes these along.
const LOOKS = `display box-sizing margin padding border-top border-right border-bottom border-left
  border-radius border-collapse background-color color font-family font-size font-style font-weight
  font-variant-numeric line-height math-style text-align vertical-align white-space overflow-wrap
  flex flex-direction flex-wrap align-items justify-content gap min-width grid-area
  grid-template-columns`.split(/\s+/);

const SLACK = 3; // for a first margin, which the page lets out of its card and an image cannot

/** @param {Blob} blob */
function dataUrl(blob) {
  return new Promise((onload) => {
    const reader = new FileReader();
    reader.onload = () => onload(reader.result);
    reader.readAsDataURL(blob);
  });
}

/**
 * The page's rules for its upright web font, with the files inside them.
 * @param {string} families
 */
export async function embeddedFonts(families) {
  const family = families.split(",")[0].replaceAll('"', "");
  const faces = [];
  for (const sheet of document.styleSheets) {
    if (sheet.href && !sheet.href.startsWith(location.origin)) continue; // it cannot be read
    for (const rule of sheet.cssRules) {
      if (!(rule instanceof CSSFontFaceRule)) continue;
      const named = rule.style.getPropertyValue("font-family").replaceAll('"', "");
      const path = rule.cssText.match(/url\("([^"]+)"\)/)?.[1];
      if (named !== family || !path || rule.cssText.includes("italic")) continue;
      const file = await fetch(new URL(path, sheet.href ?? document.baseURI));
      faces.push(rule.cssText.replace(path, await dataUrl(await file.blob())));
    }
  }
  return faces.join("");
}

/**
 * A copy of `source` as it looks now, without its scroll bars and its buttons that only act.
 * @param {HTMLElement} source
 */
export function copyOf(source) {
  const copy = /** @type {HTMLElement} */ (source.cloneNode(true));
  const originals = [source, ...source.querySelectorAll("*")];
  [copy, ...copy.querySelectorAll("*")].forEach((each, i) => {
    const style = getComputedStyle(originals[i]);
    const names = each.matches("table, th, td") ? [...LOOKS, "width"] : LOOKS;
    const looks = names.map((name) => `${name}:${style.getPropertyValue(name)}`);
    each.setAttribute("style", looks.join(";"));
  });
  for (const button of copy.querySelectorAll(".dl-cure")) button.remove();
  const frame = source.getBoundingClientRect();
  const width = frame.width + source.scrollWidth - source.clientWidth;
  const height = Math.max(frame.height, source.scrollHeight) + SLACK;
  Object.assign(copy.style, { margin: 0, width: `${width}px`, minHeight: `${height - SLACK}px` });
  return { markup: new XMLSerializer().serializeToString(copy), width, height };
}

/**
 * @param {ReturnType<typeof copyOf>} copy
 * @param {string} fonts
 */
export async function imageOf({ markup, width, height }, fonts) {
  const size = `width="${width}" height="${height}"`;
  const content = `<style>${fonts}</style><foreignObject ${size}>${markup}</foreignObject>`;
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" ${size}>${content}</svg>`;
  const image = new Image();
  image.src = `data:image/svg+xml,${encodeURIComponent(svg)}`;
  await image.decode();
  return image;
}
