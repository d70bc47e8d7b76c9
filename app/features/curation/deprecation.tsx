import { Link } from "@remix-run/react";
import { useId, useState } from "react";
import { assetPath, withParams } from "#app/paths.ts";
import { Banner, Button, ButtonLink, ErrorLine, formatDay, Labelled, Modal, Time } from "#app/ui/index.ts";
import { changedFields, useLookUp } from "#app/use-api.ts";
import { labelOf } from "#catalog/model/asset.ts";
import { dayOf } from "#catalog/util/time.ts";
import { useAssetPage } from "../asset/asset-data.ts";
import { useEdit } from "./use-edit.ts";

export function DeprecationBanner() {
  const { asset } = useAssetPage();
  const { edit, busy, error } = useEdit(asset);
  const [isEditing, setEditing] = useState(false);
  const { deprecation, removalDate } = asset;
  if (!deprecation && !removalDate) return null;
  const { note, replacement } = deprecation ?? {};
  const date = removalDate ?? deprecation?.date;
  const isLabelled = deprecation?.from === "label" && !removalDate;
  const isInherited = deprecation?.from === "dataset";
  const { by, at } = asset.lastEdited.deprecation ?? {};
  const isPending = date && asset.status !== "missing";
  const when =
    isPending &&
    (date < dayOf(Date.now())
      ? ": it may be removed at any time"
      : `: it may be removed from ${formatDay(date)}`);

  return (
    <Banner
      tone="warn"
      title={`Deprecated${isInherited ? " with its dataset" : ""}${when || ""}`}
      action={
        isInherited ? (
          <ButtonLink small className="text-ink" to={assetPath(asset.datasetName)}>
            Open the dataset
          </ButtonLink>
        ) : (
          asset.canEdit &&
          !isLabelled && (
            <div className="flex gap-2 text-ink">
              <Button small onClick={() => setEditing(true)}>
                Change
              </Button>
              {removalDate ? (
                <ButtonLink small to={`${assetPath(asset.name, "cleanup")}#decision`}>
                  Stop the removal…
                </ButtonLink>
              ) : (
                <Button small disabled={busy} onClick={() => edit({ deprecation: null })}>
                  Lift deprecation
                </Button>
              )}
            </div>
          )
        )
      }
    >
      {replacement && (
        <p>
          Use{" "}
          <Link to={assetPath(replacement)} className="link font-mono text-[13px]">
            {replacement}
          </Link>{" "}
          instead.
        </p>
      )}
      {note && <p className="whitespace-pre-line">{note}</p>}
      {deprecation && !deprecation.from && (
        <p className="mt-1 text-muted text-xs">
          {by}, <Time at={at} />
        </p>
      )}
      <ErrorLine error={error} />
      {isEditing && <DeprecationDialog onClose={() => setEditing(false)} />}
    </Banner>
  );
}

export function DeprecationDialog({ onClose }: { onClose(): void }) {
  const { asset } = useAssetPage();
  const { edit, busy, error } = useEdit(asset);
  const { removalDate } = asset;
  const own = asset.deprecation?.from ? null : asset.deprecation;
  const [opened] = useState({
    note: own?.note ?? "",
    replacement: own?.replacement ?? "",
    date: removalDate ?? own?.date ?? null,
  });
  const [replacement, setReplacement] = useState(opened.replacement);
  const found = useLookUp<{ results: { name: string }[] }>(
    replacement && `/search${withParams("", { limit: 8, q: `${replacement} -is:deprecated` })}`,
  );
  const listId = useId();

  async function save(form: FormData) {
    const typed = { note: String(form.get("note")), replacement, date: String(form.get("date")) || null };
    if ((await edit({ deprecation: changedFields(opened, typed) })).ok) onClose();
  }

  return (
    <Modal
      title={`Deprecate ${labelOf(asset)}`}
      submit={own ? "Save" : "Deprecate"}
      {...{ busy, error }}
      onSubmit={save}
      onCancel={onClose}
    >
      <p className="text-[13px] text-muted">
        {asset.kind === "dataset" && "All that it holds is deprecated with it. "}
        Its owners, followers and recent readers are told now, and reminded before the date.{" "}
        {removalDate ? "Its removal goes on, and a later date postpones it." : "Nothing is deleted."}
      </p>
      <Labelled label="Why">
        <textarea name="note" rows={3} maxLength={2000} defaultValue={opened.note} className="field" />
      </Labelled>
      <Labelled label="Use instead" note="Optional">
        <input
          value={replacement}
          list={listId}
          autoComplete="off"
          placeholder="A table's name"
          onChange={(event) => setReplacement(event.target.value)}
          className="field font-mono text-[13px]"
        />
      </Labelled>
      <datalist id={listId}>
        {found?.results.map(({ name }) => name !== asset.name && <option key={name} value={name} />)}
      </datalist>
      <Labelled label="May be removed from" note={removalDate ? undefined : "Optional"}>
        <input
          name="date"
          type="date"
          required={removalDate !== null}
          min={removalDate ?? undefined}
          defaultValue={opened.date ?? ""}
          className="field w-fit"
        />
      </Labelled>
    </Modal>
  );
}
