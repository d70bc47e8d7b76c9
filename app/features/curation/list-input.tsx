import { useCombobox, useMultipleSelection } from "downshift";
import { X } from "lucide-react";
import { type KeyboardEvent, useState } from "react";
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

const CLOSED = /[,;]/;
const PLACEHOLDERS = { owners: "Add a person or team", tags: "Add a tag" };

/** The items, including one that was typed and not yet closed with a comma. */
export function listIn(form: FormData, kind: ListInputProps["kind"]): string[] {
  const items = form.getAll(kind).map(String);
  // Only what was typed is split: an item from a source may hold a comma.
  return [...new Set([...items.slice(0, -1), ...splitList(items.at(-1) ?? "")])];
}

/** The additions and removals between two lists. Sending these instead of the list keeps others' concurrent changes. */
export function differenceOf(before: string[], after: string[]) {
  const added = after.filter((item) => !before.includes(item));
  const removed = before.filter((item) => !after.includes(item));
  return added.length + removed.length > 0 ? { added, removed } : undefined;
}

export function ListInput({ kind, label, initial, autoFocus }: ListInputProps) {
  const chosen = useMultipleSelection({ initialSelectedItems: initial });
  const [typed, setTyped] = useState("");
  const [wasOpened, setWasOpened] = useState(false);
  const found = useLookUp<{ items: (string | Owner)[] }>(
    wasOpened ? `/${kind}${withParams("", { q: typed.trim() })}` : undefined,
  );
  const options = (found?.items ?? [])
    .map((item) => (typeof item === "string" ? { name: item, title: item } : item))
    .filter(({ name }) => !chosen.selectedItems.includes(name));

  /** Called from the event itself: downshift tells of a selection in an effect, which the next key can overtake. */
  function add(names: string[]) {
    chosen.setSelectedItems([...new Set([...chosen.selectedItems, ...names])]);
    setTyped("");
  }
  const { isOpen, highlightedIndex, getInputProps, getMenuProps, getItemProps } = useCombobox({
    items: options,
    inputValue: typed,
    selectedItem: null,
    stateReducer(state, { type, changes }) {
      // Closing would move the form's buttons from under the finger that is pressing one.
      if (type === useCombobox.stateChangeTypes.InputBlur) return { ...state, highlightedIndex: -1 };
      return CLOSED.test(changes.inputValue ?? "") ? { ...changes, isOpen: false } : changes;
    },
    onIsOpenChange: () => setWasOpened(true),
  });
  const isShown = isOpen && options.length > 0;

  /** Enter and Escape go to the form unless the list needs them. Holding Backspace does not go on to delete items. */
  function shareKeys(event: KeyboardEvent) {
    const { key, repeat, nativeEvent } = event;
    const highlighted = isShown ? options[highlightedIndex] : undefined;
    if (key === "Enter" && highlighted) add([highlighted.name]);
    else if (key === "Escape" && isShown) event.stopPropagation();
    else if (key === "Escape" || key === "Enter" || (key === "Backspace" && repeat))
      Object.assign(nativeEvent, { preventDownshiftDefault: true });
  }

  return (
    <div className="field flex flex-wrap items-center gap-1 px-1.5 outline-accent has-[input:focus-visible]:outline-2">
      {chosen.selectedItems.map((item, index) => (
        <span
          key={item}
          {...chosen.getSelectedItemProps({ selectedItem: item, index })}
          className="wrap-anywhere flex items-center rounded bg-sunken pl-1.5 text-xs"
        >
          <input type="hidden" name={kind} value={item} />
          {item}
          <button
            type="button"
            aria-label={`Remove ${item}`}
            onClick={(event) => {
              event.stopPropagation();
              chosen.removeSelectedItem(item);
            }}
            className="p-1.5 text-muted hover:text-ink"
          >
            <X aria-hidden className="size-3" />
          </button>
        </span>
      ))}
      <input
        {...getInputProps({
          ...chosen.getDropdownProps({ onKeyDown: shareKeys }),
          "aria-label": label,
          "aria-expanded": isShown,
          autoFocus,
          onChange: ({ currentTarget: { value } }) =>
            CLOSED.test(value) ? add(splitList(value)) : setTyped(value),
        })}
        name={kind}
        placeholder={PLACEHOLDERS[kind]}
        className="w-24 grow px-1 text-[13px] outline-none"
      />
      <ul
        {...getMenuProps({ "aria-label": "Suggestions", hidden: !isShown })}
        className="max-h-40 w-full overflow-y-auto border-t pt-1 text-[13px]"
      >
        {options.map((item, index) => (
          <li
            key={item.name}
            {...getItemProps({ item, index, onClick: () => add([item.name]) })}
            className="cursor-pointer truncate rounded px-2 py-1 aria-selected:bg-accent-soft"
          >
            {item.title} {item.title !== item.name && <span className="text-muted">{item.name}</span>}
          </li>
        ))}
      </ul>
    </div>
  );
}
