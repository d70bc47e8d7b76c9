import type { SerializeFrom } from "@remix-run/node";
import { Link } from "@remix-run/react";
import type { ReactNode } from "react";
import { Button, ErrorLine, RowIcon } from "#app/ui/index.ts";
import { useApi } from "#app/use-api.ts";
import type { Owner } from "#catalog/model/asset.ts";
import type { EditableProfile } from "#catalog/stewardship";
import { FromTool } from "../declared/origin.tsx";
import { ListField } from "./list-field.tsx";

type OwnedAsset = Pick<
  SerializeFrom<EditableProfile>,
  "name" | "revision" | "canEdit" | "owners" | "ownersFrom" | "ownersIn" | "suggestedOwner"
>;

export const ownerPath = (name: string) => `/owners/${encodeURIComponent(name.toWellFormed())}`;

export function OwnerLink({ owner: { name, type, title } }: { owner: Owner }) {
  return (
    <Link
      to={ownerPath(name)}
      title={name}
      className="inline-flex min-w-0 items-center gap-1 hover:text-accent"
    >
      <RowIcon name={type === "team" ? "users" : "user"} className="size-3.5 text-muted" />
      <span className="wrap-anywhere">{title}</span>
    </Link>
  );
}

const HINTS = {
  edit: "Leave empty to use the source's or the dataset's",
  source: "Yours replace the source's",
  dataset: "Yours replace the dataset's",
};

/** `none` is shown while there are no owners. */
export function Owners({ asset, none }: { asset: OwnedAsset; none?: ReactNode }) {
  const { owners, ownersFrom } = asset;
  return (
    <ListField
      asset={asset}
      kind="owners"
      values={owners.map(({ name }) => name)}
      hint={ownersFrom && owners.length > 0 ? HINTS[ownersFrom] : undefined}
    >
      {owners.map((owner) => (
        <OwnerLink key={owner.name} owner={owner} />
      ))}
      {ownersFrom === "dataset" && <span className="text-muted text-xs">from the dataset</span>}
      <FromTool tool={asset.ownersIn} />
      {owners.length === 0 && none}
      <SuggestedOwner asset={asset} />
    </ListField>
  );
}

export function useAcceptOwners() {
  const { send, ...state } = useApi();
  function accept(assets: OwnedAsset[]) {
    const picks = assets.map(({ name, suggestedOwner }) => ({ name, owner: suggestedOwner?.name }));
    return send<{ accepted: string[] }>("POST", "/suggested-owners", { assets: picks });
  }
  return { ...state, accept };
}

function SuggestedOwner({ asset }: { asset: OwnedAsset }) {
  const { accept, busy, error } = useAcceptOwners();
  const suggested = asset.suggestedOwner;
  if (!suggested) return null;
  return (
    <>
      <p className="wrap-anywhere text-muted">
        Perhaps{" "}
        <Link to={ownerPath(suggested.name)} className="font-medium text-ink hover:text-accent">
          {suggested.title}
        </Link>
        , {suggested.type === "team" ? "which" : "who"} {suggested.reason}.
      </p>
      {asset.canEdit && (
        <Button
          small
          className="-my-1"
          disabled={busy}
          aria-label={`Accept ${suggested.title} as owner of ${asset.name}`}
          onClick={() => accept([asset])}
        >
          Accept
        </Button>
      )}
      <ErrorLine error={error} />
    </>
  );
}
