import { Archive, BadgeCheck, BadgeX } from "lucide-react";
import { useState } from "react";
import { Button } from "#app/ui/button.tsx";
import { ErrorLine } from "#app/ui/form.tsx";
import { useAssetPage } from "../asset/asset-data.ts";
import { useIsSteward } from "../shell/shell-data.ts";
import { DeprecationDialog } from "./deprecation.tsx";
import { useEdit } from "./use-edit.ts";

export function TrustActions() {
  const { asset } = useAssetPage();
  const { edit, busy, error } = useEdit(asset);
  const [isDeprecating, setDeprecating] = useState(false);
  const canCertify = useIsSteward() && (asset.certified || !asset.deprecation);
  if (!asset.canEdit) return null;
  return (
    <>
      <ErrorLine error={error} />
      {canCertify && (
        <Button variant="quiet" onClick={() => busy || edit({ certified: !asset.certified })}>
          {asset.certified ? <BadgeX aria-hidden /> : <BadgeCheck aria-hidden />}
          {asset.certified ? "Uncertify" : "Certify"}
        </Button>
      )}
      {!asset.deprecation && (
        <Button variant="quiet" onClick={() => setDeprecating(true)}>
          <Archive aria-hidden /> Deprecate
        </Button>
      )}
      {isDeprecating && <DeprecationDialog onClose={() => setDeprecating(false)} />}
    </>
  );
}
