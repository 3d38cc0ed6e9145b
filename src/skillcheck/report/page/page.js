// Text from the repository enters the page only as text nodes, through `element`.

const VERDICTS = ["refuted", "unknown", "verified"];
const WORDS = { refuted: "false", unknown: "unknown", verified: "verified" };
const LISTED = 30;

const byId = (id) => document.getElementById(id);
const { files, excerpts, notes } = JSON.parse(byId("data").textContent);
const claims = files.flatMap((file) => file.claims);
const boxes = [...byId("filters").querySelectorAll("input")];
const state = { file: null, claim: null };

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children.filter(Boolean));
  return made;
}

const number = (count) => count.toLocaleString("en");
const plural = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
const sum = (key) => files.reduce((total, file) => total + file[key], 0);
const countOf = (some, verdict) => some.filter((c) => c.isClaim && c.verdict === verdict).length;
const gravity = (claim) => VERDICTS.indexOf(claim.verdict);
const hasRule = (claim) => ["", claim.rule].includes(byId("rule").value);
const matches = (claim) => hasRule(claim) && boxes[gravity(claim)].checked;
const worstFirst = (some) => some.filter(matches).sort((a, b) => gravity(a) - gravity(b));
const label = (text) => element("h2", "label", text);

// A mark is the text of one or more claims. Markup may cut it into several pieces.
function readMarks(file) {
  const marks = new Map();
  for (const piece of file.article.querySelectorAll("[data-claims]")) {
    const key = piece.dataset.claims;
    if (!marks.has(key)) {
      marks.set(key, { pieces: [], claims: key.split(" ").map((index) => file.claims[index]) });
    }
    marks.get(key).pieces.push(piece);
  }
  for (const mark of marks.values()) for (const claim of mark.claims) claim.mark = mark;
  return marks;
}

// The overview

function drawHeadline() {
  const total = claims.filter((claim) => claim.isClaim).length;
  const refuted = countOf(claims, "refuted");
  const verified = claims.filter((claim) => claim.verdict === "verified");
  const names = verified.filter((claim) => claim.depth === "name").length;
  const among = `${plural(total, "claim")} in ${plural(files.length, "file")}`;
  byId("headline").textContent = refuted
    ? `${number(refuted)} of ${among} ${refuted === 1 ? "is" : "are"} false`
    : `${among}${total ? ", none of them proved false" : ""}`;
  const sentences = [
    names && `Of the ${number(verified.length)} verified, ${number(names)} only ` +
      `${names === 1 ? "shows" : "show"} that a name exists.`,
    sum("unchecked") && `Unchecked prose: ${number(sum("unchecked"))} of ` +
      `${plural(sum("passages"), "passage")}.`,
  ];
  byId("coverage").textContent = sentences.filter(Boolean).join(" ");
}

function drawRow(file) {
  const shown = file.claims.filter(matches);
  const bar = element("span", "bar");
  const counts = element("span", "counts");
  for (const verdict of VERDICTS) {
    const count = countOf(shown, verdict);
    if (!count) continue;
    bar.appendChild(element("span", verdict)).style.flexGrow = count;
    counts.append(element("span", verdict, `${number(count)} ${WORDS[verdict]}`), " ");
  }
  const others = shown.filter((claim) => !claim.isClaim).length;
  if (others) counts.append(element("span", "refuted", plural(others, "other finding")));
  const cut = file.path.lastIndexOf("/") + 1;
  const path = element(
    "span", "path", element("span", "quiet", file.path.slice(0, cut)),
    element("b", "", file.path.slice(cut)),
  );
  file.link.replaceChildren(path, bar, shown.length ? counts : element("span", "counts", "no claims"));
  file.link.parentNode.hidden = !shown.length && !claims.every(matches);
}

function drawMark(mark) {
  const [worst] = worstFirst(mark.claims);
  const [first] = mark.pieces;
  for (const piece of mark.pieces) {
    piece.className = worst ? `mark ${worst.verdict}` : "";
    piece.classList.toggle("chosen", mark === state.claim?.mark);
  }
  if (worst) {
    mark.pieces.at(-1).classList.add("signed");
    Object.assign(first, { tabIndex: 0, role: "button" });
    first.ariaLabel = `${worst.subject}: ${WORDS[worst.verdict]}`;
  } else {
    for (const name of ["tabindex", "role", "aria-label"]) first.removeAttribute(name);
  }
}

