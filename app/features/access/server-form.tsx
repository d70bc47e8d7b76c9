import { useHref } from "@remix-run/react";
import type { ComponentProps } from "react";

/** Posts to the server itself and loads the page afresh, as a change of who is looking needs. */
export function ServerForm({ action, ...props }: ComponentProps<"form"> & { action: string }) {
  return <form {...props} method="post" action={useHref(action)} />;
}
