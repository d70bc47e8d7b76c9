import { Form, Link, useSubmit } from "@remix-run/react";
import { Columns3 } from "lucide-react";
import { assetPath } from "#app/paths.ts";
import { Banner } from "#app/ui/banner.tsx";
import { Button } from "#app/ui/button.tsx";
import { columnFinder } from "#catalog/model/column-names.ts";
import { useAssetPage } from "../asset/asset-data.ts";
import { useAddress } from "./use-address.ts";

const RESET = ["column", "of", "filter", "page", "edge"];

/** Chooses one of the asset's own columns. `none` is what the page is about while none is chosen. */
export function ColumnPicker({ columns, none }: { columns: string[]; none: string }) {
  const { params } = useAddress();
  const submit = useSubmit();
  const wanted = params.has("of") ? undefined : params.get("column");
  const chosen = (wanted && columnFinder(columns.map((path) => ({ path })))(wanted)[0]?.path) ?? "";
  if (columns.length === 0) return null;
  return (
    <Form
      preventScrollReset
      className="relative flex gap-2"
      onChange={(event) => submit(event.currentTarget, { preventScrollReset: true })}
    >
      {[...params]
        .filter(([name]) => !RESET.includes(name))
        .map(([name, value]) => (
          <input key={name} type="hidden" name={name} value={value} />
        ))}
      <Columns3 aria-hidden className="pointer-events-none absolute top-2.25 left-2.5 size-3.5 text-muted" />
      <select
        name="column"
        aria-label="Column"
        defaultValue={chosen}
        // The value is set by hand because the URL can change by other means, and remounting with a new key would lose
        // the focus.
        ref={(select) => {
          if (select && select !== document.activeElement) select.value = chosen;
        }}
        className="field w-52 truncate pl-7 text-[13px]"
      >
        <option value="">{none}</option>
        {columns.map((path) => (
          <option key={path}>{path}</option>
        ))}
      </select>
      <noscript>
        <Button type="submit">Show</Button>
      </noscript>
    </Form>
  );
}

/** For a link that names a column which the asset does not have. */
export function LostColumn({ path }: { path: string | undefined }) {
  const { name } = useAssetPage().asset;
  if (!path) return null;
  return (
    <Banner tone="warn" title={`There is no column named "${path}", so this is about the whole table`}>
      If it was dropped or renamed, the{" "}
      <Link to={assetPath(name, "history")} className="link">
        history
      </Link>{" "}
      says when.
    </Banner>
  );
}
