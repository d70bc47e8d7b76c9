import type { Area } from "./layout.ts";

const MARGIN = 32;
// Browsers refuse a much larger canvas.
const MAX_PIXELS = 16_000_000;
const LONGEST_SIDE = 16_000;

/** An image cannot load fonts, and the library's own way of inlining them breaks the content security policy. */
async function inlinedFonts(): Promise<string> {
  const faces = [...document.styleSheets]
    .flatMap((sheet) => [...sheet.cssRules])
    .filter((rule) => rule instanceof CSSFontFaceRule);
  const inlined = faces.map(async ({ cssText, parentStyleSheet }) => {
    const [, address = ""] = /url\("(.*?)"\)/.exec(cssText) ?? [];
    const response = await fetch(new URL(address, parentStyleSheet?.href ?? location.href));
    const bytes = new Uint8Array(await response.arrayBuffer());
    const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
    return cssText.replace(address, `data:font/woff2;base64,${base64}`);
  });
  return (await Promise.all(inlined)).join("\n");
}

export async function downloadPng(
  drawing: HTMLElement,
  { x1, y1, x2, y2 }: Area,
  fileName: string,
): Promise<void> {
  const { domToCanvas } = await import("modern-screenshot");
  const [width, height] = [x2 - x1 + 2 * MARGIN, y2 - y1 + 2 * MARGIN];
  const scale = Math.min(2, Math.sqrt(MAX_PIXELS / (width * height)), LONGEST_SIDE / Math.max(width, height));

  // The image has the small print, however far out the view is zoomed.
  const wasFar = drawing.hasAttribute("data-far");
  drawing.removeAttribute("data-far");
  const canvas = await domToCanvas(drawing, {
    width,
    height,
    scale,
    backgroundColor: getComputedStyle(document.body).backgroundColor,
    font: { cssText: await inlinedFonts() },
    style: { transform: `translate(${MARGIN - x1}px, ${MARGIN - y1}px)` },
  }).finally(() => drawing.toggleAttribute("data-far", wasFar));

  const image = await new Promise<Blob | null>((resolve) => canvas.toBlob(resolve));
  if (!image) throw new Error("The browser could not make the image.");
  const href = URL.createObjectURL(image);
  Object.assign(document.createElement("a"), { href, download: fileName }).click();
  URL.revokeObjectURL(href);
}
