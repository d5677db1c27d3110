// The view of items. `content` and `words` are set by items.html. Text is only ever set as text.
"use strict";

const byId = (id) => document.getElementById(id);
const filled = (text, values) => text.replace(/\{(\w+)\}/g, (_, name) => values[name]);

function element(tag, text = "", className = "") {
  const node = document.createElement(tag);
  node.textContent = text;
  node.className = className;
  return node;
}

// Filters

let shown = []; // the cards that pass the filters
let position = 0;

const answersOf = (card) => new Map(Object.entries(card.answers));
const rowsOf = (card, method) => answersOf(card).get(method)?.rows ?? [];

function passes(card, method, group, tag) {
  if (tag === content.noGold) return card.lacksGold;
  if (!group && !tag) return true;
  const fits = (row) => (!group || row.group === group) && (!tag || row.tags.includes(tag));
  return rowsOf(card, method).some(fits);
}

function setOptions(select, options) {
  const before = select.value;
  select.replaceChildren(...options.map(([value, text]) => new Option(text, value)));
  if (options.some(([value]) => value === before)) select.value = before;
}

function listTags() {
  const method = byId("method").value;
  const tags = content.tags.filter(([owner]) => owner === null || owner === method);
  const options = tags.map(([, tag, text, total]) => {
    const here = content.cards.filter((card) => passes(card, method, "", tag)).length;
    const count = here < total ? filled(words.ofTotal, { shown: here, total }) : total;
    return [tag, `${text} (${count})`];
  });
  setOptions(byId("tag"), [["", words.all], ...options]);
}

function applyFilters() {
  const current = shown[position];
  const choices = ["method", "group", "tag"].map((id) => byId(id).value);
  shown = content.cards.filter((card) => passes(card, ...choices));
  position = Math.max(0, shown.indexOf(current));
  draw();
}

function step(by) {
  position = Math.min(Math.max(position + by, 0), Math.max(shown.length - 1, 0));
  draw();
}

// One card

function markedLine(line, marks) {
  const characters = Array.from(line); // marks count characters, and not UTF-16 units
  const span = element("span");
  let done = 0;
  for (const [, start, end, tone] of marks.sort((a, b) => a[1] - b[1])) {
    if (start < done) continue;
    span.append(characters.slice(done, start).join(""));
    span.append(element("mark", characters.slice(start, end).join(""), tone));
    done = end;
  }
  span.append(characters.slice(done).join(""));
  return span;
}

function drawLines(card, marks) {
  const lines = card.lines.map((line, number) => {
    const row = element("div");
    if (content.gold && card.goldLines) row.append(blockBox(card, number));
    row.append(markedLine(line, marks.filter(([at]) => at === number)));
    return row;
  });
  byId("lines").replaceChildren(...lines);
  // A page's menus come first, so begin at what is marked if that is out of sight.
  const pane = byId("text");
  const first = pane.querySelector("mark.wrong, mark.lost") ?? pane.querySelector("mark");
  const top = first?.offsetTop ?? 0;
  pane.scrollTop = top > pane.clientHeight - 60 ? top - 80 : 0;
}

function drawAnswers(card, method) {
  const table = byId("answers");
  table.replaceChildren();
  const chosenRows = rowsOf(card, method);
  if (!chosenRows.length) return;
  // A card with several items, such as a page's fields, has room for two methods only.
  const hasSeveral = chosenRows.length > 1;
  const names = hasSeveral ? new Set([method, content.baseline]) : content.methods;
  const headings = [words.method, "", words.answer, words.gold, content.metric, words.error];
  const showsValues = !content.hasLongAnswers;
  const isShown = [true, chosenRows[0].name !== "", showsValues, showsValues, true, true];
  const keep = (cells) => cells.filter((_, column) => isShown[column]);
  table.insertRow().append(...keep(headings.map((text) => element("th", text))));
  for (const name of names) {
    const label = name === content.baseline ? `${name} (${words.baseline})` : name;
    rowsOf(card, name).forEach((row, number) => {
      const line = table.insertRow();
      line.className = name === method ? "chosen" : "";
      line.append(...keep([
        element("td", number ? "" : label),
        element("td", row.name),
        element("td", row.answer || words.none, "value"),
        element("td", row.gold || words.none, "value"),
        element("td", row.score),
        element("td", row.error, "error"),
      ]));
    });
  }
}

function drawListings(listings) {
  const parts = listings.flatMap(([heading, entries]) => {
    const list = element("ol");
    for (const [text, tone] of entries) {
      list.appendChild(element("li")).append(element("mark", text, tone));
    }
    return [element("h3", heading), list];
  });
  byId("listings").replaceChildren(...parts);
}

function draw() {
  const card = shown[position];
  byId("position").textContent = `${card ? position + 1 : 0} / ${shown.length}`;
  byId("nothing").hidden = Boolean(card);
  document.querySelector("main").hidden = !card;
  if (!card) return;
  const method = byId("method").value;
  const { rows = [], marks = [], listings = [], key = "" } = answersOf(card).get(method) ?? {};
  byId("id").textContent = `id: ${card.id}`;
  byId("heading").textContent = card.heading;
  byId("key").textContent = key;
  const whole = rows[0]?.whole || (content.hasLongAnswers && rows[0]?.answer) || "";
  byId("whole").hidden = !whole || listings.length > 0;
  byId("whole").lastChild.textContent = whole;
  drawLines(card, marks);
  drawAnswers(card, method);
  drawListings(listings);
  if (content.gold) drawEditor(card);
}

// Correcting the gold

