// Without this script the buttons stay hidden, and the text can be selected by hand.
for (const button of document.querySelectorAll("button[data-copies]")) {
  button.hidden = false;
  button.addEventListener("click", async () => {
    const box = document.getElementById(button.dataset.copies);
    const status = button.nextElementSibling;
    box.select();
    try {
      await navigator.clipboard.writeText(box.value);
      status.textContent = "Copied.";
    } catch {
      status.textContent = "It is selected. Copy it with your keyboard or the menu.";
    }
  });
}
