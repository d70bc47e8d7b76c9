import { type ReactNode, useRef, useState } from "react";
import { flushSync } from "react-dom";
import { InlineForm } from "#app/ui/index.ts";
import { EditButton } from "./edit-button.tsx";
import { differenceOf, ListInput, listIn } from "./list-input.tsx";
import { type Editable, useEdit } from "./use-edit.ts";

interface ListFieldProps {
  asset: Editable;
  kind: "owners" | "tags";
  values: string[];
  hint?: string;
  /** The values as readers see them. */
  children: ReactNode;
}

/** Owners or tags, edited or suggested in place. */
export function ListField({ asset, kind, values, hint, children }: ListFieldProps) {
  const { mode, edit, suggest, busy, error } = useEdit(asset);
  // The values as they were when the editor was opened.
  const [opened, setOpened] = useState<string[]>();
  const [wasSuggested, setSuggested] = useState(false);
  const opener = useRef<HTMLButtonElement>(null);
  const verb = mode === "suggest" ? "Suggest" : values.length > 0 ? "Edit" : "Choose";
  const label = `${verb} ${kind} for ${asset.name}`;

  function close() {
    flushSync(() => setOpened(undefined));
    opener.current?.focus();
  }

  async function save(form: FormData) {
    const list = listIn(form, kind);
    const difference = opened && differenceOf(opened, list);
    if (!difference) return close();
    const { added, removed } = difference;
    const changes =
      kind === "owners"
        ? { addOwners: added, removeOwners: removed }
        : { addTags: added, removeTags: removed };
    const answer = await (mode === "edit" ? edit(changes) : suggest({ [kind]: list }));
    setSuggested(answer.ok && mode === "suggest");
    if (answer.ok) close();
  }

  if (opened) {
    return (
      <InlineForm
        label={label}
        submit={mode === "suggest" ? "Send suggestion" : "Save"}
        busy={busy}
        error={error}
        hint={hint ?? "A comma starts the next"}
        onSubmit={save}
        onCancel={close}
      >
        <ListInput autoFocus kind={kind} label={kind === "owners" ? "Owners" : "Tags"} initial={opened} />
      </InlineForm>
    );
  }
  return (
    <div className="group/row flex min-h-6 min-w-0 flex-wrap items-center gap-x-2 gap-y-1">
      {children}
      {mode !== "read" && (
        <EditButton
          ref={opener}
          label={label}
          worded={values.length === 0}
          onClick={() => setOpened(values)}
        />
      )}
      {wasSuggested && (
        <span role="status" className="text-good text-xs">
          Suggestion sent
        </span>
      )}
    </div>
  );
}
