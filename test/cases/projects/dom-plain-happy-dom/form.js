export function showForm({ document, FormData, localStorage }, titles) {
  const heading = `${titles.length} offers`;
  const page = document.body.appendChild(document.createElement('main'));
  page.innerHTML = '<h1></h1><ul></ul><form><input name="who" aria-label="Name"><button>Send</button></form><p></p>';
  page.querySelector('h1').textContent = heading;
  const template = document.createElement('template');
  template.innerHTML = '<li><b></b></li>';
  for (const title of titles) {
    if (title.length < 4) continue;
    const item = template.content.firstChild.cloneNode(true);
    const code = title.slice(0, 1);
    const width = title.length * 2;
    item.firstChild.append(title);
    item.dataset.code = code;
    item.style.width = `${width}px`;
    item.classList.toggle('long', title.length > 9);
    page.querySelector('ul').append(item);
  }
  const form = page.querySelector('form');
  form.addEventListener('submit', (event) => {
    event.preventDefault();
    const who = new FormData(form).get('who').slice(1);
    localStorage.setItem('who', who);
    localStorage.setItem('heading', heading);
    page.lastChild.textContent = `Thank you, ${localStorage.getItem('who')}`;
  });
  return page;
}
