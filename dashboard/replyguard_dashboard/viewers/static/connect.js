// The token follows the # of a connect link, so only the browser can put it on the page and check it.

const connect = /** @type {HTMLElement} */ (document.getElementById("connect"));
const revoked = /** @type {HTMLElement} */ (document.getElementById("revoked"));
const field = /** @type {HTMLInputElement} */ (connect.querySelector("input"));

async function showLink() {
  const { hash } = location;
  const token = encodeURIComponent(new URLSearchParams(hash.slice(1)).get("token") ?? "");
  if (!token) return;
  const headers = { Authorization: `Bearer ${token}` };
  const answer = await fetch(connect.dataset.status ?? "", { headers }).catch(() => undefined);
  if (hash !== location.hash) return;
  field.value = `${field.defaultValue}#token=${token}`;
  connect.hidden = answer?.status === 401;
  revoked.hidden = !connect.hidden;
  document.getElementById("no-link")?.toggleAttribute("hidden", !connect.hidden);
}

showLink();
addEventListener("hashchange", showLink);
