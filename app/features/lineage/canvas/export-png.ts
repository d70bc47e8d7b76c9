import type { Core } from "cytoscape";
import { saveFile } from "#app/use-api.ts";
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

/** What Cytoscape draws and, over it, the cards in `cardLayer` if that is given. */
export async function downloadPng(
  cy: Core,
  cardLayer: HTMLElement | undefined,
  { x1, y1, x2, y2 }: Area,
  fileName: string,
): Promise<void> {
  const [width, height] = [x2 - x1 + 2 * MARGIN, y2 - y1 + 2 * MARGIN];
  const scale = Math.min(2, Math.sqrt(MAX_PIXELS / (width * height)), LONGEST_SIDE / Math.max(width, height));
  const canvas = Object.assign(document.createElement("canvas"), {
    width: width * scale,
    height: height * scale,
  });
  const context = canvas.getContext("2d") as CanvasRenderingContext2D;
  context.scale(scale, scale);
  context.fillStyle = getComputedStyle(document.body).backgroundColor;
  context.fillRect(0, 0, width, height);

  // The image has the labels, however far out the view is zoomed.
  const nodes = cy.nodes().addClass("exported");
  const drawn = cy.elements().boundingBox();
  const plain = cy.png({ full: true, maxWidth: drawn.w * scale, output: "blob-promise" });
  nodes.removeClass("exported");
  const [left, top] = [MARGIN - x1, MARGIN - y1];
  context.drawImage(await createImageBitmap(await plain), left + drawn.x1, top + drawn.y1, drawn.w, drawn.h);

  if (cardLayer) {
    const { domToCanvas } = await import("modern-screenshot");
    const cards = await domToCanvas(cardLayer, {
      width,
      height,
      scale,
      font: { cssText: await inlinedFonts() },
      style: { transform: `translate(${left}px, ${top}px)` },
    });
    context.drawImage(cards, 0, 0, width, height);
  }

  const image = await new Promise<Blob | null>((resolve) => canvas.toBlob(resolve));
  if (!image) throw new Error("The browser could not make the image.");
  saveFile(image, fileName);
}
