import { Form, Link, useNavigate } from "@remix-run/react";
import clsx from "clsx";
import { useCombobox } from "downshift";
import { ArrowRight, BookOpen, History, Search } from "lucide-react";
import { type ReactNode, useState } from "react";
import { withParams } from "#app/paths.ts";
import { useLookUp } from "#app/use-api.ts";
import { termPath } from "#catalog/model/paths.ts";
import type { PresentedHit, PresentedSearch } from "#catalog/presenters";
import { countOf } from "#catalog/util/format.ts";
import { TrustBadges } from "../asset/badges.tsx";
import { KindIcon } from "../asset/kinds.tsx";
import { Marked, MarkedName } from "./marked.tsx";
import { QueryField } from "./query-field.tsx";
import { AlertBadge } from "./result-row.tsx";
import { hitPath, searchPath } from "./search-path.ts";

const SUGGESTIONS = 6;

export interface PageLink {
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
  recent?: PageLink[];
  /** Offered where their names match. */
  pages?: PageLink[];
  fieldClass: string;
  listClass: string;
  onLeave?(): void;
}

const ICON = "mt-0.5 size-4 shrink-0 text-muted";

/** Enter goes to the search page, unless a suggestion is highlighted. */
export function SearchCombobox({
  recent = [],
  pages = [],
  fieldClass,
  listClass,
  onLeave,
}: SearchComboboxProps) {
  const navigate = useNavigate();
  const [query, setQuery] = useState("");
  const options = useOptions(query, recent, pages);
  const { isOpen, highlightedIndex, openMenu, getInputProps, getMenuProps, getItemProps } = useCombobox({
    items: options,
    inputValue: query,
    // An option is a link to follow, and never becomes the field's value.
    selectedItem: null,
    stateReducer: (state, { type, changes }) =>
      type === useCombobox.stateChangeTypes.InputClick ? state : changes,
  });
  const isShown = isOpen && options.length > 0;

  return (
    <Form
      action="/search"
      className="relative text-left"
      onSubmit={(event) => {
        event.preventDefault();
        navigate(options[highlightedIndex]?.to ?? searchPath(query));
        onLeave?.();
      }}
    >
      <QueryField
        className={fieldClass}
        {...getInputProps({
          "aria-label": "Search the catalog",
          "aria-expanded": isShown,
          onChange: (event) => setQuery(event.currentTarget.value),
          onFocus: openMenu,
          onKeyDown({ key, nativeEvent }) {
            // Enter submits the form. While a Japanese word is being composed, the keys choose its spelling.
            if (key === "Enter" || nativeEvent.isComposing)
              Object.assign(nativeEvent, { preventDownshiftDefault: true });
            else if (key === "Escape") onLeave?.();
          },
        })}
      />
      <div
        {...getMenuProps({ "aria-label": "Suggestions", hidden: !isShown })}
        className={clsx("max-h-[min(32rem,65dvh)] overflow-y-auto p-1.5", listClass)}
      >
        {options.map((item, index) => (
          <div key={item.to}>
            {item.group !== options[index - 1]?.group && (
              <p aria-hidden className="px-2.5 pt-1.5 pb-1 font-semibold text-muted text-xs">
                {item.group}
              </p>
            )}
            <Link
              {...getItemProps({ item, index, tabIndex: -1, onClick: onLeave })}
              to={item.to}
              className="flex gap-2.5 rounded-md px-2.5 py-2 text-[13px] aria-selected:bg-accent-soft"
            >
              {item.icon}
              <span className="wrap-anywhere min-w-0 flex-1">{item.content}</span>
            </Link>
          </div>
        ))}
      </div>
    </Form>
  );
}

function useOptions(query: string, recent: PageLink[], pages: PageLink[]): Option[] {
  const typed = query.trim().toLowerCase();
  const answer = useLookUp<PresentedSearch>(
    typed && `/search${withParams("", { q: query, limit: SUGGESTIONS })}`,
  );
  const listed = (group: string, Icon: typeof Search, destinations: PageLink[]) =>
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
  if (answer === undefined) return goTo;

  const { results = [], answers = [], total = 0 } = answer ?? {};
  const terms = answers.flatMap((it) => ("id" in it ? { to: termPath(it.id), label: it.name } : []));
  const label = !answer
    ? "Suggestions could not be loaded. Open the search page"
    : total > 0
      ? `See ${total > 1 ? "all " : ""}${countOf(total, "result")}`
      : "No table matches. See what else to try";
  return [
    ...goTo,
    ...listed("Glossary", BookOpen, terms),
    ...results.map((hit) => ({
      group: "Best matches",
      to: hitPath(hit),
      icon: <KindIcon kind={hit.kind} className={ICON} />,
      content: <Suggestion hit={hit} />,
    })),
    ...listed("Search", Search, [{ to: searchPath(query), label }]),
  ];
}

function Suggestion({ hit }: { hit: PresentedHit }) {
  const { name, description, columns, others } = hit.why;
  const reasons = [description, columns[0]?.description ?? columns[0]?.path, others[0]?.value];
  const line = (name.marks.length === 0 && reasons.find((each) => each?.marks.length)) || description;
  return (
    <>
      <span className="flex flex-wrap items-center gap-x-2">
        <MarkedName hit={hit} />
        <TrustBadges asset={hit} />
        <AlertBadge alert={hit.alert} />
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

export function SearchBox() {
  return (
    <search className="w-full">
      <SearchCombobox
        fieldClass="h-13 rounded-xl border border-line-strong shadow-sm"
        listClass="absolute inset-x-0 top-full z-10 mt-2 rounded-xl border bg-surface shadow-lg"
      />
    </search>
  );
}
