import { SearchCombobox } from "./search-combobox.tsx";

/** The landing page's large box. */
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
