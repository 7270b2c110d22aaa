// Talks to `grader mark`, and puts what it sends on the page. Nothing that was typed is dropped
// until the server says that it is on disk.
const $ = (selector) => document.querySelector(selector);
const all = (selector) => [...document.querySelectorAll(selector)];
const address = new URLSearchParams(location.hash.slice(1) || ("hide" in document.body.dataset ? "hide" : ""));
const UNREACHABLE = "Not saved: `grader mark` has stopped. Start it again, and copy what you typed to its page.";

const valueOf = (box) => (box.type === "checkbox" ? box.checked : box.value);
const isEdited = (box) => valueOf(box) !== (box.type === "checkbox" ? box.defaultChecked : box.defaultValue);
const boxesOf = (form) => [...form.elements].filter((box) => box.name);
const fieldsOf = (form) => Object.fromEntries(boxesOf(form).map((box) => [box.name, valueOf(box)]));
const editedForms = () => all("#desk form").filter((form) => boxesOf(form).some(isEdited));

function say(text, isProblem = false) {
  $("#said").textContent = text;
  $("#said").classList.toggle("problem", isProblem);
  const inDialog = $("dialog[open] .problem");
  if (inDialog) inDialog.textContent = isProblem ? text : "";
}

// `sent` holds the values, by the ids of their boxes, that the new page already has.
function put(html, sent = {}) {
  const before = $("#student")?.dataset.student;
  const typed = all("#desk input").filter((box) => isEdited(box) && sent[box.id] !== valueOf(box));
  const [focused, chosen] = [document.activeElement, $(".chosen")];
  const scrolled = all("#code, #marks").map((pane) => pane.scrollTop);
  $("#desk").innerHTML = html;
  address.set("student", $("#student").dataset.student);
  history.replaceState(null, "", `#${address}`);
  if (before !== address.get("student")) return;
  const again = (old) => (old?.id ? document.getElementById(old.id) : null);
  for (const box of typed) if (again(box)) Object.assign(again(box), { value: box.value, checked: box.checked });
  all("#code, #marks").forEach((pane, at) => (pane.scrollTop = scrolled[at]));
  again(chosen)?.classList.add("chosen");
  if (focused.isConnected) return;
  again(focused)?.focus({ preventScroll: true });
  if (focused.type === "text") again(focused)?.setSelectionRange(focused.selectionStart, focused.selectionEnd);
}

async function ask(path, { query = {}, body, sent } = {}) {
  const options = body && { method: "POST", body: JSON.stringify(body) };
  let reply;
  try {
    const asked = new URLSearchParams({ ...Object.fromEntries(address), ...query });
    reply = await (await fetch(`${path}?${asked}`, options)).json();
  } catch {
    reply = { problem: UNREACHABLE };
  }
  if (reply.html) put(reply.html, reply.problem ? {} : sent);
  say(reply.problem ?? reply.said ?? "", "problem" in reply);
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

function saveForm(form) {
  const sent = Object.fromEntries(boxesOf(form).map((box) => [box.id, valueOf(box)]));
  return change({ do: form.dataset.do, item: form.dataset.item, ...fieldsOf(form) }, sent);
}

let statusTimer;
async function showStatus() {
  clearTimeout(statusTimer);
  const status = await fetch("status").then((one) => one.json(), () => ({ problem: "`grader mark` has stopped." }));
  const text = status.is_current ? "Reports are up to date." : "Updating the reports…";
  $("#published").textContent = status.problem ? `Reports are behind: ${status.problem}` : text;
  $("#published").classList.toggle("problem", Boolean(status.problem));
  clearTimeout(statusTimer);
  statusTimer = setTimeout(showStatus, status.is_current || status.problem ? 3000 : 250);
}

// Actions run one after another, so that a quick typist's keys each meet the page that the last one left.
let last = Promise.resolve();
let waiting = 0;
function inTurn(action) {
  document.body.ariaBusy = ++waiting > 0;
  last = last.then(action).catch(reportError).then(() => (document.body.ariaBusy = --waiting > 0));
}

window.onbeforeunload = (event) => {
  if (waiting || editedForms().length || $("#writing[open] textarea")?.value) event.preventDefault();
};
