/** The rankings each read all of a period's abuse, so the page does not wait for them. */

const place = /** @type {HTMLElement} */ (document.getElementById("rankings"));
const response = await fetch(place.dataset.url ?? "", { headers: { Accept: "application/json" } }).catch(() => null);

if (response?.ok) {
  // The server's own markup, in which it has escaped every name and title.
  place.replaceChildren(document.createRange().createContextualFragment((await response.json()).html));
} else {
  /** @type {Element} */ (place.querySelector("p")).textContent = "The rankings could not be loaded. Reload the page.";
}
