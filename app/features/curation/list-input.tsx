// The pickers of people, teams and tags: `ListInput` for several, and `OwnerInput` for one.
import clsx from "clsx";
import { useCombobox, useMultipleSelection } from "downshift";
import { X } from "lucide-react";
import { type ChangeEvent, type ComponentProps, type KeyboardEvent, useState } from "react";
import { withParams } from "#app/paths.ts";
import { useLookUp } from "#app/use-api.ts";
import type { Owner } from "#catalog/model/asset.ts";
import { splitList } from "#catalog/util/split-list.ts";

const KINDS = {
  owners: { path: "/owners", type: null, placeholder: "Add a person or team" },
  teams: { path: "/owners", type: "team", placeholder: "Add a team" },
  people: { path: "/owners", type: "person", placeholder: "Add a person" },
  tags: { path: "/tags", type: null, placeholder: "Add a tag" },
};

type Kind = keyof typeof KINDS;

const CLOSED = /[,;]/;

/** The items, including one that was typed and not yet closed with a comma. */
export function listIn(form: FormData, kind: Kind): string[] {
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

interface Picker {
  kind: Kind;
  typed: string;
  /** Not offered again. */
  chosen?: string[];
  /** The suggestions lie over what follows, as in a row of fields. Otherwise they push it down. */
  floating?: boolean;
  /** Called from the event itself: downshift tells of a selection in an effect, which the next key can overtake. */
  onPick(name: string): void;
}

function usePicker({ kind, typed, chosen = [], floating, onPick }: Picker) {
  const { path, type } = KINDS[kind];
  const [wasOpened, setWasOpened] = useState(false);
  const found = useLookUp<{ items: (string | Owner)[] }>(
    wasOpened ? path + withParams("", { q: typed.trim(), type }) : undefined,
  );
  const options = (found?.items ?? [])
    .map((item) => (typeof item === "string" ? { name: item, title: item } : item))
    .filter(({ name }) => !chosen.includes(name));

  const { isOpen, highlightedIndex, getInputProps, getMenuProps, getItemProps } = useCombobox({
    items: options,
    inputValue: typed,
    selectedItem: null,
    stateReducer(state, { type, changes }) {
      // Closing would move the form's buttons from under the finger that is pressing one.
      if (type === useCombobox.stateChangeTypes.InputBlur)
        return { ...state, highlightedIndex: -1, isOpen: state.isOpen && !floating };
      return CLOSED.test(changes.inputValue ?? "") ? { ...changes, isOpen: false } : changes;
    },
    onIsOpenChange: () => setWasOpened(true),
  });
  const isShown = isOpen && options.length > 0;

  /** Enter and Escape go to the form unless the list needs them. Holding Backspace does not go on to delete items. */
  function onKeyDown(event: KeyboardEvent) {
    const { key, repeat, nativeEvent } = event;
    const highlighted = isShown ? options[highlightedIndex] : undefined;
    if (key === "Enter" && highlighted) onPick(highlighted.name);
    else if (key === "Escape" && isShown) event.stopPropagation();
    else if (key === "Escape" || key === "Enter" || (key === "Backspace" && repeat))
      Object.assign(nativeEvent, { preventDownshiftDefault: true });
  }

  const menu = (
    <ul
      {...getMenuProps({ "aria-label": "Suggestions", hidden: !isShown })}
      className={clsx(
        "max-h-40 w-full overflow-y-auto text-[13px]",
        floating
          ? "absolute top-full left-0 z-20 mt-1 min-w-56 rounded-md border bg-surface p-1 shadow-lg"
          : "border-t pt-1",
      )}
    >
      {options.map((item, index) => (
        <li
          key={item.name}
          {...getItemProps({ item, index, onClick: () => onPick(item.name) })}
          className="cursor-pointer truncate rounded px-2 py-1 aria-selected:bg-accent-soft"
        >
          {item.title} {item.title !== item.name && <span className="text-muted">{item.name}</span>}
        </li>
      ))}
    </ul>
  );
  const inputProps = (label: string, onType: (text: string) => void, more: object = { onKeyDown }) =>
    getInputProps({
      ...more,
      "aria-label": label,
      "aria-expanded": isShown,
      onChange: ({ currentTarget }: ChangeEvent<HTMLInputElement>) => onType(currentTarget.value),
    });
  return { inputProps, onKeyDown, menu };
}

interface ListInputProps extends Pick<Picker, "floating"> {
  /** Also the field's name in the form, whose value `listIn` reads. */
  kind: Kind;
  label: string;
  initial: string[];
  autoFocus?: boolean;
}

export function ListInput({ kind, label, initial, autoFocus, floating }: ListInputProps) {
  const chosen = useMultipleSelection({ initialSelectedItems: initial });
  const [typed, setTyped] = useState("");
  function add(...names: string[]) {
    chosen.setSelectedItems([...new Set([...chosen.selectedItems, ...names])]);
    setTyped("");
  }
  const type = (text: string) => (CLOSED.test(text) ? add(...splitList(text)) : setTyped(text));
  const { inputProps, onKeyDown, menu } = usePicker({
    kind,
    typed,
    floating,
    chosen: chosen.selectedItems,
    onPick: add,
  });

  return (
    <div className="field relative flex flex-wrap items-center gap-1 px-1.5 outline-accent has-[input:focus-visible]:outline-2">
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
        {...inputProps(label, type, { ...chosen.getDropdownProps({ onKeyDown }), autoFocus })}
        name={kind}
        placeholder={KINDS[kind].placeholder}
        className="w-24 grow px-1 text-[13px] outline-none"
      />
      {menu}
    </div>
  );
}

interface OwnerInputProps
  extends Pick<
    ComponentProps<"input">,
    "name" | "required" | "placeholder" | "className" | "aria-describedby"
  > {
  kind?: Exclude<Kind, "tags">;
  label: string;
  initial?: string;
  onChange?(typed: string): void;
}

/** One person or team. What is typed and not picked is sent as it is, and the server resolves it. */
export function OwnerInput({
  kind = "owners",
  label,
  initial = "",
  onChange,
  className,
  ...input
}: OwnerInputProps) {
  const [typed, setTyped] = useState(initial);
  function type(text: string) {
    setTyped(text);
    onChange?.(text);
  }
  const { inputProps, menu } = usePicker({ kind, typed, floating: true, onPick: type });
  return (
    <div className={clsx("relative", className)}>
      <input {...inputProps(label, type)} {...input} className="field w-full" />
      {menu}
    </div>
  );
}
