// Goes back to the conversation as soon as the server answers.
setInterval(async () => {
  const response = await fetch("/healthz").catch(() => null);
  if (response?.ok) location.replace("/chat/");
}, 3000);
