/** Aborts on Ctrl-C, on SIGTERM, and when the portal that started this process has gone. */
export function stopSignal(): AbortSignal {
  const controller = new AbortController();
  for (const event of ["SIGINT", "disconnect"]) process.once(event, () => controller.abort());
  // A crawl gets it twice where a service manager tells every process: from there, and from its portal.
  process.on("SIGTERM", () => controller.abort());
  process.channel?.unref();
  return controller.signal;
}
