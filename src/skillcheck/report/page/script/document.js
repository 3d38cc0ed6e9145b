// The open document: its marks, and the answers beside its passages.

function drawMark(mark) {
  const isChosen = mark === view.claim?.mark;
  const worst = worstFirst(mark.claims)[0] ?? (isChosen && view.claim);
  const [first] = mark.pieces;
  for (const piece of mark.pieces) {
    piece.className = worst ? `mark ${worst.outcome}` : "";
    piece.classList.toggle("chosen", isChosen);
  }
  if (worst) {
    mark.pieces.at(-1).classList.add("signed");
    Object.assign(first, { tabIndex: 0, role: "button" });
    first.ariaLabel = `${worst.subject}: ${WORDS[worst.outcome]}`;
  } else {
    for (const name of ["tabindex", "role", "aria-label"]) first.removeAttribute(name);
  }
}

function drawDocument(file) {
  for (const other of files) other.article.hidden = other !== file;
  file.marks.forEach(drawMark);
  highlightHits(file);
}

function addAnswerButton(file, block) {
  const answer = block.passage?.answer ?? "unread";
  if (answer === "unread" && !block.reread) return;
  const button = block.reread
    ? element("button", "answer reread", "reread: its code changed")
    : element("button", "answer", ANSWERS[answer][0]);
  button.addEventListener("click", () => go(toBlock(file, block)));
  (block.node.cells?.[0] ?? block.node).append(button);
}

function prepareDocument(file) {
  if (file.passages.length) file.article.firstChild.append(element("p", "quiet", coverage([file])));
  for (const block of file.blocks) addAnswerButton(file, block);
}
