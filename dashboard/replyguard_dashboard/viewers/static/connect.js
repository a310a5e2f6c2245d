// The token follows the # of a connect link, so only the browser can put it on the page.

const connect = /** @type {HTMLElement} */ (document.getElementById("connect"));
const field = /** @type {HTMLInputElement} */ (connect.querySelector("input"));

function showLink() {
  const token = new URLSearchParams(location.hash.slice(1)).get("token");
  if (!token) return;
  field.value = `${field.defaultValue}#token=${encodeURIComponent(token)}`;
  connect.hidden = false;
  document.getElementById("no-link")?.remove();
}

showLink();
addEventListener("hashchange", showLink);
