import { Form, useSearchParams, useSubmit } from "@remix-run/react";
import { ListFilter } from "lucide-react";
import { useEffect, useRef } from "react";

const STAY_IN_PLACE = { replace: true, preventScrollReset: true };

/** Keeps `filter` in the URL as one types. Before JavaScript loads, Enter does the same. */
export function FilterBox({ label }: { label: string }) {
  const [params] = useSearchParams();
  const submit = useSubmit();
  const input = useRef<HTMLInputElement>(null);
  const filter = params.get("filter") ?? "";
  const others = [...params].filter(([name]) => name !== "filter" && name !== "page");

  useEffect(() => {
    if (input.current && input.current !== document.activeElement) input.current.value = filter;
  }, [filter]);

  return (
    <Form
      {...STAY_IN_PLACE}
      onChange={(event) => submit(event.currentTarget, STAY_IN_PLACE)}
      className="relative"
    >
      {others.map(([name, value]) => (
        <input key={`${name}=${value}`} type="hidden" name={name} value={value} />
      ))}
      <ListFilter
        aria-hidden
        className="pointer-events-none absolute top-2.25 left-2.5 size-3.5 text-muted"
      />
      <input
        ref={input}
        type="search"
        name="filter"
        aria-label={label}
        placeholder={label}
        defaultValue={filter}
        maxLength={1024}
        autoComplete="off"
        className="field w-48 pl-8 text-[13px] sm:w-56"
      />
    </Form>
  );
}
