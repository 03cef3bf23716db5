// Adds, empties and reorders the rows of a Django formset.

const list = document.getElementById("rows");
const total = document.getElementById("id_form-TOTAL_FORMS");
const most = Number(document.getElementById("id_form-MAX_NUM_FORMS").value) || Infinity;
const fieldsOf = (row) => [...row.querySelectorAll("input, select")];

document.getElementById("add-row").addEventListener("click", () => {
  let row = list.querySelector(":scope > [hidden]");
  if (row) {
    row.hidden = false;
  } else if (list.children.length < most) {
    list.insertAdjacentHTML("beforeend", document.getElementById("new-row").innerHTML.replaceAll("__prefix__", total.value));
    total.value = list.children.length;
    row = list.lastElementChild;
  }
  row?.querySelector("input:not([type=hidden]), select").focus();
});

list.addEventListener("click", ({ target }) => {
  const row = target.closest("li");
  if (target.dataset.row === "remove") {
    for (const input of row.querySelectorAll("input")) input.value = ""; // The server drops an empty row.
    row.hidden = true;
    document.getElementById("add-row").focus();
  } else if (target.dataset.row === "up") {
    const shown = [...list.querySelectorAll(":scope > :not([hidden])")];
    const above = shown[shown.indexOf(row) - 1];
    if (!above) return;
    const theirs = fieldsOf(above);
    fieldsOf(row).forEach((own, n) => ([own.value, theirs[n].value] = [theirs[n].value, own.value]));
    above.querySelector("[data-row=up]").focus();
  }
});
