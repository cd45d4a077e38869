// The controls of a tool's form. Each writes to `values[key]`, and then has the frames looked at again.

const labelled = (label, control, help) =>
  h("label.field", h("span", label), control, help && h("span.help", { "aria-hidden": "true" }, help));

function textField(label, values, key, { help, tag = "input", ...attributes } = {}) {
  const oninput = () => ((values[key] = control.value), relook());
  const control = h(tag, { oninput, "aria-label": label, autocomplete: "off", ...attributes });
  control.value = values[key] ?? "";
  return labelled(label, control, help);
}

/** Words that were read off the frame. A tester may mend them, or take out a number that changes. */
function wordsToEdit(lead, values, key) {
  const input = h("input.grow", {
    value: values[key],
    "aria-label": `${lead} ${values[key]}`,
    oninput: () => ((values[key] = input.value), relook()),
  });
  return h("span.row.grow.words", h("span", lead), input);
}

/** `choices` are pairs of a value and its words. */
function select(label, choices, value, onchoose) {
  const options = choices.map(([own, words]) => h("option", { value: own, selected: own === value && "" }, words));
  return h("select", { "aria-label": label, onchange: (event) => onchoose(event.target.value) }, options);
}

function selectField(label, values, key, choices, help) {
  return labelled(
    label,
    select(label, choices, values[key], (value) => ((values[key] = value), reform())),
    help,
  );
}

function checkField(label, values, key) {
  const onchange = (event) => ((values[key] = event.target.checked), reform());
  return h("label.check", h("input", { type: "checkbox", checked: values[key] ? "" : null, onchange }), label);
}

const namesAsChoices = (names) => names.map((name) => [name, name]);
const button = (words, onclick, kind = "") =>
  h(`button.plain${kind}`, { type: "button", onclick: safely(onclick) }, words);
const remark = (mood, ...words) => h("p.remark", { "data-mood": mood }, words);

function removeButton(what, onclick) {
  const element = iconButton("cross", `Remove ${what}`, safely(onclick));
  element.type = "button";
  return element;
}

/** The pixels of a box, as `{url, box}` gives them. */
function cutout({ url, box: [x, y, width, height] }) {
  const [canvas, image] = [h("canvas.cutout", { width, height }), new Image()];
  image.onload = () => canvas.getContext("2d").drawImage(image, -x, -y);
  image.src = url;
  return canvas;
}

/** The pictures that a thing already has. One of several can be removed. */
function looksOf(files) {
  const drop = (file) => removeButton(file, () => save(`removed ${file}`, [deleteFile(file)]).then(reform));
  const look = (file) => h(".look", packImage(file, file), files.length > 1 && drop(file));
  return files.length > 0 && h(".wrap", files.map(look));
}

/** Opens the browser's chooser, for files or with `folder` for all that a folder holds. */
function chooseFiles(words, { folder, accept }, onchoose) {
  const onchange = safely(async () => {
    const files = [...input.files].sort((a, b) => a.name.localeCompare(b.name, undefined, { numeric: true }));
    input.value = "";
    if (files.length) await onchoose(files);
  });
  const input = h("input", { type: "file", multiple: "", webkitdirectory: folder && "", accept, onchange, hidden: "" });
  return h(
    "span",
    button(words, () => input.click()),
    input,
  );
}