const edits = new Map(); // by row of the data: the values, for each row that was checked
const tickedBlocks = new Map(); // by row of the data: the numbers of the body's lines
let isSaved = true;

const valuesOf = (row) => edits.get(row) ?? content.gold.values[row];
const isCorrected = (row) =>
  edits.has(row) &&
  (content.gold.checkedBefore[row] === "corrected" ||
    valuesOf(row).some((value, at) => value !== content.gold.values[row][at]));
const blocksOf = (card) => tickedBlocks.get(card.row) ?? new Set(card.goldLines);

function setValue(row, column, value) {
  edits.set(row, valuesOf(row).map((old, at) => (at === column ? value : old)));
  byId("checked").checked = true;
  showProgress(false);
}

function blockBox(card, number) {
  const box = element("input");
  box.type = "checkbox";
  box.checked = blocksOf(card).has(number);
  box.setAttribute("aria-label", card.lines[number].slice(0, 40));
  box.onchange = () => {
    const blocks = blocksOf(card);
    box.checked ? blocks.add(number) : blocks.delete(number);
    tickedBlocks.set(card.row, blocks);
    setValue(card.row, 0, card.lines.filter((_, at) => blocks.has(at)).join("\n"));
    drawEditor(card);
  };
  return box;
}

function drawEditor(card) {
  const fields = content.gold.columns.map(({ name }, column) => {
    const value = valuesOf(card.row)[column];
    const isLong = card.goldLines || value.includes("\n");
    const input = element(isLong ? "textarea" : "input");
    if (isLong) input.rows = 9;
    else input.setAttribute("list", `choices-${column}`);
    input.value = value;
    input.oninput = () => setValue(card.row, column, input.value);
    const label = element("label");
    label.append(element("span", name), input);
    label.firstChild.hidden = Boolean(card.goldLines);
    return label;
  });
  byId("editor").replaceChildren(...fields);
  byId("tick").hidden = !card.goldLines;
  byId("checked").checked = edits.has(card.row);
}

function setChecked() {
  const { row } = shown[position];
  if (byId("checked").checked) {
    edits.set(row, valuesOf(row));
  } else {
    edits.delete(row);
    tickedBlocks.delete(row);
  }
  showProgress(false);
  draw();
}

function showProgress(saved) {
  isSaved = saved || edits.size === 0;
  const corrected = [...edits.keys()].filter(isCorrected).length;
  const counts = filled(words.progress, { corrected, confirmed: edits.size - corrected });
  byId("progress").textContent = isSaved ? counts : `${counts} ${words.unsaved}`;
  byId("progress").className = isSaved ? "" : "unsaved";
}

// A spreadsheet would run a cell that starts like a formula. Our readers take the apostrophe off.
function csvCell(text) {
  const isFormula = /^'*[=+\-@\t\r]/.test(text) && !/^[+-](\d+\.?\d*|\.\d+)([eE][+-]?\d+)?$/.test(text);
  return `"${(isFormula ? `'${text}` : text).replaceAll('"', '""')}"`;
}

function save() {
  const { columns, checkedColumn, ids } = content.gold;
  const table = [["id", ...columns.map(({ name }) => name), checkedColumn]];
  ids.forEach((id, row) => {
    const state = isCorrected(row) ? "corrected" : edits.has(row) ? "confirmed" : "";
    if (state || valuesOf(row).some(Boolean)) table.push([id, ...valuesOf(row), state]);
  });
  const text = table.map((cells) => `${cells.map(csvCell).join(",")}\r\n`).join("");
  const link = element("a");
  link.href = URL.createObjectURL(new Blob(["\ufeff", text], { type: "text/csv" }));
  link.download = "gold.csv";
  link.click();
  showProgress(true);
}

// Start

setOptions(byId("method"), content.methods.map((name) => [name, name]));
byId("method").value = content.method ?? "";
const allRows = content.cards.flatMap((card) => Object.values(card.answers).flatMap(({ rows }) => rows));
const groups = [...new Set(allRows.map((row) => row.group))].filter(Boolean).sort();
setOptions(byId("group"), [["", words.all], ...groups.map((group) => [group, group])]);
byId("group-label").hidden = groups.length < 2;
listTags();
if (content.tags.some(([owner, tag]) => owner === content.method && tag === content.anyError)) {
  byId("tag").value = content.anyError;
}
if (content.hasLongAnswers) byId("text").append(byId("listings"));
if (content.cards.length < content.total) {
  const counts = { shown: content.cards.length, total: content.total };
  byId("partial").textContent = filled(words.partial, counts);
}
content.gold?.columns.forEach(({ choices }, column) => {
  const list = document.body.appendChild(element("datalist"));
  list.id = `choices-${column}`;
  for (const choice of choices) list.append(new Option(choice));
});

byId("method").onchange = () => {
  listTags();
  applyFilters();
};
byId("group").onchange = byId("tag").onchange = () => {
  shown = [];
  applyFilters();
};
byId("previous").onclick = () => step(-1);
byId("next").onclick = () => step(1);
byId("checked").onchange = setChecked;
byId("save").onclick = save;
document.onkeydown = (event) => {
  const isTyping = event.target.matches("input:not([type=checkbox]), textarea, select");
  if (!isTyping && event.key === "ArrowLeft") step(-1);
  if (!isTyping && event.key === "ArrowRight") step(1);
};
window.onbeforeunload = (event) => {
  if (!isSaved) event.preventDefault();
};
content.gold?.checkedBefore.forEach((state, row) => state && edits.set(row, content.gold.values[row]));
applyFilters();
if (content.gold) showProgress(true);
