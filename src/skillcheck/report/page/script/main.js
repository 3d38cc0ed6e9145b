// Moving about. Each action writes the address, and `draw` then shows what the address says.

const chosenNode = ({ claim, block }) => claim?.mark.pieces[0] ?? block?.node;
const filtersOf = ({ hidden, rule, query }) => JSON.stringify([hidden, rule, query]);

function draw() {
  const before = { ...view };
  Object.assign(view, readAddress());
  view.file ??= listedFiles()[0] ?? files[0];
  if (view.file !== before.file || filtersOf(view) !== filtersOf(before)) {
    drawFilters();
    drawFiles();
    if (view.file) drawDocument(view.file);
  }
  if (view.file !== before.file) byId("documents").scrollTop = 0;
  for (const claim of [before.claim, view.claim]) if (claim) drawMark(claim.mark);
  before.block?.node.classList.remove("chosen");
  view.block?.node.classList.add("chosen");
  drawPanel();
}

// A narrow screen has room for one pane.
function showPane(pane) {
  document.body.dataset.pane = pane;
  for (const tab of byId("panes").children) tab.ariaPressed = tab.value === pane;
}

// The focus goes to the evidence, so that it is read next.
function arrive() {
  const wasStepping = [byId("previous"), byId("next")].includes(document.activeElement);
  draw();
  if (!location.hash) return showPane(files.length > 1 ? "files" : "document");
  showPane("document");
  byId("files").querySelector("[aria-current]")?.scrollIntoView({ block: "nearest" });
  const node = chosenNode(view);
  node?.scrollIntoView({ block: "nearest", inline: "nearest" });
  // Someone who steps with the buttons wants to press them again.
  const target = node ? byId("detail") : view.file?.article.querySelector("h2");
  if (!wasStepping) target?.focus({ preventScroll: true });
}

function go(changes) {
  const address = addressOf(changes);
  if (address !== location.hash) history.pushState(null, "", address);
  arrive();
}

// A filter changes the present entry of the history, or each typed letter would make one.
function applyFilters() {
  const before = { ...view };
  Object.assign(view, readFilters());
  const listed = listedFiles();
  const file = listed.includes(view.file) ? view.file : (listed[0] ?? view.file);
  const address = addressOf(view.claim && matches(view.claim) ? {} : toFile(file));
  Object.assign(view, before);
  history.replaceState(null, "", address);
  draw();
  if (view.query !== before.query) showPane("files");
}

function close() {
  const node = view.block?.node.querySelector(".answer") ?? chosenNode(view);
  if (!node) return showPane("document");
  go(toFile(view.file));
  node.focus({ preventScroll: true });
}

function stepClaim(direction, outcomes = OUTCOMES) {
  const stops = claims.filter((claim) => outcomes.includes(claim.outcome) && matches(claim));
  if (direction < 0) stops.reverse();
  const isAhead = (stop) => {
    if (view.claim) return direction * (stop.index - view.claim.index) > 0;
    const lines = view.block ? stop.line - view.block.line : 0;
    return direction * (stop.file.index - view.file.index || lines) >= 0;
  };
  if (stops.length) go(toClaim(stops.find(isAhead) ?? stops[0]));
}

function stepFile(direction) {
  const listed = listedFiles();
  if (listed.length) go(toFile(listed.at((listed.indexOf(view.file) + direction) % listed.length)));
}

function activate(event) {
  const piece = event.target.closest(".mark[data-claims]");
  if (!piece) return;
  event.preventDefault();
  go(toClaim(worstFirst(view.file.marks.get(piece.dataset.claims).claims)[0] ?? view.claim));
}

function startSearch(event) {
  event.preventDefault();
  byId("search").focus();
  byId("search").select();
}

async function copyLink() {
  await navigator.clipboard.writeText(new URL(addressOf({ hidden: [], rule: "", query: "" }), location));
  byId("copy").textContent = "Copied";
}

const KEYS = new Map([
  ["j", () => stepClaim(1)],
  ["k", () => stepClaim(-1)],
  ["f", () => stepClaim(1, ["refuted", "finding"])],
  ["F", () => stepClaim(-1, ["refuted", "finding"])],
  ["u", () => stepClaim(1, ["unaccounted"])],
  ["U", () => stepClaim(-1, ["unaccounted"])],
  ["]", () => stepFile(1)],
  ["[", () => stepFile(-1)],
  ["/", startSearch],
  ["Escape", close],
  ["Enter", activate],
  [" ", activate],
]);

function pressKey(event) {
  const isShortcut = event.metaKey || event.ctrlKey !== event.altKey; // both make AltGr
  if (event.target === byId("search")) {
    if (event.key === "Enter") byId("files").querySelector(".hits a")?.click();
  } else if (!isShortcut && event.target !== byId("rule")) {
    KEYS.get(event.key)?.(event);
  }
}

function listen() {
  for (const id of ["filters", "search"]) byId(id).addEventListener("input", applyFilters);
  byId("panes").addEventListener("click", ({ target }) => target.value && showPane(target.value));
  byId("documents").addEventListener("click", activate);
  byId("previous").addEventListener("click", () => stepClaim(-1));
  byId("next").addEventListener("click", () => stepClaim(1));
  byId("close").addEventListener("click", close);
  byId("copy").addEventListener("click", copyLink);
  addEventListener("keydown", pressKey);
  addEventListener("popstate", arrive);
}

files.forEach(prepareDocument);
byId("notes").append(...list("Notes", notes));
document.body.classList.add("ready");
history.scrollRestoration = "manual";
drawHeadline();
listen();
arrive();
