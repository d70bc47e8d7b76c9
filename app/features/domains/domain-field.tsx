import { useRef, useState } from "react";
import { flushSync } from "react-dom";
import { InlineForm } from "#app/ui/index.ts";
import { useLookUp } from "#app/use-api.ts";
import type { AssetProfile } from "#catalog/model/asset.ts";
import type { Domain } from "#catalog/model/domains.ts";
import { EditButton } from "../curation/edit-button.tsx";
import { type Editable, useEdit } from "../curation/use-edit.ts";
import { DomainLink } from "./domain-cards.tsx";

const ORIGINS = { edit: "", label: "by its label", pattern: "by its name" };

/** An asset's domain. Only a dataset's can be chosen. */
export function DomainField({ asset }: { asset: Editable & Pick<AssetProfile, "kind" | "domain"> }) {
  const { domain } = asset;
  const { edit, busy, error } = useEdit(asset);
  // The revision at which the editor was opened.
  const [seen, setSeen] = useState<number>();
  const choices = useLookUp<{ items: Domain[] }>(seen === undefined ? undefined : "/domains?limit=1000");
  const opener = useRef<HTMLButtonElement>(null);
  const label = `Choose a domain for ${asset.name}`;

  function close() {
    flushSync(() => setSeen(undefined));
    opener.current?.focus();
  }

  async function save(form: FormData) {
    if ((await edit({ domain: String(form.get("domain")) || null }, seen)).ok) close();
  }

  if (seen !== undefined) {
    const chosen = domain?.from === "edit" ? [domain] : [];
    const hint = choices?.items.length === 0 && "There is no domain yet. Stewards add them under Browse.";
    return (
      <InlineForm submit="Save" {...{ label, busy, error, hint }} onSubmit={save} onCancel={close}>
        {/* biome-ignore lint/a11y/noAutofocus: it has just been asked for */}
        <select autoFocus name="domain" aria-label="Domain" defaultValue={chosen[0]?.name} className="field">
          <option value="">As its label or name says</option>
          {(choices?.items ?? chosen).map(({ key, name }) => (
            <option key={key}>{name}</option>
          ))}
        </select>
      </InlineForm>
    );
  }
  const isDataset = asset.kind === "dataset";
  return (
    <div className="group/row flex min-h-6 items-center gap-2">
      {domain && <DomainLink domain={domain} />}
      {domain && isDataset && <span className="text-muted text-xs empty:hidden">{ORIGINS[domain.from]}</span>}
      {isDataset && asset.canEdit && (
        <EditButton ref={opener} label={label} worded={!domain} onClick={() => setSeen(asset.revision)} />
      )}
    </div>
  );
}
