import { useSearchParams } from "@remix-run/react";
import { CircleCheck, PenOff } from "lucide-react";
import { useState } from "react";
import { withParams } from "#app/paths.ts";
import { Button, ButtonLink, Card, EmptyState } from "#app/ui/index.ts";
import { countOf } from "#catalog/util/format.ts";
import type { PendingAsset, previewWriteBack } from "#catalog/write-back";
import { AssetLink } from "../asset/asset-link.tsx";
import { BeforeAfter } from "../curation/before-after.tsx";

const readyIn = ({ changes }: PendingAsset) => changes.filter(({ held }) => !held).length;

interface Props extends Awaited<ReturnType<typeof previewWriteBack>> {
  isWriting: boolean;
  onWrite(chosen: PendingAsset[]): void;
}

export function PendingChanges({ sources, items, next, isWriting, onWrite }: Props) {
  const [params] = useSearchParams();
  const [leftOut, setLeftOut] = useState<number[]>([]);
  const chosen = items.filter((item) => readyIn(item) > 0 && !leftOut.includes(item.id));
  const count = chosen.reduce((sum, item) => sum + readyIn(item), 0);

  if (items.length === 0)
    return (
      <Card flush>
        {sources.length > 0 ? <UpToDate isLaterPage={params.has("cursor")} /> : <SwitchedOff />}
      </Card>
    );
  return (
    <Card
      flush
      title="Preview"
      description="A description that has changed in BigQuery since is left as it is."
      actions={
        <>
          {next && <ButtonLink to={withParams(params, { cursor: next })}>Next assets</ButtonLink>}
          <Button onClick={() => onWrite(chosen)} variant="primary" disabled={isWriting || count === 0}>
            {isWriting ? "Writing…" : `Write ${countOf(count, "description")}`}
          </Button>
        </>
      }
    >
      <ul className="divide-y">
        {items.map((item) => (
          <li key={item.id} className="flex gap-3 px-4 py-3">
            <input
              type="checkbox"
              aria-label={`Write to ${item.name}`}
              disabled={readyIn(item) === 0}
              checked={chosen.includes(item)}
              onChange={({ target }) =>
                setLeftOut(target.checked ? leftOut.filter((id) => id !== item.id) : [...leftOut, item.id])
              }
              className="mt-0.5 size-4 shrink-0"
            />
            <AssetChanges item={item} />
          </li>
        ))}
      </ul>
    </Card>
  );
}

function AssetChanges({ item }: { item: PendingAsset }) {
  return (
    <div className="min-w-0 flex-1 space-y-2">
      <AssetLink asset={item} />
      {item.kind === "family" && (
        <p className="wrap-anywhere text-muted text-xs">To its newest shard, {item.target}</p>
      )}
      {item.changes.map(({ column, before, after, held }) => (
        <div key={column ?? ""} className="grid gap-x-3 text-[13px] sm:grid-cols-[14rem_minmax(0,1fr)]">
          {column ? (
            <span className="wrap-anywhere font-mono">{column}</span>
          ) : (
            <span className="text-muted">{item.kind === "dataset" ? "The dataset" : "The table"}</span>
          )}
          <div>
            <BeforeAfter before={before} after={after} />
            {held && <p className="mt-0.5 text-warn text-xs">Will not be written. {held}</p>}
          </div>
        </div>
      ))}
    </div>
  );
}

function UpToDate({ isLaterPage }: { isLaterPage: boolean }) {
  return (
    <EmptyState
      icon={CircleCheck}
      title="Nothing to write"
      action={isLaterPage && <ButtonLink to="/write-back">Back to the first assets</ButtonLink>}
    >
      A description that is edited in Helios appears here until BigQuery has it too.
    </EmptyState>
  );
}

function SwitchedOff() {
  return (
    <EmptyState icon={PenOff} title="Write-back is off">
      Helios only reads the warehouse. An administrator can allow it to write descriptions by setting{" "}
      <code className="font-mono text-[13px]">writeBack: true</code> on a BigQuery source.
    </EmptyState>
  );
}
