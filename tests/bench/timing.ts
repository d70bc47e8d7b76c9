export async function medianMs(runs, work, { clock = () => performance.now(), before = () => {} } = {}) {
  const times = [];
  for (let run = 0; run < runs; run++) {
    await before();
    const start = clock();
    await work();
    times.push(clock() - start);
  }
  return Number(times.sort((a, b) => a - b)[Math.floor(runs / 2)].toFixed(1));
}
