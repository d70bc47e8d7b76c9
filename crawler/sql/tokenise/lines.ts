/** Turns offsets, asked for in rising order, into lines and columns that count from 1. */
export class LineCounter {
  private line = 1;
  private lineStart = 0;
  private scanned = 0;

  constructor(private readonly text: string) {}

  positionOf(offset: number): { line: number; column: number } {
    for (; this.scanned < offset; this.scanned++) {
      if (this.text[this.scanned] !== "\n") continue;
      this.line++;
      this.lineStart = this.scanned + 1;
    }
    return { line: this.line, column: offset - this.lineStart + 1 };
  }
}