function applyFilters() {
  const ofRule = claims.filter(hasRule);
  for (const box of boxes) box.parentNode.lastChild.value = number(countOf(ofRule, box.value));
  files.forEach(drawRow);
  const listed = listedFiles();
  byId("no-files").hidden = listed.length > 0 || !files.length;
  const kept = state.claim && matches(state.claim) ? state.claim : null;
  show(listed.includes(state.file) ? state.file : (listed[0] ?? state.file ?? files[0]), kept);
  state.file?.marks.forEach(drawMark);
}

const listedFiles = () => files.filter((file) => !file.link.parentNode.hidden);

// The panel

function drawExcerpt({ first, lines }, line) {
  const indents = lines.filter((text) => text.trim()).map((text) => text.search(/\S/));
  const indent = Math.min(...indents, 200);
  const rows = lines.map((text, index) => {
    const row = element("span", first + index === line ? "cited" : "", text.slice(indent) || " ");
    row.dataset.number = first + index;
    return row;
  });
  return Object.assign(element("pre", "excerpt", element("code", "", ...rows)), { tabIndex: 0 });
}

function drawEvidence(step) {
  const excerpt = Object.hasOwn(excerpts, step.place) && excerpts[step.place];
  const commit = step.commit && element("code", "commit", `commit ${step.commit}`);
  return element(
    "li", "", element("p", "", step.note, " ", commit),
    step.place && element("p", "place", step.place), excerpt && drawExcerpt(excerpt, step.line),
  );
}

function drawFix({ before, after, safe }) {
  const how = safe
    ? ["History proves it: ", element("code", "", "skillcheck verify --fix")]
    : ["A guess: ", element("code", "", "skillcheck verify --fix --unsafe-fixes")];
  return [
    label("Fix"),
    element("pre", "fix", element("del", "", before), element("ins", "", after)),
    element("p", "quiet", ...how),
  ];
}

function meaning(claim) {
  if (claim.verdict === "unknown") return `No proof either way: ${claim.reason}.`;
  if (claim.verdict === "refuted") return claim.reason;
  return claim.depth === "name"
    ? "This name exists. That does not prove what the text says about it."
    : "This statement was checked against the code.";
}

function drawClaim(claim) {
  const facts = [claim.severity, claim.rule, `line ${claim.line}`].filter(Boolean).join(" · ");
  const badge = element("b", `badge ${claim.verdict}`, claim.isClaim ? WORDS[claim.verdict] : "finding");
  const proof = [label("Evidence"), element("ul", "evidence", ...claim.evidence.map(drawEvidence))];
  return element(
    "section", "claim",
    element("p", "facts", badge, element("span", "quiet", facts)),
    element("h2", "subject", claim.subject),
    element("p", "", meaning(claim)),
    ...(claim.fix ? drawFix(claim.fix) : []),
    ...(claim.evidence.length ? proof : []),
  );
}

function list(title, items) {
  if (!items.length) return [];
  const rest = items.length > LISTED && element("li", "quiet", `and ${items.length - LISTED} more`);
  const shown = items.slice(0, LISTED).map((item) => element("li", "", ...item));
  return [label(title), element("ul", "listing", ...shown, rest)];
}

function drawWorst(file) {
  const line = (item) => element("span", "quiet", `line ${item.line} `);
  const refuted = file.claims.filter((claim) => claim.verdict === "refuted" && matches(claim));
  const links = refuted.map((claim) => {
    const link = element("a", "", line(claim), element("code", "", claim.subject));
    return [Object.assign(link, { href: `#claim-${claim.index}` })];
  });
  const reread = file.reread.map((passage) => [line(passage), passage.reason]);
  byId("worst").replaceChildren(...list("False in this file", links), ...list("To reread", reread));
}

function drawPanel() {
  const { file, claim } = state;
  const stops = allStops();
  const others = claim ? worstFirst(claim.mark.claims).filter((other) => other !== claim) : [];
  byId("detail").replaceChildren(...(claim ? [claim, ...others].map(drawClaim) : []));
  byId("position").textContent = claim
    ? `${number(stops.findIndex((stop) => stop.mark === claim.mark) + 1)} of ${number(stops.length)}`
    : "";
  byId("previous").disabled = byId("next").disabled = !stops.length;
  byId("guide").hidden = Boolean(claim);
  byId("close").hidden = !claim;
  byId("panel").classList.toggle("open", Boolean(claim));
  byId("panel").scrollTop = 0;
  if (file) drawWorst(file);
}

// Moving about

// One stop for each mark: its worst claim among those that match the filters.
const allStops = () => claims.filter((claim) => worstFirst(claim.mark.claims)[0] === claim);

