// One dialog serves every Rename button on the page.

document.addEventListener("click", ({ target }) => {
  if (target.matches("[data-close]")) target.closest("dialog").close();
  if (!target.dataset.renames) return;
  const dialog = document.getElementById("rename");
  const form = dialog.querySelector("form");
  form.dataset.api = `PATCH ${target.dataset.renames}`;
  form.elements.title.value = target.dataset.title;
  form.querySelector(".problem")?.remove();
  target.closest("details").open = false;
  dialog.showModal();
  form.elements.title.select();
});
