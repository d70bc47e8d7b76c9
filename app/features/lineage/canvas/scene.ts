import type { Box, Wire } from "./layout.ts";

/** `quiet` and `faded` wires recede, `strong` ones stand out. */
export type Emphasis = "plain" | "quiet" | "faded" | "strong";

export interface SceneWire extends Wire {
  width?: number;
  dashed?: boolean;
}

/** What a canvas lays out. While its content stays the same, nothing on the canvas moves. */
export interface Scene {
  boxes: Box[];
  wires: SceneWire[];
}
