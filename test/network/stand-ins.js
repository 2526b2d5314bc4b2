const forecast = JSON.stringify({ current_condition: [{ temp_C: '7' }] });
const results = '<div class="result"><a class="result__a" href="https://owls.example.com/">Owls hoot</a></div>';

/** A handler that every web tool is content with: it is the weather service, DuckDuckGo, and a page. */
export function answerAll({ url }, response) {
  const [type, body] = url.includes('format=j1') ? ['application/json', forecast] : ['text/html', results];
  response.writeHead(200, { 'content-type': type }).end(body);
}

/** Files for a made-up home, whose system opener writes its arguments to `opened` there. */
export const opener = {
  [`bin/${process.platform === 'darwin' ? 'open' : 'xdg-open'}`]: `#!/bin/sh\nprintf '%s\\n' "$@" > "$HOME/opened"`,
};