function show(file, claim = null) {
  const before = { ...state };
  Object.assign(state, { file, claim });
  if (file !== before.file && file) {
    for (const other of files) {
      other.article.hidden = other !== file;
      other.link.ariaCurrent = other === file ? "page" : null;
    }
    file.marks.forEach(drawMark);
    byId("documents").scrollTop = 0;
  }
  for (const changed of [before.claim, claim]) if (changed) drawMark(changed.mark);
  drawPanel();
}

function choose(claim) {
  show(claim.file, claim);
  history.replaceState(null, "", `#claim-${claim.index}`);
  const [piece] = claim.mark.pieces;
  claim.file.link.scrollIntoView({ block: "nearest" });
  piece.scrollIntoView({ block: "nearest", inline: "nearest" });
  // Someone who steps with the buttons wants to press them again.
  if (!byId("steps").contains(document.activeElement)) piece.focus({ preventScroll: true });
}

function open(file) {
  show(file);
  history.replaceState(null, "", `#file-${file.index}`);
  file.link.scrollIntoView({ block: "nearest" });
  file.article.querySelector("h2").focus();
}

function close() {
  const piece = state.claim?.mark.pieces[0];
  if (!piece) return;
  show(state.file);
  history.replaceState(null, "", `#file-${state.file.index}`);
  piece.focus({ preventScroll: true });
}

function stepClaim(direction, isWanted = () => true) {
  const stops = allStops().filter(isWanted);
  if (direction < 0) stops.reverse();
  const isAhead = state.claim
    ? (stop) => stop.mark !== state.claim.mark && direction * (stop.index - state.claim.index) > 0
    : (stop) => direction * (stop.file.index - state.file.index) >= 0;
  if (stops.length) choose(stops.find(isAhead) ?? stops[0]);
}

function stepFile(direction) {
  const listed = listedFiles();
  if (listed.length) open(listed.at((listed.indexOf(state.file) + direction) % listed.length));
}

function follow(hash) {
  const [kind, index] = hash.slice(1).split("-");
  if (kind === "claim" && claims[Number(index)]) choose(claims[Number(index)]);
  if (kind === "file" && files[Number(index)]) open(files[Number(index)]);
}

function activate(event) {
  const piece = event.target.closest(".mark[data-claims]");
  if (!piece) return;
  event.preventDefault();
  choose(worstFirst(state.file.marks.get(piece.dataset.claims).claims)[0]);
}

const KEYS = new Map([
  ["j", () => stepClaim(1)],
  ["k", () => stepClaim(-1)],
  ["f", () => stepClaim(1, (claim) => claim.verdict === "refuted")],
  ["]", () => stepFile(1)],
  ["[", () => stepFile(-1)],
  ["Escape", close],
  ["Enter", activate],
  [" ", activate],
]);

function listen() {
  byId("filters").addEventListener("change", applyFilters);
  byId("documents").addEventListener("click", activate);
  byId("previous").addEventListener("click", () => stepClaim(-1));
  byId("next").addEventListener("click", () => stepClaim(1));
  byId("close").addEventListener("click", close);
  addEventListener("hashchange", () => follow(location.hash));
  addEventListener("click", (event) => {
    // A link to where the page is already causes no "hashchange".
    if (event.target.closest("a")?.hash === location.hash) follow(location.hash);
  });
  addEventListener("keydown", (event) => {
    const isShortcut = event.metaKey || event.ctrlKey !== event.altKey; // both make AltGr
    if (!isShortcut && event.target !== byId("rule")) KEYS.get(event.key)?.(event);
  });
}

function start() {
  document.querySelectorAll("article").forEach((article, index) => {
    const file = Object.assign(files[index], { index, article, link: element("a") });
    file.link.href = `#file-${index}`;
    file.marks = readMarks(file);
    for (const claim of file.claims) claim.file = file;
    byId("files").append(element("li", "", file.link));
    const prose = `${number(file.unchecked)} of ${plural(file.passages, "passage")} unchecked`;
    if (file.passages) article.firstChild.append(element("p", "quiet", prose));
  });
  claims.forEach((claim, index) => (claim.index = index));
  for (const rule of [...new Set(claims.map((claim) => claim.rule))].sort()) {
    byId("rule").append(new Option(rule));
  }
  byId("notes").append(...list("Notes", notes.map((note) => [note])));
  document.body.classList.add("ready");
  drawHeadline();
  applyFilters();
  listen();
  follow(location.hash);
}

start();
