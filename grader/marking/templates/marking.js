// The keys and buttons of the marking page.
async function go(query) {
  if (!((await saveEdited()) && (await ask("student", { query })))) return;
  if (query.go === "unmarked" && $("#left strong").textContent === "0") say("Nothing is left to mark.");
}

async function toggle(name) {
  address.has(name) ? address.delete(name) : address.set(name, "");
  await ask("student");
}

function choose(line) {
  $(".chosen")?.classList.remove("chosen");
  line?.classList.add("chosen");
  line?.scrollIntoView({ block: "nearest" });
}

function step(by) {
  const lines = all(".line");
  const at = lines.indexOf($(".chosen"));
  choose(at < 0 ? ($(".line.flagged") ?? lines[0]) : (lines[at + by] ?? lines[at]));
}

const place = () => ({ file: Number($(".chosen")?.dataset.file ?? 0), line: Number($(".chosen")?.dataset.line ?? 0) });

const keyOf = (button) => ({ id: button.dataset.comment, stamp: button.dataset.stamp });
const commentButton = (id) => all("[data-comment]").find((one) => one.dataset.comment === id);

function focusOn(box) {
  box?.focus();
  box?.select();
}

function open(dialog, submit) {
  const form = dialog.querySelector("form");
  form.onsubmit = (event) => {
    event.preventDefault();
    inTurn(async () => dialog.open && (await submit(fieldsOf(form), form)) && dialog.close());
  };
  dialog.showModal();
  say("");
}

function write(saved) {
  const field = (name) => $(`#writing [name=${name}]`);
  const where = place();
  field("item").innerHTML = $("#items").innerHTML;
  $("#writing form").reset();
  field("is_kept").checked = !saved?.hidden;
  for (const name of saved ? ["text", "points", "item"] : []) field(name).value = saved.dataset[name] || field(name).value;
  $("#writing h2").textContent = saved ? "Edit, for everyone who has it" : `Comment on ${where.line ? `line ${where.line}` : "the whole"}`;
  open($("#writing"), (fields) => change({ do: "write", ...fields, ...(saved ? keyOf(saved) : where) }));
}

function offerComments(dialog) {
  const options = all("[data-comment]").map((one) => new Option(one.lastChild.textContent, one.dataset.comment));
  dialog.querySelector("[name=id]").replaceChildren(...options);
  if (!options.length) say("Write a comment first, with c.", true);
  return options.length;
}

function edit() {
  if (!offerComments($("#choosing"))) return;
  open($("#choosing"), ({ id }) => {
    $("#choosing").close();
    write(commentButton(id));
  });
}

function spread() {
  if (!$("#mistakes").innerHTML) return say("Nobody else made a mistake of this student's.", true);
  if (!offerComments($("#spreading"))) return;
  $("#spreading [name=mistake]").innerHTML = $("#mistakes").innerHTML;
  open($("#spreading"), ({ id, mistake }) => change({ do: "spread", mistake, ...keyOf(commentButton(id)) }));
}

function find() {
  const students = ask("students");
  const box = $("#finding input");
  const visit = (student) => ($("#finding").close(), go({ student }));
  const matches = async () => {
    const found = (await students) ?? [];
    const words = fold(box.value).split(/\s+/);
    return found.filter((one) => words.every((word) => (one.text ??= fold(`${one.label} ${one.more}`)).includes(word)));
  };
  box.value = "";
  box.oninput = async () => {
    const buttons = (await matches()).slice(0, 8).map(({ key, label, more }) => {
      const button = Object.assign(document.createElement("button"), { type: "button", textContent: `${label}  ${more}` });
      button.onclick = () => inTurn(() => visit(key));
      return button;
    });
    $("#found").replaceChildren(...buttons);
  };
  box.oninput();
  open($("#finding"), async () => (await matches()).slice(0, 1).map(({ key }) => visit(key))[0]);
}

function giveFull() {
  const form = $("[data-unmarked]");
  if (!form) return say("No item is waiting for a score.");
  form.elements.score.value = form.dataset.most;
  return saveForm(form);
}

const ACTIONS = {
  n: () => go({ go: "unmarked" }),
  ArrowRight: () => go({ go: "next" }),
  ArrowLeft: () => go({ go: "previous" }),
  "/": find,
  s: () => focusOn($("[data-unmarked] input") ?? $("[name=score]")),
  f: giveFull,
  o: () => focusOn($("#overall")),
  j: () => step(1),
  k: () => step(-1),
  Escape: () => choose(null),
  c: () => write(),
  e: edit,
  g: spread,
  u: async () => (await saveEdited()) && ask("undo", { body: {} }),
  h: () => toggle("hide"),
  a: () => toggle("all"),
  "?": () => $("#keys").showModal(),
};

