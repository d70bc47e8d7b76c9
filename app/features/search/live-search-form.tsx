import { Form, useLocation, useNavigate, useSearchParams } from "@remix-run/react";
import { useEffect, useRef } from "react";
import { TYPING_PAUSE_MS } from "#app/use-api.ts";
import { QueryField } from "./query-field.tsx";
import { searchPath } from "./search-path.ts";

/** Keeps `q` in the URL as one types. Before JavaScript loads, Enter does the same. */
export function LiveSearchForm({ query }: { query: string }) {
  const [params] = useSearchParams();
  const navigate = useNavigate();
  const location = useLocation();
  const input = useRef<HTMLInputElement>(null);
  const timer = useRef<number>();
  const sent = useRef(new Set([query]));
  const sort = params.get("sort");

  // An answer to earlier typing must not undo the letters typed since. Any other change of query shows.
  useEffect(() => {
    if (!input.current) return;
    if (!sent.current.has(query)) input.current.value = query;
    if (input.current.value === query) sent.current.clear();
  }, [query]);
  useEffect(() => () => clearTimeout(timer.current), []);

  /** A search gets one entry in the history, however many pauses it was typed with. */
  function go(typed: string, state: { isDraft: boolean }) {
    clearTimeout(timer.current);
    const replace = typed === query || query === "" || location.state?.isDraft === true;
    navigate(searchPath(typed, params), { replace, state, preventScrollReset: true });
  }

  function searchSoon(typed: string) {
    clearTimeout(timer.current);
    timer.current = window.setTimeout(() => {
      if (typed !== query) sent.current.add(typed);
      go(typed, { isDraft: true });
    }, TYPING_PAUSE_MS);
  }

  return (
    <search>
      <Form
        onSubmit={(event) => {
          event.preventDefault();
          go(input.current?.value ?? "", { isDraft: false });
        }}
      >
        <QueryField
          ref={input}
          defaultValue={query}
          autoFocus={query === ""}
          onChange={(event) => searchSoon(event.target.value)}
          className="h-11 rounded-lg border border-line-strong"
        />
        {sort && <input type="hidden" name="sort" value={sort} />}
      </Form>
    </search>
  );
}
