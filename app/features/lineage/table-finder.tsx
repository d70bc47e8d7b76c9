import { useId, useState } from "react";
import type { Card } from "#catalog/presenters";

const SUGGESTIONS = 20;

/** Finds one card among many. Choosing a suggestion or pressing Enter goes to it. */
export function TableFinder({ cards, onFind }: { cards: Card[]; onFind(id: number): void }) {
  const listId = useId();
  const [text, setText] = useState("");
  const wanted = text.trim().toLowerCase();
  const found = cards
    .filter(({ name, title = "" }) => wanted && `${name} ${title}`.toLowerCase().includes(wanted))
    .sort((a, b) => a.shortName.length - b.shortName.length)
    .slice(0, SUGGESTIONS);
  return (
    <span className="flex items-center gap-2">
      <input
        type="search"
        list={listId}
        aria-label="Find in the graph"
        placeholder="Find in the graph"
        autoComplete="off"
        className="field w-48 text-[13px]"
        value={text}
        onChange={({ target: { value } }) => {
          setText(value);
          const chosen = cards.find(({ name }) => name === value);
          if (chosen) onFind(chosen.id);
        }}
        onKeyDown={({ key }) => key === "Enter" && found[0] && onFind(found[0].id)}
      />
      <datalist id={listId}>
        {found.map(({ id, name }) => (
          <option key={id} value={name} />
        ))}
      </datalist>
      <span role="status" className="text-muted text-xs">
        {wanted && found.length === 0 && "Not in this graph"}
      </span>
    </span>
  );
}
