import { type ReactNode, useCallback, useEffect, useRef, useState } from "react";
import { ConfirmContext } from "#app/use-api.ts";
import { Modal } from "./modal.tsx";

interface Question {
  text: string;
  resolve(isConfirmed: boolean): void;
}

/** Asks, for any form, before a name that fits no person or team is saved. */
export function ConfirmNames({ children }: { children: ReactNode }) {
  const [question, setQuestion] = useState<Question>();
  const ask = useCallback(
    (text: string) => new Promise<boolean>((resolve) => setQuestion({ text, resolve })),
    [],
  );
  const words = useRef<HTMLParagraphElement>(null);
  // Not the button, which a second Enter would press unread.
  useEffect(() => question && words.current?.focus(), [question]);
  const answer = (isConfirmed: boolean) => () => {
    setQuestion(undefined);
    question?.resolve(isConfirmed);
  };
  return (
    <ConfirmContext.Provider value={ask}>
      {children}
      {question && (
        <Modal
          title="Is that name right?"
          submit="Use it as typed"
          onSubmit={answer(true)}
          onCancel={answer(false)}
        >
          <p ref={words} tabIndex={-1} className="wrap-anywhere outline-none">
            {question.text}
          </p>
          <p className="text-[13px] text-muted">
            That is fine for a new team, or for someone who has not signed in yet. A misspelt name gives
            nobody any rights, and reaches nobody.
          </p>
        </Modal>
      )}
    </ConfirmContext.Provider>
  );
}
