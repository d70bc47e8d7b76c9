import { useState } from "react";
import { Button } from "#app/ui/button.tsx";
import { Labelled } from "#app/ui/form.tsx";
import { Modal } from "#app/ui/modal.tsx";
import { useApi } from "#app/use-api.ts";

export function RetireButton({ id, name }: { id: number; name: string }) {
  const [isOpen, setOpen] = useState(false);
  const { send, busy, error } = useApi();
  async function retire(form: FormData) {
    const answer = await send("POST", `/definitions/${id}/retirement`, { reason: form.get("reason") });
    if (answer.ok) setOpen(false);
  }
  return (
    <>
      <Button variant="danger" onClick={() => setOpen(true)}>
        Retire
      </Button>
      {isOpen && (
        <Modal
          danger
          title={`Stop loading ${name}?`}
          submit="Retire definition"
          busy={busy}
          error={error}
          onSubmit={retire}
          onCancel={() => setOpen(false)}
        >
          <p className="text-[13px] text-muted">
            The ingestion tool is told to stop. The destination is marked as deprecated and goes to a cleanup
            review. No table is dropped.
          </p>
          <Labelled label="Reason" note="Its readers see this">
            <textarea name="reason" required maxLength={2000} rows={2} className="field" />
          </Labelled>
        </Modal>
      )}
    </>
  );
}
