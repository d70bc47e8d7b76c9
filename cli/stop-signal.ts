/** Aborts on Ctrl-C, on SIGTERM, and when the portal that started this process has gone. */
export function stopSignal(): AbortSignal {
  const controller = new AbortController();
  for (const event of ["SIGINT", "SIGTERM", "disconnect"]) process.once(event, () => controller.abort());
  process.channel?.unref();
  return controller.signal;
}
