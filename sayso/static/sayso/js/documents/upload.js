// Refuses a file that is too large before it is sent, and shows that the rest are being read.

const input = document.getElementById("document");
const button = document.getElementById("upload");

function showBusy(busy) {
  button.disabled = busy;
  document.getElementById("progress").textContent = busy ? "Uploading, and looking for the key terms…" : "";
}

input.addEventListener("change", () => {
  input.setCustomValidity(input.files[0]?.size > Number(input.dataset.maxBytes) ? input.dataset.tooLarge : "");
  input.reportValidity();
});
input.form.addEventListener("submit", () => showBusy(true));
addEventListener("pageshow", () => showBusy(false));
