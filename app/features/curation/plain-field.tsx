import { useRef, useState } from "react";
import { flushSync } from "react-dom";
import { InlineForm } from "#app/ui/index.ts";
import type { PlainField } from "#catalog/presenters";
import { splitList } from "#catalog/util/split-list.ts";
import { EditButton } from "./edit-button.tsx";
import { type Editable, useEdit } from "./use-edit.ts";

/** A field that has no editor of its own, shown and edited as a line of text. */
export function PlainFieldEditor({ asset, field }: { asset: Editable; field: PlainField }) {
  const { edit, busy, error } = useEdit(asset);
  // The revision at which the editor was opened.
  const [seen, setSeen] = useState<number>();
  const opener = useRef<HTMLButtonElement>(null);
  const label = `${field.text ? "Edit" : "Set"} ${field.title.toLowerCase()} for ${asset.name}`;

  function close() {
    flushSync(() => setSeen(undefined));
    opener.current?.focus();
  }

  async function save(form: FormData) {
    const text = String(form.get("description")).trim();
    if ((await edit({ [field.name]: field.isList ? splitList(text) : text || null }, seen)).ok) close();
  }

  if (seen !== undefined) {
    return (
      <InlineForm label={label} submit="Save" busy={busy} error={error} onSubmit={save} onCancel={close}>
        {/* Under this name a draft is checked for restricted names, as a description is. */}
        <input
          // biome-ignore lint/a11y/noAutofocus: it has just been asked for
          autoFocus
          name="description"
          aria-label={field.title}
          defaultValue={field.text}
          className="field"
        />
      </InlineForm>
    );
  }
  return (
    <div className="group/row wrap-anywhere flex min-h-6 items-center gap-2">
      {field.text}
      {field.canEdit && (
        <EditButton ref={opener} label={label} worded onClick={() => setSeen(asset.revision)} />
      )}
    </div>
  );
}
