/** `quiet` and `faded` wires recede, `strong` ones stand out. */
export type Emphasis = "plain" | "quiet" | "faded" | "strong";

export const BOX_WIDTH = 252;

/** The place of a card. From far it is drawn plain, with only its label and colour. */
export interface Box {
  id: string;
  height: number;
  label: string;
  /** A variable of the theme, such as `var(--color-accent)`. */
  colour: string;
  /** The frame around it. The box that has the frame's own id is its title. */
  frame?: string;
  /** It comes last in its frame, whatever its wires. */
  trailing?: boolean;
}

/** A line from the side of one box to the side of another, each end at an offset from its box's top. */
export interface Wire {
  id: string;
  from: { box: string; y: number };
  to: { box: string; y: number };
  width?: number;
  dashed?: boolean;
}

/** What a canvas lays out. While its content stays the same, nothing on the canvas moves. */
export interface Scene {
  boxes: Box[];
  wires: Wire[];
  boxWidth?: number;
  /** Between columns. */
  gap?: number;
  /** Fill the shape of a screen, with wires passing behind boxes, instead of keeping a lane free for each. */
  packed?: boolean;
  /** Many wires run back, so they take the short way instead of going beneath the boxes. */
  twoWay?: boolean;
}

/** So many wires are drawn as bare lines until they are emphasised, and a drag moves a picture of them. */
export const isCrowded = ({ wires }: Scene): boolean => wires.length > 1_000;
