// Talks to `grader mark`, and puts what it sends on the page. Nothing that was typed is dropped
// until the server says that it is on disk.
const $ = (selector) => document.querySelector(selector);
const all = (selector) => [...document.querySelectorAll(selector)];
const address = new URLSearchParams(location.hash.slice(1) || ("hide" in document.body.dataset ? "hide" : ""));
const STOPPED = "`grader mark` has stopped. Start it again and open its new link; what you typed stays here, to copy.";
const RESTARTED = "`grader mark` was started again. Open its new link; what you typed stays here, to copy.";
const MUST_CHOOSE = "Not saved: this was changed elsewhere. Choose whether to save what you typed.";

// Undo is by tab. A reload is the same tab, but a duplicate, which copies the storage, is another.
const isReload = performance.getEntriesByType("navigation")[0]?.type === "reload";
const tab = (sessionStorage.tab = (isReload && sessionStorage.tab) || crypto.randomUUID());

const valueOf = (box) => (box.type === "checkbox" ? box.checked : box.value);
const isEdited = (box) => valueOf(box) !== (box.type === "checkbox" ? box.defaultChecked : box.defaultValue);
const boxesOf = (form) => [...form.elements].filter((box) => box.name);
const fieldsOf = (form) => Object.fromEntries(boxesOf(form).map((box) => [box.name, valueOf(box)]));
const editedForms = () => all("#desk form").filter((form) => boxesOf(form).some(isEdited));

// Backticks set code apart, except within quotes: that is somebody's own text.
function showSentence(element, text) {
  const pieces = text.split(/("[^"]*"|`[^`]+`)/).map((piece, at) => {
    if (at % 2 === 0 || !piece.startsWith("`")) return piece;
    return Object.assign(document.createElement("code"), { textContent: piece.slice(1, -1) });
  });
  element.replaceChildren(...pieces);
}

function say(text, isProblem = false) {
  showSentence($("#said"), text);
  $("#said").classList.toggle("problem", isProblem);
  const inDialog = $("dialog[open] .problem");
  if (inDialog) showSentence(inDialog, isProblem ? text : "");
}

// A form whose typed text would replace something unseen is saved only by its own button.
const isHeld = (form) => Boolean(form.querySelector(".choice"));

function hold(form) {
  if (isHeld(form)) return;
  const choice = $("#choice").content.cloneNode(true);
  const now = boxesOf(form).filter((box) => box.type === "text" && box.defaultValue);
  const saved = now.map((box) => `"${box.defaultValue}"`).join(" and ");
  choice.querySelector("span").textContent = `Changed elsewhere while you typed.${saved && ` Saved now: ${saved}.`}`;
  form.append(choice);
}

function drop(form) {
  form.reset();
  form.querySelector(".choice")?.remove();
  say("");
}

// `sent` holds the values, by the ids of their boxes, that the new page already has.
function put(html, { sent = {}, refused } = {}) {
  const before = $("#student")?.dataset.student;
  const typed = all("#desk form input").filter((box) => isEdited(box) && sent[box.id] !== valueOf(box));
  const [focused, chosen, alone] = [document.activeElement, $(".chosen"), $("#alone")?.checked];
  const scrolled = all("#code, #marks").map((pane) => pane.scrollTop);
  $("#desk").innerHTML = html;
  address.set("student", $("#student").dataset.student);
  // A step back has put its student in the address already.
  const isNew = before && new URLSearchParams(location.hash.slice(1)).get("student") !== address.get("student");
  history[isNew ? "pushState" : "replaceState"](null, "", `#${address}`);
  if (before !== address.get("student")) return;
  const again = (old) => (old?.id ? document.getElementById(old.id) : null);
  for (const box of typed.filter(again)) {
    const { form } = Object.assign(again(box), { value: box.value, checked: box.checked });
    const isChanged = !(box.id in sent) && (isHeld(box.form) || form.dataset.was !== box.form.dataset.was);
    if ((isChanged || box.id in (refused ?? {})) && boxesOf(form).some(isEdited)) hold(form);
  }
  if (alone && $("#alone")) $("#alone").checked = true;
  all("#code, #marks").forEach((pane, at) => (pane.scrollTop = scrolled[at]));
  again(chosen)?.classList.add("chosen");
  if (focused.isConnected) return;
  again(focused)?.focus({ preventScroll: true });
  if (focused.type === "text") again(focused)?.setSelectionRange(focused.selectionStart, focused.selectionEnd);
}

