/** Aborts on Ctrl-C, on SIGTERM, and when the portal that started this process has gone. */
export function stopSignal(): AbortSignal {
  const controller = new AbortController();
  for (const event of ["SIGINT", "disconnect"]) process.once(event, () => controller.abort());
  // The signal may arrive twice: once from a service manager that signals every process, and once from the portal.
  process.on("SIGTERM", () => controller.abort());
  process.channel?.unref();
  return controller.signal;
}
