// The form works without this. It adds dropping anywhere on the page, and refuses a file that is
// too large before it is sent.

const form = document.getElementById("verify");
const zone = form.querySelector(".verify-drop");
const button = form.querySelector("button");
const refusal = document.getElementById("refusal");
const maxBytes = Number(form.dataset.maxBytes);

function refuse(message) {
  refusal.textContent = message;
  refusal.hidden = false;
  refusal.scrollIntoView({ block: "nearest" });
}

function setBusy(busy) {
  button.textContent = busy ? "Checking…" : "Verify";
  button.setAttribute("aria-disabled", busy);
}

document.addEventListener("dragover", (event) => {
  if (!event.dataTransfer.types.includes("Files")) return;
  event.preventDefault();
  zone.classList.add("over");
});

document.addEventListener("dragleave", (event) => {
  if (!event.relatedTarget) zone.classList.remove("over");
});

document.addEventListener("drop", (event) => {
  const { files } = event.dataTransfer;
  if (!files.length) return;
  event.preventDefault(); // Or the browser would open the file in place of this page.
  zone.classList.remove("over");
  if (files.length > 1) return refuse("Drop one file at a time. The bundle holds all the others.");
  form.elements.file.files = files;
  form.requestSubmit();
});

form.addEventListener("submit", (event) => {
  if (form.elements.file.files[0].size > maxBytes) {
    event.preventDefault();
    refuse(
      `This page takes files of up to ${maxBytes / 2 ** 20} MiB. ` +
        "Check a larger one with the “sayso verify” command.",
    );
    return;
  }
  refusal.hidden = true;
  setBusy(true);
});

// Going back may restore the page as it was left.
window.addEventListener("pageshow", () => setBusy(false));
