import type { SerializeFrom } from "@remix-run/node";
import { useNavigate } from "@remix-run/react";
import { ListChecks, Pencil, Search, Sparkles } from "lucide-react";
import { useState } from "react";
import { withParams } from "#app/paths.ts";
import { Button, ButtonLink, Modal, PageHeader } from "#app/ui/index.ts";
import { apiPath, useApi } from "#app/use-api.ts";
import type { readDomain } from "#catalog/inventory";
import { withFilter } from "#catalog/model/search-syntax.ts";
import { OwnerLink } from "../curation/owners.tsx";
import { searchPath } from "../search/search-path.ts";
import { DomainForm } from "./domain-form.tsx";

type Props = { domain: SerializeFrom<ReturnType<typeof readDomain>> };

export function DomainHeader({ domain }: Props) {
  const [open, setOpen] = useState<"edit" | "remove">();
  const close = () => setOpen(undefined);
  const only = withParams("", { domain: domain.key });
  return (
    <div className="space-y-2">
      <PageHeader
        parent={{ to: "/domains", label: "Domains" }}
        title={domain.name}
        description={domain.description}
        actions={
          <>
            <ButtonLink to={searchPath(withFilter("", "domain", domain.key))}>
              <Search aria-hidden /> Search
            </ButtonLink>
            <ButtonLink to={`/stewardship${only}`}>
              <ListChecks aria-hidden /> Coverage
            </ButtonLink>
            <ButtonLink to={`/cleanup${only}#queue`}>
              <Sparkles aria-hidden /> Cleanup
            </ButtonLink>
            {domain.canEdit && (
              <Button onClick={() => setOpen("edit")}>
                <Pencil aria-hidden /> Edit
              </Button>
            )}
            {domain.canRemove && (
              <Button variant="quiet" onClick={() => setOpen("remove")}>
                Remove
              </Button>
            )}
          </>
        }
      />
      <p className="flex flex-wrap items-center gap-x-2 text-[13px]">
        <span className="text-muted">{domain.owner ? "Owner" : "No owner yet."}</span>
        {domain.owner && <OwnerLink owner={domain.owner} />}
        {domain.definedIn === "configuration" && (
          <span className="ml-2 text-muted">Defined in the configuration file</span>
        )}
      </p>
      {open === "edit" && <DomainForm draft={domain} onClose={close} />}
      {open === "remove" && <Removal domain={domain} onClose={close} />}
    </div>
  );
}

function Removal({ domain, onClose }: Props & { onClose(): void }) {
  const { send, busy, error } = useApi();
  const navigate = useNavigate();
  async function remove() {
    if ((await send("DELETE", apiPath`/domains/${domain.key}`)).ok) navigate("/domains");
  }
  return (
    <Modal
      danger
      title={`Remove ${domain.name}?`}
      submit="Remove"
      {...{ busy, error }}
      onSubmit={remove}
      onCancel={onClose}
    >
      <p>Its description, owner and patterns are lost. Its datasets leave it, unless their label names it.</p>
    </Modal>
  );
}
