/** Which comments are selected: some cards, or everything that matches the filter. */
import { allCards, isOpen } from "./cards.js";
import { byId, list } from "./server.js";

/** @typedef {{cards: HTMLElement[], all: boolean}} Choice */

const selectAll = /** @type {HTMLInputElement} */ (byId("select-all"));
let allMatching = false;

/** @param {HTMLElement} card */
export const checkboxOf = (card) => /** @type {HTMLInputElement} */ (card.querySelector(".pick input"));

/** @param {HTMLElement[]} cards */
export const idsOf = (cards) =>
  cards.map(({ dataset }) => dataset.members ?? dataset.copies ?? dataset.id).join(" ");

/** @returns {Choice} */
export const selection = () => ({
  cards: allCards().filter((card) => checkboxOf(card).checked),
  all: allMatching,
});

/**
 * A card of copies is sent as a group until the server has said which comments it stands for.
 * @param {HTMLElement[]} cards
 */
export function fieldsFor(cards) {
  const groups = cards.filter((card) => "group" in card.dataset && !card.dataset.copies);
  const others = cards.filter((card) => !groups.includes(card));
  return {
    ids: idsOf(others),
    groups: idsOf(groups),
    sizes: groups.map((card) => card.dataset.group).join(" "),
    texts: cards.map((card) => card.dataset.texts ?? card.dataset.text).join(" "),
  };
}

/** All that match, but for the comments that were decided on this page and so have no tick. */
export function fieldsForAll() {
  const cards = allCards();
  return {
    ...fieldsFor(cards.filter(isOpen)),
    all: "yes",
    unticked: idsOf(cards.filter((card) => !isOpen(card))),
  };
}

/** @param {boolean} selected */
export function selectListed(selected) {
  allMatching = false;
  for (const card of allCards()) checkboxOf(card).checked = selected && isOpen(card);
  show();
}

function show() {
  const { cards } = selection();
  const none = cards.length === 0;
  selectAll.checked = !none;
  selectAll.indeterminate = !none && cards.length < allCards().length;
  const all = allCards().every(isOpen) ? `All ${byId("count").textContent}` : "All the rest";
  byId("selected").textContent = allMatching ? all : `${cards.length} selected`;
  byId("selected").hidden = byId("bulk").hidden = none;
  byId("unselected").hidden = byId("browsing").hidden = !none;
  byId("select-matching").hidden = allMatching || (!list.after && !selectAll.indeterminate);

  const evidence = /** @type {HTMLFormElement} */ (byId("evidence"));
  const fields = fieldsFor(allMatching ? [] : cards);
  for (const name of /** @type {const} */ (["ids", "groups"])) evidence[name].value = fields[name];
}

selectAll.addEventListener("change", () => selectListed(selectAll.checked));

byId("select-matching").addEventListener("click", () => {
  selectListed(true);
  allMatching = true;
  show();
});

byId("cards").addEventListener("change", (event) => {
  if (event.target instanceof HTMLInputElement) allMatching = false;
  if (allMatching) for (const card of allCards()) checkboxOf(card).checked = isOpen(card);
  show();
});
