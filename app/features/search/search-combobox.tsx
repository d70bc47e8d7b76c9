import { Form, Link, useHref, useNavigate } from "@remix-run/react";
import clsx from "clsx";
import { ArrowRight, History, Search } from "lucide-react";
import { type KeyboardEvent, type ReactNode, useEffect, useId, useState } from "react";
import { assetPath, withParams } from "#app/paths.ts";
import type { Hit, SearchResult } from "#catalog/search";
import { countOf } from "#catalog/util/format.ts";
import { TrustBadges } from "../asset/badges.tsx";
import { KindIcon } from "../asset/kinds.tsx";
import { Marked, MarkedName } from "./marked.tsx";
import { QueryField, TYPING_PAUSE_MS } from "./query-field.tsx";
import { searchPath } from "./search-path.ts";

const SUGGESTIONS = 6;

/** The best few results for what has been typed. The last answer stays until the next has come. */
function useSuggestions(query: string): SearchResult | "failed" | undefined {
  const address = useHref("/api/v1/search");
  const [answer, setAnswer] = useState<SearchResult | "failed">();

  useEffect(() => {
    if (query.trim() === "") return setAnswer(undefined);
    const outdated = new AbortController();
    const timer = setTimeout(async () => {
      const result = await fetch(address + withParams("", { q: query, limit: SUGGESTIONS }), {
        signal: outdated.signal,
      })
        .then((response) => (response.ok ? response.json() : "failed"))
        .catch(() => "failed");
      if (!outdated.signal.aborted) setAnswer(result);
    }, TYPING_PAUSE_MS);
    return () => {
      clearTimeout(timer);
      outdated.abort();
    };
  }, [address, query]);

  return answer;
}

export interface Destination {
  to: string;
  label: string;
}

interface Option {
  group: string;
  to: string;
  icon: ReactNode;
  content: ReactNode;
}

interface SearchComboboxProps {
  /** Offered before anything is typed. */
  recent?: Destination[];
  /** Offered where their names match. */
  pages?: Destination[];
  fieldClass: string;
  listClass: string;
  onLeave?(): void;
}

const ICON = "mt-0.5 size-4 shrink-0 text-muted";

/** Enter goes to the search page, unless the arrow keys have picked a suggestion. */
export function SearchCombobox({
  recent = [],
  pages = [],
  fieldClass,
  listClass,
  onLeave,
}: SearchComboboxProps) {
  const id = useId();
  const navigate = useNavigate();
  const [query, setQuery] = useState("");
  const [pickedPath, pick] = useState<string>();
  const [isDismissed, dismiss] = useState(false);
  const options = useOptions(query, recent, pages);
  const isOpen = options.length > 0 && !isDismissed;
  const picked = isOpen ? options.findIndex(({ to }) => to === pickedPath) : -1;

  useEffect(() => {
    document.getElementById(`${id}-${picked}`)?.scrollIntoView({ block: "nearest" });
  }, [id, picked]);

  function onKeyDown(event: KeyboardEvent) {
    // While a Japanese word is being composed, these keys choose its spelling.
    if (event.nativeEvent.isComposing) return;
    if (event.key === "Escape") return dismiss(true);
    if (event.key !== "ArrowDown" && event.key !== "ArrowUp") return;
    event.preventDefault();
    dismiss(false);
    pick(options.at(event.key === "ArrowDown" ? picked + 1 : Math.max(picked, 0) - 1)?.to);
  }

  return (
    <Form
      action="/search"
      className="relative text-left"
      onSubmit={(event) => {
        event.preventDefault();
        navigate(options[picked]?.to ?? searchPath(query));
        dismiss(true);
        onLeave?.();
      }}
    >
      <QueryField
        role="combobox"
        aria-autocomplete="list"
        aria-expanded={isOpen}
        aria-controls={id}
        aria-activedescendant={picked < 0 ? undefined : `${id}-${picked}`}
        onChange={(event) => {
          setQuery(event.target.value);
          pick(undefined);
          dismiss(false);
        }}
        onKeyDown={onKeyDown}
        onFocus={() => dismiss(false)}
        onBlur={() => dismiss(true)}
        className={fieldClass}
      />
      <div
        id={id}
        role="listbox"
        aria-label="Suggestions"
        hidden={!isOpen}
        // Keeps the focus in the field, whose loss would close the list before the click lands.
        onMouseDown={(event) => event.preventDefault()}
        className={clsx("max-h-[min(32rem,65dvh)] overflow-y-auto p-1.5", listClass)}
      >
        {options.map(({ group, to, icon, content }, at) => (
          <div key={to}>
            {group !== options[at - 1]?.group && (
              <p aria-hidden className="px-2.5 pt-1.5 pb-1 font-semibold text-muted text-xs">
                {group}
              </p>
            )}
            <Link
              id={`${id}-${at}`}
              to={to}
              role="option"
              tabIndex={-1}
              aria-selected={at === picked}
              onClick={onLeave}
              className="flex gap-2.5 rounded-md px-2.5 py-2 text-[13px] hover:bg-sunken aria-selected:bg-accent-soft"
            >
              {icon}
              <span className="wrap-anywhere min-w-0 flex-1">{content}</span>
            </Link>
          </div>
        ))}
      </div>
    </Form>
  );
}

function useOptions(query: string, recent: Destination[], pages: Destination[]): Option[] {
  const answer = useSuggestions(query);
  const typed = query.trim().toLowerCase();
  const listed = (group: string, Icon: typeof Search, destinations: Destination[]) =>
    destinations.map(({ to, label }) => ({
      group,
      to,
      icon: <Icon aria-hidden className={ICON} />,
      content: label,
    }));
  const goTo = listed(
    "Go to",
    ArrowRight,
    pages.filter(({ label }) => ` ${label.toLowerCase()}`.includes(` ${typed}`)),
  );
  if (typed === "") return [...listed("Recent", History, recent), ...goTo];
  if (!answer) return goTo;

  const { results = [], total = 0 } = answer === "failed" ? {} : answer;
  const label =
    answer === "failed"
      ? "Suggestions could not be loaded. Open the search page"
      : total > 0
        ? `See ${total > 1 ? "all " : ""}${countOf(total, "result")}`
        : "No table matches. See what else to try";
  return [
    ...goTo,
    ...results.map((hit) => ({
      group: "Best matches",
      to: assetPath(hit.name),
      icon: <KindIcon kind={hit.kind} className={ICON} />,
      content: <Suggestion hit={hit} />,
    })),
    ...listed("Search", Search, [{ to: searchPath(query), label }]),
  ];
}

function Suggestion({ hit }: { hit: Hit }) {
  const { name, description, columns, others } = hit.why;
  const reasons = [description, columns[0]?.description ?? columns[0]?.path, others[0]?.value];
  const line = (name.marks.length === 0 && reasons.find((each) => each?.marks.length)) || description;
  return (
    <>
      <span className="flex flex-wrap items-center gap-x-2">
        <MarkedName hit={hit} />
        <TrustBadges asset={hit} />
        <span className="ml-auto text-muted text-xs max-sm:hidden">{hit.project}</span>
      </span>
      {line && (
        <span className="block truncate text-muted text-xs">
          <Marked value={line} />
        </span>
      )}
    </>
  );
}
