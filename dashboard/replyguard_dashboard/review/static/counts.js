/** The numbers on the tabs and above the list. */

/** @typedef {{count: string, tabs: Record<string, string>}} Counts */

/** @param {Counts} counts */
export function showCounts({ count, tabs }) {
  for (const label of document.querySelectorAll("#count")) label.textContent = count;
  for (const label of document.querySelectorAll("[data-count]"))
    label.textContent = tabs[label.getAttribute("data-count") ?? ""] ?? "";
}
