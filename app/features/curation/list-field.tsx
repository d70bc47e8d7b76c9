import { type ReactNode, useRef, useState } from "react";
import { flushSync } from "react-dom";
import { InlineForm } from "#app/ui/form.tsx";
import { EditButton } from "./edit-button.tsx";
import { ListInput, listIn } from "./list-input.tsx";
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
  const [opened, setOpened] = useState<{ seen: number; isConflict?: boolean }>();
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
    if (!opened || list.join() === values.join()) return close();
    const seen = opened.isConflict ? asset.revision : opened.seen;
    const answer = await (mode === "edit" ? edit({ [kind]: list }, seen) : suggest({ [kind]: list }));
    setSuggested(answer.ok && mode === "suggest");
    if (answer.ok) close();
    else if (answer.status === 412) setOpened({ seen, isConflict: true });
  }

  if (opened) {
    return (
      <InlineForm
        label={label}
        submit={mode === "suggest" ? "Send suggestion" : opened.isConflict ? "Save mine over theirs" : "Save"}
        busy={busy}
        error={opened.isConflict && error ? `${error} They chose: ${values.join(", ") || "none"}.` : error}
        hint={hint ?? "A comma starts the next"}
        onSubmit={save}
        onCancel={close}
      >
        <ListInput autoFocus kind={kind} label={kind === "owners" ? "Owners" : "Tags"} initial={values} />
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
          onClick={() => setOpened({ seen: asset.revision })}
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