const give = (button) => button && change({ do: "give", ...keyOf(button), ...place() });
const isBox = (element) => element.matches("#desk form input, dialog[open] *");

function press(key) {
  const box = document.activeElement;
  // A key that had to wait its turn belongs to the box that an earlier key has opened meanwhile.
  if (isBox(box)) return key.length === 1 ? box.setRangeText?.(key, box.selectionStart, box.selectionEnd, "end") : pressInBox(box, key);
  return ACTIONS[key] ? ACTIONS[key]() : give(all("[data-gives]").find((one) => one.dataset.gives === key));
}

async function pressInBox(box, key) {
  if (key === "Tab") return [...box.form.elements][[...box.form.elements].indexOf(box) + 1]?.focus();
  if (box.closest("dialog")) return key === "Enter" && box.form.onsubmit(new Event("submit"));
  if (key === "Escape") return drop(box.form), box.blur();
  if (key !== "Enter") return;
  const wasUnmarked = "unmarked" in box.form.dataset;
  if (!(await saveForm(box.form))) {
    const form = document.getElementById(box.id)?.form;
    const needsReason = form && !isHeld(form) && $("#said").textContent.startsWith("Give a reason");
    return focusOn(needsReason ? form.elements.reason : null);
  }
  document.activeElement.blur();
  if (wasUnmarked) focusOn($("[data-unmarked] input"));
}

document.onkeydown = (event) => {
  const { key, target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing || $("#keys").open) return;
  const isOurs = isBox(target)
    ? !target.matches("button") && ((key === "Enter" && !event.shiftKey) || (key === "Escape" && !target.closest("dialog")))
    : key in ACTIONS || /^[0-9A-Z]$/.test(key);
  const mustWait = waiting && (key.length === 1 || key === "Enter") && !target.matches("button, [type=checkbox]");
  if (!(isOurs || mustWait)) return;
  event.preventDefault();
  inTurn(() => press(key));
};

document.onclick = ({ target }) => {
  const [button, line] = [target.closest("#desk button, #bar button"), target.closest(".line")];
  if (line) choose(line.classList.contains("chosen") ? null : line);
  if (!button) return;
  const { key, shows, comment, choice, change: what } = button.dataset;
  if (key) inTurn(ACTIONS[key]);
  if (shows) choose(document.getElementById(shows));
  if (comment) inTurn(() => give(button));
  if (choice === "mine") inTurn(() => button.isConnected && saveForm(button.form, true));
  if (choice === "theirs") drop(button.form);
  if (what) inTurn(() => change(JSON.parse(what)));
};
document.ondblclick = ({ target }) => target.closest(".line") && (choose(target.closest(".line")), write());
$("#desk").onsubmit = (event) => event.preventDefault();

// A waiver is saved with its reason; taking one back needs none.
$("#desk").onchange = ({ target }) => {
  if (target.name !== "is_waived") return;
  if (!target.checked) return inTurn(() => saveEdited((form) => form.elements[0].id === target.id));
  say("Not saved yet: give a reason for the waiver, and press Enter.");
  target.form.elements.reason.focus();
};

// Leaving a row saves it. That waits for a click to end, since the page is drawn anew.
let clickEnded = Promise.resolve();
document.onpointerdown = () => (clickEnded = new Promise((done) => (document.onpointerup = document.onpointercancel = () => setTimeout(done))));
$("#desk").addEventListener("focusout", async ({ target, relatedTarget }) => {
  if (!target.form || relatedTarget?.form === target.form || !boxesOf(target.form).some(isEdited)) return;
  await clickEnded;
  inTurn(() => saveEdited((form) => form.elements[0].id === target.form.elements[0].id && !form.contains(document.activeElement)));
});

// The browser's Back and Forward go through the students that this tab has shown.
window.onpopstate = () =>
  inTurn(async () => {
    const student = new URLSearchParams(location.hash.slice(1)).get("student");
    if (student && student !== address.get("student")) await go({ student });
    if (student !== address.get("student")) history.pushState(null, "", `#${address}`);
  });

inTurn(() => ask("student"));
showStatus();
