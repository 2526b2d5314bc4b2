// A small single-page app: a sign-in, and a claim form in a frame of another origin.
import { useEffect, useState } from 'react';
import { createRoot } from 'react-dom/client';

const api = (path, body) =>
  fetch(`/api/${path}`, { method: 'POST', body, headers: { 'x-token': localStorage.token ?? '' } }).then((reply) =>
    reply.json(),
  );

function Portal() {
  const [me, setMe] = useState();
  const [fields, setFields] = useState({ user: '', password: '' });
  useEffect(() => void api('me').then(setMe), []);
  const field = (name) => ({
    value: fields[name],
    onChange: ({ target }) => setFields({ ...fields, [name]: target.value }),
  });

  async function signIn(event) {
    event.preventDefault();
    localStorage.token = (await api('sign-in', JSON.stringify(fields))).token;
    history.pushState(null, '', '/claims');
    setMe(await api('me'));
  }

  if (!me) return <p>Loading</p>;
  if (me.user) {
    return (
      <main>
        <h1>Signed in as {me.user}</h1>
        <iframe title="Claim" src={me.form} width="500" height="300" />
        <a href="/api/receipt">Receipt</a>
      </main>
    );
  }
  return (
    <form onSubmit={signIn}>
      <input placeholder="User" {...field('user')} />
      <input placeholder="Password" type="password" {...field('password')} />
      <button type="submit">Sign in</button>
    </form>
  );
}

function Claim() {
  const [kind, setKind] = useState();
  const [isOpen, setOpen] = useState(false);
  const [file, setFile] = useState();
  const [filed, setFiled] = useState();
  const choose = (choice) => [setKind(choice), setOpen(false)];
  const item = (choice) => (
    <div key={choice} style={{ cursor: 'pointer' }} onPointerUp={() => choose(choice)}>
      {choice}
    </div>
  );
  const send = async () => setFiled(await api('claim', `${kind}: ${await file.text()}`));

  return (
    <>
      <div style={{ cursor: 'pointer' }} onPointerUp={() => setOpen(!isOpen)}>
        {kind ?? 'Choose a kind'}
      </div>
      {isOpen && ['Meals', 'Travel'].map(item)}
      <label>
        Attach a bill
        <input type="file" hidden onChange={({ target }) => setFile(target.files[0])} />
      </label>
      <button type="button" disabled={!kind || !file} onClick={send}>
        Send
      </button>
      {filed && <p>Filed as {filed.number}</p>}
    </>
  );
}

createRoot(document.getElementById('root')).render(location.pathname === '/claim' ? <Claim /> : <Portal />);
