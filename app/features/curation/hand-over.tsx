import { ArrowRightLeft } from "lucide-react";
import { useState } from "react";
import { Button, ErrorLine, Modal } from "#app/ui/index.ts";
import { useApi } from "#app/use-api.ts";
import type { Owner } from "#catalog/model/asset.ts";
import type { previewHandOver } from "#catalog/stewardship";
import { countOf, formatNumber } from "#catalog/util/format.ts";
import { ListInput, listIn } from "./list-input.tsx";
import { ownerPath } from "./owners.tsx";

type Preview = Awaited<ReturnType<typeof previewHandOver>>;

export function HandOver({ owner, onDone }: { owner: Owner; onDone(count: number): void }) {
  const { send, read, busy, error } = useApi();
  const [preview, setPreview] = useState<Preview>();
  const [previewError, setPreviewError] = useState<string>();
  const close = () => setPreview(undefined);
  const call = `${ownerPath(owner.name)}/hand-over`;

  async function showPreview() {
    const answer = await read<Preview>(call);
    if (answer.ok) setPreview(answer.body);
    setPreviewError(answer.ok ? undefined : answer.error);
  }

  async function handOver(form: FormData) {
    const to = listIn(form, "owners");
    const answer = await send<{ handedOver: number }>("POST", call, { to, expect: preview?.code });
    if (!answer.ok) return answer.status === 412 ? showPreview() : undefined;
    close();
    onDone(answer.body.handedOver);
  }

  return (
    <>
      <Button onClick={showPreview}>
        <ArrowRightLeft aria-hidden /> Hand over
      </Button>
      <ErrorLine error={previewError} />
      {preview && (
        <Modal
          title={`Hand over everything that ${owner.title} owns`}
          submit={busy ? "Handing over…" : "Hand over"}
          {...{ busy, error }}
          onSubmit={handOver}
          onCancel={close}
        >
          <div className="text-[13px]">
            <p>This changes the owners of {countOf(preview.total, "asset")}:</p>
            <ul className="wrap-anywhere mt-1 font-mono text-xs leading-5">
              {preview.names.map((name) => (
                <li key={name}>{name}</li>
              ))}
            </ul>
            {preview.total > preview.names.length && (
              <p>…and {formatNumber(preview.total - preview.names.length)} more.</p>
            )}
          </div>
          <p className="text-[13px] text-muted">
            Co-owners stay, and tables keep following their dataset. Each change shows in the asset's history,
            where it can be undone.
          </p>
          <ListInput kind="owners" label="New owners" initial={[]} />
        </Modal>
      )}
    </>
  );
}
