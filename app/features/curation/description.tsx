import { type KeyboardEvent, useRef, useState } from "react";
import { flushSync } from "react-dom";
import { Button, ErrorLine, InlineForm, Markdown } from "#app/ui/index.ts";
import type { Override } from "#catalog/model/asset.ts";
import { changesAt } from "#catalog/model/changes-at.ts";
import type { DescribedColumn } from "#catalog/sensitivity";
import { EditButton } from "./edit-button.tsx";
import { ListInput } from "./list-input.tsx";
import { useDescription } from "./use-description.ts";
import { type Editable, useEdit } from "./use-edit.ts";

interface SourceTextProps extends Override {
  asset: Editable;
  column: string | undefined;
  ours: string;
}

/** The source's description beneath an edit. It is collapsed unless it has changed and the reader can act on that. */
function SourceText({ asset, column, ours, sourceText, sourceChanged }: SourceTextProps) {
  const { edit, busy, error } = useEdit(asset);
  const describe = (description: string | null) => () => edit(changesAt(column, { description }));
  if (sourceText === ours) return null;
  return (
    <details open={sourceChanged && asset.canEdit} className="text-xs">
      <summary className={sourceChanged ? "w-fit font-medium text-warn" : "w-fit text-muted hover:text-ink"}>
        {sourceChanged ? "The source's text has changed since this was written" : "The source's text"}
      </summary>
      <div className="mt-1 space-y-2 border-l-2 pl-3">
        <p className="wrap-anywhere whitespace-pre-line text-[13px] text-muted">{sourceText}</p>
        {asset.canEdit && (
          <div className="flex flex-wrap gap-2">
            <Button small disabled={busy} onClick={describe(null)}>
              Use the source's text
            </Button>
            {sourceChanged && (
              <Button small disabled={busy} onClick={describe(ours)}>
                Keep ours
              </Button>
            )}
          </div>
        )}
        <ErrorLine error={error} />
      </div>
    </details>
  );
}

interface DescriptionProps {
  asset: Editable;
  /** Absent for the asset's own description. */
  column?: Pick<DescribedColumn, "path" | "tags" | "inheritedFrom">;
  text: string | null | undefined;
  rendered?: { safeHtml: string } | null;
  override?: Override;
  /** One row of many: Enter saves and opens the next. */
  inList?: boolean;
}

const PROMPTS = {
  asset: "What it holds, where it comes from, and what to watch for",
  column: "What it means, and its unit",
};

