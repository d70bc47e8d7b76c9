import { ArrowRightLeft } from "lucide-react";
import { useState } from "react";
import { Button } from "#app/ui/button.tsx";
import { Modal } from "#app/ui/modal.tsx";
import { useApi } from "#app/use-api.ts";
import type { Owner } from "#catalog/model/asset.ts";
import { ListInput, listIn } from "./list-input.tsx";
import { ownerPath } from "./owners.tsx";

export function HandOver({ owner, onDone }: { owner: Owner; onDone(count: number): void }) {
  const { send, busy, error } = useApi();
  const [isOpen, setOpen] = useState(false);
  const close = () => setOpen(false);

  async function handOver(form: FormData) {
    const to = listIn(form, "owners");
    const answer = await send<{ handedOver: number }>("POST", `${ownerPath(owner.name)}/hand-over`, { to });
    if (!answer.ok) return;
    close();
    onDone(answer.body.handedOver);
  }

  return (
    <>
      <Button onClick={() => setOpen(true)}>
        <ArrowRightLeft aria-hidden /> Hand over
      </Button>
      {isOpen && (
        <Modal
          title={`Hand over everything that ${owner.title} owns`}
          submit={busy ? "Handing over…" : "Hand over"}
          {...{ busy, error }}
          onSubmit={handOver}
          onCancel={close}
        >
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
