import type { Core } from "cytoscape";
import { themeColour } from "./drawing.ts";

const MARGIN = 32;
// Browsers refuse a much larger canvas.
const MOST_PIXELS = 16_000_000;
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

/** Cytoscape's own export has only the wires, so the cards are painted over it from their HTML. */
export async function downloadPng(cy: Core, cards: HTMLElement, fileName: string): Promise<void> {
  const { domToCanvas } = await import("modern-screenshot");
  const { x1, y1, w, h } = cy.elements().boundingBox();
  const [width, height] = [w + 2 * MARGIN, h + 2 * MARGIN];
  const scale = Math.min(
    2,
    Math.sqrt(MOST_PIXELS / (width * height)),
    LONGEST_SIDE / Math.max(width, height),
  );

  const wires = await createImageBitmap(await cy.png({ full: true, scale, output: "blob-promise" }));
  // The image has the small print, however far out the view is zoomed.
  const wasFar = cards.hasAttribute("data-far");
  cards.removeAttribute("data-far");
  const canvas = await domToCanvas(cards, {
    width,
    height,
    scale,
    font: { cssText: await inlinedFonts() },
    style: { transform: `translate(${MARGIN - x1}px, ${MARGIN - y1}px)` },
  }).finally(() => cards.toggleAttribute("data-far", wasFar));
  const context = canvas.getContext("2d") as CanvasRenderingContext2D;
  context.globalCompositeOperation = "destination-over";
  context.drawImage(wires, MARGIN * scale, MARGIN * scale, w * scale, h * scale);
  context.fillStyle = themeColour("page");
  context.fillRect(0, 0, canvas.width, canvas.height);

  const image = await new Promise<Blob | null>((resolve) => canvas.toBlob(resolve));
  if (!image) throw new Error("The browser could not make the image.");
  const href = URL.createObjectURL(image);
  Object.assign(document.createElement("a"), { href, download: fileName }).click();
  URL.revokeObjectURL(href);
}
