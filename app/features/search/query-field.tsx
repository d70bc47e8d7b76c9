import clsx from "clsx";
import { Search } from "lucide-react";
import { type ComponentPropsWithoutRef, forwardRef } from "react";
import { LONGEST_QUERY } from "#catalog/model/search-syntax.ts";

export const QueryField = forwardRef<HTMLInputElement, ComponentPropsWithoutRef<"input">>(
  ({ className, ...props }, ref) => (
    <div className="relative">
      <Search
        aria-hidden
        className="pointer-events-none absolute top-1/2 left-4 size-4.5 -translate-y-1/2 text-muted"
      />
      <input
        ref={ref}
        type="text"
        name="q"
        aria-label="Search the catalog"
        placeholder="Find a table, or ask where data is"
        maxLength={LONGEST_QUERY}
        autoComplete="off"
        autoCapitalize="off"
        spellCheck={false}
        enterKeyHint="search"
        {...props}
        className={clsx("w-full bg-surface pr-4 pl-11 text-base text-ink", className)}
      />
    </div>
  ),
);