/** A description, editable in place for those who may change it. */
export function Description({ asset, column, text, rendered, override, inList }: DescriptionProps) {
  const inherited = column?.inheritedFrom && text;
  const editing = useDescription(asset, column?.path, inherited ? "" : (text ?? ""), column?.tags);
  const { mode, draft, pendingText } = editing;
  const frame = useRef<HTMLDivElement>(null);
  const opener = useRef<HTMLButtonElement>(null);
  const step = useRef(0);
  const [wasSuggested, setSuggested] = useState(false);
  const subject = column?.path ?? asset.name;
  const shown = pendingText ?? text;
  const action =
    mode === "suggest" ? "Suggest a description for" : shown ? "Edit the description of" : "Describe";
  const label = `${action} ${subject}`;

  /** The next editor opens before the save is answered, so that no keystroke of a quick typist is lost. */
  function finish(change: () => void) {
    flushSync(change);
    const neighbour = step.current !== 0 && frame.current && neighbourOf(frame.current, step.current);
    step.current = 0;
    if (!neighbour) return opener.current?.focus();
    neighbour.focus();
    neighbour.click();
  }

  function save(form: FormData) {
    finish(() => void editing.save(form).then((wasSent) => setSuggested(wasSent && mode === "suggest")));
  }

  function saveOnEnter(event: KeyboardEvent<HTMLTextAreaElement>) {
    const goesBack = inList && event.key === "ArrowUp" && event.altKey;
    const isEnter = event.key === "Enter" && !event.shiftKey && !event.nativeEvent.isComposing;
    if (!goesBack && !(isEnter && (inList || event.ctrlKey || event.metaKey))) return;
    event.preventDefault();
    step.current = goesBack ? -1 : inList ? 1 : 0;
    event.currentTarget.form?.requestSubmit();
  }

  if (draft && !editing.isSaving) {
    const isConflict = draft.theirs !== undefined;
    return (
      <div ref={frame} data-description>
        <InlineForm
          label={label}
          submit={mode === "suggest" ? "Send suggestion" : isConflict ? "Save mine over theirs" : "Save"}
          error={editing.error}
          hint={inList ? "Enter saves and moves on · Shift+Enter adds a line" : "Markdown · Ctrl+Enter saves"}
          onSubmit={save}
          onCancel={() => finish(editing.cancel)}
        >
          {isConflict && <Conflict theirs={draft.theirs} />}
          <input type="hidden" name="about" value={asset.name} />
          <textarea
            name="description"
            aria-label={`Description of ${subject}`}
            value={draft.text}
            rows={inList ? 2 : 6}
            // biome-ignore lint/a11y/noAutofocus: it appears because its edit button was pressed
            autoFocus={editing.wasJustOpened}
            onFocus={({ target }) => target.setSelectionRange(target.value.length, target.value.length)}
            onChange={(event) => editing.type(event.target.value)}
            onKeyDown={saveOnEnter}
            placeholder={inherited || PROMPTS[column ? "column" : "asset"]}
            className={`field field-sizing-content block w-full ${inList ? "min-h-12 text-[13px]" : "min-h-32"}`}
          />
          {mode === "edit" && column && (
            <ListInput kind="tags" label={`Tags of ${subject}`} initial={draft.tags} />
          )}
          {mode === "suggest" && (
            <input
              name="note"
              aria-label="Why"
              placeholder="Why? (optional)"
              className="field w-full text-[13px]"
            />
          )}
        </InlineForm>
      </div>
    );
  }

  return (
    <div ref={frame} data-description className="group/row space-y-1">
      <div className="flex items-start justify-between gap-1">
        <div className="wrap-anywhere min-w-0 empty:hidden">
          {pendingText === undefined && rendered ? (
            <Markdown {...rendered} />
          ) : shown ? (
            <p className="whitespace-pre-line leading-relaxed">{shown}</p>
          ) : (
            !inList && <p className="text-muted">Nobody has described this yet.</p>
          )}
        </div>
        {mode !== "read" && (
          <EditButton
            ref={opener}
            label={label}
            worded={!inList || (!shown && mode === "edit")}
            onClick={editing.open}
          />
        )}
      </div>
      {wasSuggested && (
        <p role="status" className="text-good text-xs">
          Sent. Those who look after this will review it.
        </p>
      )}
      {override?.sourceText && text && pendingText === undefined && (
        <SourceText asset={asset} column={column?.path} ours={text} {...override} />
      )}
    </div>
  );
}

/** The text box, or else the button that opens it, of a description further down or up the same table. */
function neighbourOf(frame: HTMLElement, step: number): HTMLElement | undefined {
  const all = [...(frame.closest("table")?.querySelectorAll<HTMLElement>("[data-description]") ?? [])];
  const onward = (step > 0 ? all : all.reverse()).slice(all.indexOf(frame) + 1);
  const controls = onward.map((it) => it.querySelector<HTMLElement>("textarea, button[aria-label]"));
  return controls.find((control) => control !== null);
}

function Conflict({ theirs }: { theirs: string | undefined }) {
  return (
    <div className="rounded-md bg-warn-soft px-3 py-2 text-[13px]">
      <p className="font-medium text-warn">Someone else saved this while you were writing</p>
      <p className="wrap-anywhere mt-1 whitespace-pre-line">{theirs || "They removed the description."}</p>
      <p className="mt-1 text-muted text-xs">
        Yours is below. Work in what you need: theirs stays in the history.
      </p>
    </div>
  );
}
