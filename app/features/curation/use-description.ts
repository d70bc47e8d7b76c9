import { useState } from "react";
import { assetCall } from "#app/use-api.ts";
import { changesAt } from "#catalog/model/changes-at.ts";
import type { describeAssetInFull } from "#catalog/presenters";
import { differenceOf, listIn } from "./list-input.tsx";
import { type Editable, useEdit } from "./use-edit.ts";

interface Draft {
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

/** Text being edited. It survives following a link, and closing the window asks first. */
function useDraft(key: string) {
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

/** Edits one description. The draft is kept until the server has accepted it. */
export function useDescription(
  asset: Editable,
  column: string | undefined,
  text: string,
  shownTags: string[] = [],
) {
  const { mode, edit, suggest, read, busy, error } = useEdit(asset);
  const { draft, setDraft, latestDraft } = useDraft(`${asset.name} ${column ?? ""}`);
  const [saved, setSaved] = useState<{ text: string; revision: number }>();
  const [wasJustOpened, setJustOpened] = useState(false);
  const [isErrorShown, setErrorShown] = useState(false);
  // Until the page reloads its data, the value just saved is newer than the one in its props.
  const ahead = saved && saved.revision > asset.revision ? saved : undefined;

  function open() {
    if (busy) return;
    const base = ahead?.text ?? text;
    setDraft({
      text: base,
      base,
      tags: shownTags,
      baseTags: shownTags,
      seen: ahead?.revision ?? asset.revision,
    });
    setJustOpened(true);
    setErrorShown(false);
  }

  async function showConflict(mine: Draft) {
    const answer = await read<ReturnType<typeof describeAssetInFull>>(assetCall(asset.name));
    if (!answer.ok) return;
    const { revision, columns } = answer.body;
    const found = columns.find(({ path }) => path === column);
    const theirs = (column ? !found?.inheritedFrom && found?.description : answer.body.description) || "";
    setDraft({ ...(latestDraft() ?? mine), base: theirs, seen: revision, theirs });
    setErrorShown(false);
  }

  /** Resolves to whether anything was sent and taken. */
  async function save(form: FormData): Promise<boolean> {
    if (!draft) return false;
    const tags = column && mode === "edit" ? listIn(form, "tags") : draft.tags;
    const { added: addTags, removed: removeTags } = differenceOf(draft.baseTags, tags) ?? {};
    const description = draft.text === draft.base ? undefined : draft.text.trim();
    setJustOpened(false);
    setErrorShown(true);
    if (description === undefined && !addTags) {
      setDraft(undefined);
      return false;
    }
    if (mode === "suggest") {
      const { ok } = await suggest({ column, description, note: form.get("note") });
      if (ok) setDraft(undefined);
      return ok;
    }
    setDraft({ ...draft, tags });
    const answer = await edit(changesAt(column, { description, addTags, removeTags }), draft.seen);
    if (answer.ok) {
      if (description !== undefined) setSaved({ text: description, revision: answer.body.revision });
      setDraft(undefined);
    } else if (answer.status === 412) await showConflict({ ...draft, tags });
    return answer.ok;
  }

  return {
    mode,
    draft,
    wasJustOpened,
    isSaving: busy,
    error: isErrorShown ? error : undefined,
    pendingText: busy && mode === "edit" ? draft?.text : ahead?.text,
    open,
    save,
    type: (typed: string) => setDraft(draft && { ...draft, text: typed }),
    cancel: () => setDraft(undefined),
  };
}
