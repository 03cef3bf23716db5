// What every page gets: times in the reader's own zone, and passkey failures put into words.

const format = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });
for (const time of document.querySelectorAll("time[datetime]")) {
  time.title = time.textContent;
  time.textContent = format.format(new Date(time.dateTime));
}

document.addEventListener("allauth.error", (event) => {
  event.preventDefault();
  const notice = document.getElementById("passkey-error");
  notice.hidden = false;
  notice.textContent =
    event.detail.exception.name === "InvalidStateError"
      ? "This device already holds a passkey for your account."
      : "No passkey was used. It may have been cancelled, or be on another device. Try again.";
});

// Enter in the name field would send the form with no passkey in it.
const create = document.getElementById("create_passkey");
create?.form.addEventListener("submit", (event) => {
  event.preventDefault();
  create.click();
});
