import { useState } from "react";

export interface Draft {
  text: string;
  /** The text, the tags and the revision that the editor started from. */
  base: string;
  baseTags: string[];
  seen: number;
  /** As they were at the last attempt to save. */
  tags: string[];
  /** What someone else saved meanwhile. */
  theirs?: string;
}

// Only ever filled in the browser, where it outlives a visit to another tab or page of the portal.
const unsaved = new Map<string, Draft>();

const warnOfLoss = (event: Event) => event.preventDefault();

/** Text that is being edited, which is neither lost by following a link nor, unasked, by closing the window. */
export function useDraft(key: string) {
  const [draft, show] = useState(() => unsaved.get(key));

  // Not an effect, because a save may be answered after its editor has left the page.
  function setDraft(next: Draft | undefined) {
    show(next);
    if (next && next.text !== next.base) unsaved.set(key, next);
    else unsaved.delete(key);
    if (unsaved.size > 0) window.addEventListener("beforeunload", warnOfLoss);
    else window.removeEventListener("beforeunload", warnOfLoss);
  }
  return { draft, setDraft, latestDraft: () => unsaved.get(key) };
}
