/** @import { Status } from "./types.js" */
import { api, explain } from "./api.js";
import { amount, byId, el, part } from "./dom.js";

const PAUSE_MILLIS = 50;
const RETRY_MILLIS = 2000;

/** @param {number} millis */
const sleep = (millis) => new Promise((resolve) => setTimeout(resolve, millis));

/**
 * Follows the server for ever, and shows its work and its error. A browser gives all tabs six connections to share, so
 * a tab that is hidden holds none, and catches up when it is shown.
 * @param {(status: Status) => void} changed
 */
export async function followStatus(changed) {
  let poll = new AbortController();
  document.addEventListener("visibilitychange", () => poll.abort());
  part("work-cancel").addEventListener("click", () => api.cancelJob().catch((error) => showBanner(explain(error))));
  for (let serial = -1; ; await sleep(PAUSE_MILLIS)) {
    poll = new AbortController();
    if (document.hidden && serial >= 0) {
      await new Promise((resolve) => poll.signal.addEventListener("abort", resolve));
      continue;
    }
    try {
      const status = await api.status(serial, poll.signal);
      serial = status.serial;
      showBanner(status.error && `${status.error}\nMeanwhile the page uses ${status.standIn ?? "what it had"}.`);
      showWork(status);
      changed(status);
    } catch (error) {
      if (poll.signal.aborted) continue;
      serial = -1;
      showBanner(explain(error));
      await sleep(RETRY_MILLIS);
    }
  }
}

/** Shows a few words for a moment. @param {string} message */
export function notify(message) {
  part("notice").replaceChildren(el("p", "", message));
}

/** @param {string | null} message */
function showBanner(message) {
  part("banner").hidden = !message;
  part("banner").textContent = message;
}

/** @param {Status} status */
function showWork({ work: { running, settled, job } }) {
  const bar = byId("work-bar", HTMLProgressElement);
  bar.hidden = !running && !job;
  part("work-cancel").hidden = !job;
  if (job?.total) {
    bar.value = job.done / job.total;
    part("work-text").textContent = `${job.entry}: ${amount(job.done)} of ${amount(job.total)}`;
  } else {
    bar.removeAttribute("value");
    part("work-text").textContent = running && settled ? `${running}, ${amount(settled)} done` : running;
  }
}
