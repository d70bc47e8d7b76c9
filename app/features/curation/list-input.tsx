import { X } from "lucide-react";
import { type KeyboardEvent, useId, useState } from "react";
import { withParams } from "#app/paths.ts";
import { useLookUp } from "#app/use-api.ts";
import type { Owner } from "#catalog/model/asset.ts";
import { splitList } from "#catalog/util/split-list.ts";

interface ListInputProps {
  /** Also the field's name in the form, whose value `listIn` reads. */
  kind: "owners" | "tags";
  label: string;
  initial: string[];
  autoFocus?: boolean;
}

const PLACEHOLDERS = { owners: "Add a person or team", tags: "Add a tag" };

/** The items, including one that was typed and not yet closed with a comma. */
export function listIn(form: FormData, kind: ListInputProps["kind"]): string[] {
  const items = form.getAll(kind).map(String);
  // Only what was typed is split: an item from a source may hold a comma.
  return [...new Set([...items.slice(0, -1), ...splitList(items.at(-1) ?? "")])];
}

/** What was done to a list. Sent in place of the list, it leaves alone what others have done to it meanwhile. */
export function differenceOf(before: string[], after: string[]) {
  const added = after.filter((item) => !before.includes(item));
  const removed = before.filter((item) => !after.includes(item));
  return added.length + removed.length > 0 ? { added, removed } : undefined;
}

export function ListInput({ kind, label, initial, autoFocus }: ListInputProps) {
  const [items, setItems] = useState(initial);
  const [typed, setTyped] = useState("");
  const [isFocused, setFocused] = useState(false);
  const listId = useId();
  const found = useLookUp<{ items: (string | Owner)[] }>(
    isFocused ? `/${kind}${withParams("", { q: typed.trim() })}` : undefined,
  );
  const options = (found?.items ?? []).map((item) =>
    typeof item === "string" ? { name: item, title: item } : item,
  );

  function type(text: string) {
    const isClosed = /[,;]/.test(text);
    if (isClosed) setItems([...new Set([...items, ...splitList(text)])]);
    setTyped(isClosed ? "" : text);
  }

  function removeLastOnBackspace({ key, repeat }: KeyboardEvent) {
    if (key === "Backspace" && !typed && !repeat) setItems(items.slice(0, -1));
  }

  return (
    <div className="field flex flex-wrap items-center gap-1 px-1.5 outline-accent has-[input:focus-visible]:outline-2">
      {items.map((item) => (
        <span key={item} className="wrap-anywhere flex items-center rounded bg-sunken pl-1.5 text-xs">
          <input type="hidden" name={kind} value={item} />
          {item}
          <button
            type="button"
            aria-label={`Remove ${item}`}
            onClick={() => setItems(items.filter((other) => other !== item))}
            className="p-1.5 text-muted hover:text-ink"
          >
            <X aria-hidden className="size-3" />
          </button>
        </span>
      ))}
      <input
        name={kind}
        aria-label={label}
        placeholder={PLACEHOLDERS[kind]}
        value={typed}
        list={listId}
        autoComplete="off"
        // biome-ignore lint/a11y/noAutofocus: it appears because its edit button was pressed
        autoFocus={autoFocus}
        onFocus={() => setFocused(true)}
        onChange={(event) => type(event.target.value)}
        onKeyDown={removeLastOnBackspace}
        className="w-24 grow px-1 text-[13px] outline-none"
      />
      <datalist id={listId}>
        {options
          .filter(({ name }) => !items.includes(name))
          .map(({ name, title }) => (
            <option key={name} value={name} label={title === name ? undefined : title} />
          ))}
      </datalist>
    </div>
  );
}
