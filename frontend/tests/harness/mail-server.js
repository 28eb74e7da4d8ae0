// A mail server on loopback that keeps what it is sent.
import { once } from 'node:events';
import { createServer } from 'node:net';
import { createInterface } from 'node:readline';

/** It has no mailbox whose name starts with `nobody`. */
export async function startMailServer() {
  /** @type {string[]} */
  const mails = [];
  const server = createServer((socket) => {
    socket.unref();
    const say = (/** @type {string} */ reply) => socket.write(`${reply}\r\n`);
    /** The lines of the mail that is arriving. @type {string[] | undefined} */
    let lines;
    say('220 mail.example.com');
    const input = createInterface({ input: socket, crlfDelay: Infinity });
    input.on('error', () => socket.destroy());
    input.on('line', (line) => {
      if (lines && line !== '.') lines.push(line);
      else if (lines) {
        mails.push(lines.join('\n'));
        lines = undefined;
        say('250 Queued');
      } else if (line === 'DATA') {
        lines = [];
        say('354 Go on');
      } else if (line === 'QUIT') socket.end('221 Bye\r\n');
      else if (line.startsWith('RCPT TO:<nobody')) say('550 5.1.1 No such mailbox');
      else
        say(
          /^(EHLO |MAIL FROM:<|RCPT TO:<|RSET$|NOOP$)/.test(line)
            ? '250 OK'
            : '500 Unknown command',
        );
    });
  });
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  return { url: `smtp://127.0.0.1:${Object(server.address()).port}`, mails };
}
