import type { ReactNode } from "react";
import { RESERVED_WORDS } from "#catalog/model/quoting.ts";

// Comments, quoted text and words: enough to colour SQL, though not to parse it.
const PIECES = /(--[^\n]*|'(?:[^'\\\n]|\\.)*'|`[^`\n]*`|"[^"\n]*"|\w+)/;
const LONGEST_COLOURED = 20_000;

function classOf(piece: string): string | undefined {
  if (piece.startsWith("--")) return "text-muted";
  if (piece.startsWith("'")) return "text-good";
  return RESERVED_WORDS.has(piece.toUpperCase()) ? "text-info" : undefined;
}

export function Code({ children }: { children: ReactNode }) {
  return (
    <pre
      // biome-ignore lint/a11y/noNoninteractiveTabindex: a region that scrolls must be reachable by keyboard
      tabIndex={0}
      className="wrap-anywhere max-h-96 overflow-auto whitespace-pre-wrap rounded-md bg-sunken p-3 font-mono text-xs leading-relaxed"
    >
      {children}
    </pre>
  );
}

export function Sql({ text }: { text: string }) {
  const pieces = text.length > LONGEST_COLOURED ? [text] : text.split(PIECES);
  return (
    <Code>
      {pieces.map((piece, position) => {
        const className = classOf(piece);
        return className ? (
          // biome-ignore lint/suspicious/noArrayIndexKey: pieces of one text never move
          <span key={position} className={className}>
            {piece}
          </span>
        ) : (
          piece
        );
      })}
    </Code>
  );
}
