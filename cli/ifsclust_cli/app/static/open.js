// The first screen takes files that are chosen or dropped, and cells that are pasted.

const opening = () => document.querySelector("#opening");

function send(form) {
  const size = [...form.elements.file.files].reduce((sum, file) => sum + file.size, 0);
  if (size > Number(form.dataset.limit)) {
    document.dispatchEvent(new CustomEvent("refused", { detail: form.dataset.tooLarge }));
  } else {
    form.requestSubmit();
  }
  // Choosing the same file again, once it is mended, must count as a change.
  form.elements.file.value = "";
}

document.addEventListener("change", ({ target }) => {
  if (target.id === "file") send(target.form);
});

// A file that is dropped on a later screen must not make the browser leave the app.
for (const type of ["dragover", "dragleave", "drop"]) {
  document.addEventListener(type, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    const form = opening();
    form?.classList.toggle("over", type === "dragover");
    if (form && type === "drop") {
      form.elements.file.files = event.dataTransfer.files;
      send(form);
    }
  });
}

document.addEventListener("paste", (event) => {
  const form = opening();
  if (form && event.target !== form.elements.cells) {
    form.elements.cells.value = event.clipboardData.getData("text/plain");
    form.elements.cells.dispatchEvent(new Event("input", { bubbles: true }));
    form.querySelector("#use-cells").focus();
  }
});
