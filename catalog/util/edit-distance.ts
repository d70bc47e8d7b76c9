const ALPHABET = "abcdefghijklmnopqrstuvwxyz";

/** Every spelling that is one letter added, dropped, changed or swapped away. */
export function singleEdits(word: string): string[] {
  const letters = new Set(ALPHABET + word);
  const edits: string[] = [];
  for (let at = 0; at <= word.length; at++) {
    const [before, after] = [word.slice(0, at), word.slice(at)];
    edits.push(before + after.slice(1), before + after.charAt(1) + after.charAt(0) + after.slice(2));
    for (const letter of letters) edits.push(before + letter + after, before + letter + after.slice(1));
  }
  return edits.filter((edit) => edit !== word);
}

/** Whether two words in one case differ by a slip of the hand. Short ones differ by a letter all the time. */
export function isMisspelt(typed: string, word: string): boolean {
  const most = typed.length < 4 ? 0 : typed.length < 10 ? 1 : 2;
  return editDistance(typed, word, most) <= most;
}

/** The number of such edits between two words, or `most + 1` when there are more. */
export function editDistance(a: string, b: string, most = 2): number {
  let same = 0;
  while (same < a.length && a[same] === b[same]) same++;
  if (same === a.length || same === b.length) return Math.min(Math.abs(a.length - b.length), most + 1);
  if (most === 0) return 1;
  const after = (inA: number, inB: number) =>
    editDistance(a.slice(same + inA), b.slice(same + inB), most - 1);
  const isSwap = a[same] === b[same + 1] && a[same + 1] === b[same];
  return 1 + Math.min(after(1, 0), after(0, 1), after(1, 1), isSwap ? after(2, 2) : most);
}
