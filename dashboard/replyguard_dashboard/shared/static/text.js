/** How times and blurred words are shown, on a new page and in parts loaded later. */

const relative = new Intl.RelativeTimeFormat("en", { numeric: "auto" });
const dated = new Intl.DateTimeFormat(undefined, { dateStyle: "medium" });
const exact = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "long" });

/** @param {Date} moment */
function describe(moment) {
  const minutes = Math.round((moment.getTime() - Date.now()) / 60_000);
  const hours = Math.round(minutes / 60);
  if (minutes === 0) return moment.getTime() > Date.now() ? "in a moment" : "just now";
  if (Math.abs(minutes) < 60) return relative.format(minutes, "minute");
  if (Math.abs(hours) < 48) return relative.format(hours, "hour");
  return Math.abs(hours) < 7 * 24 ? relative.format(Math.round(hours / 24), "day") : dated.format(moment);
}

/** @param {ParentNode} root */
export function localizeTimes(root) {
  for (const element of root.querySelectorAll("time")) {
    const moment = new Date(element.dateTime);
    element.title = exact.format(moment);
    element.textContent = describe(moment);
  }
}

/**
 * @param {Element} wrapper
 * @param {boolean} shown
 */
export function showWords(wrapper, shown) {
  wrapper.classList.toggle("blurred", !shown);
  wrapper.querySelector(".words")?.setAttribute("aria-hidden", String(!shown));
  wrapper.querySelector("[data-reveal]")?.toggleAttribute("hidden", shown);
}
