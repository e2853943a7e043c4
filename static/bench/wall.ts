// Times the wall's frames in Chromium while it is scrolled through a simulated class.
// Usage, in static/: node --import tsx bench/wall.ts [STUDENTS] [SECONDS]
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { identify, launchChromium } from "../browser/classroom.ts";
import { binary, HOST } from "../browser/server.ts";

const [students = "1000", seconds = "20"] = process.argv.slice(2);
const TARGET_MS = 33;
/** Brisk scrolling with a wheel: some two screens a second. */
const PIXELS_PER_SECOND = 1200;
/** How much longer the class lasts than the scrolling, for signing in and loading. */
const LEAD_SECONDS = 20;

/** Runs in the page. Scrolls down and up, and returns the times between frames. */
const scroll = `new Promise((resolve) => {
  const box = document.getElementById("wall-scroll");
  const gaps = [];
  let [start, last, furthest] = [0, 0, 0];
  requestAnimationFrame(function frame(now) {
    if (start) gaps.push(now - last);
    start ||= now;
    last = now;
    const room = box.scrollHeight - box.clientHeight;
    const travelled = (((now - start) / 1000) * ${PIXELS_PER_SECOND}) % (2 * room);
    box.scrollTop = room - Math.abs(room - travelled);
    furthest = Math.max(furthest, box.scrollTop);
    if (now - start < ${Number(seconds) * 1000}) requestAnimationFrame(frame);
    else resolve({ gaps, furthest });
  });
})`;

const browser = await launchChromium({ whole: true });
const page = await browser.newPage({ viewport: { width: 1366, height: 768 } });
const flags = ["--students", students, "--seconds", String(Number(seconds) + LEAD_SECONDS)];
const bench = spawn(binary, ["bench", "class", ...flags], { stdio: ["ignore", "pipe", "inherit"] });
const ended = once(bench, "close");
try {
  const lines = createInterface({ input: bench.stdout }).on("line", console.log);
  const [line] = await Promise.race([once(lines, "line"), ended]);
  const [, address, name, password] =
    /open (\S+) as (\S+) with the password (\S+)/.exec(line) ?? [];
  if (!address) throw new Error("The simulated class did not start.");
  const began = Date.now();
  await page.goto(address.replace("127.0.0.1", HOST));
  await identify(page, name, "Sign in", password);
  await page.waitForSelector(`.tile[aria-setsize="${students}"]`);

  const { gaps, furthest } = await page.evaluate<{ gaps: number[]; furthest: number }>(scroll);
  if (!furthest) throw new Error("The wall did not scroll: ask for more students.");
  if (Date.now() - began > (Number(seconds) + LEAD_SECONDS) * 1000) {
    throw new Error("The typing ended before the scrolling did: the machine is too busy.");
  }
  await browser.close();
  const [status] = await ended;
  gaps.sort((a, b) => a - b);
  const percentile = (p: number) => gaps[Math.floor((gaps.length * p) / 100)];
  const shown = [50, 95, 99].map((p) => `p${p} ${percentile(p).toFixed(1)} ms`).join(", ");
  console.log(`Scrolling the wall of ${students}: ${gaps.length} frames, ${shown}`);
  process.exitCode = status !== 0 || percentile(95) >= TARGET_MS ? 1 : 0;
} finally {
  bench.kill("SIGINT");
  await Promise.all([browser.close(), ended]);
}
