import { useHref } from "@remix-run/react";
import type { ComponentProps } from "react";

/** Posts straight to the server and reloads the page, which is needed when the signed-in person changes. */
export function ServerForm({ action, ...props }: ComponentProps<"form"> & { action: string }) {
  return <form {...props} method="post" action={useHref(action)} />;
}