// Gives the server's reply, or one that says why there is none.
async function request(path, query = {}, body) {
  const asked = new URLSearchParams({ ...Object.fromEntries(address), ...query, tab });
  try {
    const response = await fetch(`${path}?${asked}`, body && { method: "POST", body: JSON.stringify(body) });
    return response.status === 403 ? { problem: RESTARTED, isGone: true } : await response.json();
  } catch {
    return { problem: STOPPED, isGone: true };
  }
}

async function ask(path, { query, body, sent } = {}) {
  const reply = await request(path, query, body);
  if (reply.html) put(reply.html, reply.problem ? { refused: sent } : { sent });
  // Keys that were typed ahead were meant for a page that did not come.
  if (reply.problem) abandoned = queued;
  say(reply.isGone && body ? `Not saved: ${reply.problem}` : (reply.problem ?? reply.said ?? ""), "problem" in reply);
  if (body) showStatus();
  return reply.problem ? null : reply;
}

function change(what, sent) {
  say("Saving…");
  const body = { seen: $("#student").dataset.seen, is_alone: $("#alone")?.checked ?? false, change: what };
  return ask("change", { body, sent });
}

async function saveEdited(wanted = () => true) {
  const isSame = (one, form) => one.elements[0].id === form.elements[0].id;
  for (const old of editedForms().filter(wanted)) {
    const form = editedForms().find((one) => isSame(one, old));
    if (form && !(await saveForm(form))) return false;
  }
  return true;
}

function saveForm(form, isChosen = false) {
  if (isHeld(form) && !isChosen) {
    abandoned = queued;
    form.querySelector(".choice").scrollIntoView({ block: "nearest" });
    return say(MUST_CHOOSE, true);
  }
  const sent = Object.fromEntries(boxesOf(form).map((box) => [box.id, valueOf(box)]));
  return change({ do: form.dataset.do, item: form.dataset.item, ...fieldsOf(form) }, sent);
}

let statusTimer;
async function showStatus() {
  clearTimeout(statusTimer);
  const page = $("#student");
  const status = await request("status");
  const text = status.is_current ? "Reports are up to date." : "Updating the reports…";
  showSentence($("#published"), status.problem && !status.isGone ? `Reports are behind: ${status.problem}` : status.problem || text);
  $("#published").classList.toggle("problem", Boolean(status.problem));
  // The page is not drawn anew, since a marker could then replace a mark that they had not noticed.
  const isStale = status.seen && page?.isConnected && !waiting && status.seen !== page.dataset.seen;
  if (isStale && !$("#said.problem")) say("This student's marks or work have since been changed elsewhere. Reload to see them.", true);
  clearTimeout(statusTimer);
  statusTimer = setTimeout(showStatus, status.is_current || status.problem ? 3000 : 250);
}

// Actions run one after another, so that a quick typist's keys each meet the page that the last one left.
let last = Promise.resolve();
let [waiting, queued, abandoned] = [0, 0, 0];
function inTurn(action) {
  const number = ++queued;
  document.body.ariaBusy = ++waiting > 0;
  last = last
    .then(() => number > abandoned && action())
    .catch(reportError)
    .then(() => (document.body.ariaBusy = --waiting > 0));
}

window.onbeforeunload = (event) => {
  if (waiting || editedForms().length || $("#writing[open] textarea")?.value) event.preventDefault();
};
