// Keeps the list of alert cards in step with the server, without redrawing one under a finger.
export class Cards {
  #drawn = new Map();
  #clockOffset = 0;

  constructor(list) {
    this.list = list;
    setInterval(() => this.#tellTimes(), 1000);
  }

  show(alerts, serverNow) {
    this.#clockOffset = Date.parse(serverNow) - Date.now();
    const drawn = new Map(alerts.map(({ html }) => [html, this.#drawn.get(html) ?? element(html)]));
    const wanted = [...drawn.values()];
    for (const card of [...this.list.children]) if (!wanted.includes(card)) card.remove();
    wanted.forEach((card, place) => {
      if (this.list.children[place] !== card) this.list.insertBefore(card, this.list.children[place] ?? null);
    });
    this.#drawn = drawn;
    this.#tellTimes();
  }

  #tellTimes() {
    for (const time of this.list.querySelectorAll("[data-since]")) {
      const seconds = Math.max(0, Math.floor((Date.now() + this.#clockOffset - Date.parse(time.dateTime)) / 1000));
      const minutes = Math.floor(seconds / 60);
      const hours = Math.floor(minutes / 60);
      time.textContent = `${hours ? `${hours} h ${minutes % 60} min` : minutes ? `${minutes} min` : `${seconds} s`} ago`;
    }
  }
}

// The server's templates have already escaped the resident's words.
function element(html) {
  const holder = document.createElement("template");
  holder.innerHTML = html;
  return holder.content.firstElementChild;
}
