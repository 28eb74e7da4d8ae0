// What the fake providers share. A fake sends no notice by itself: a test asks for one under
// /control/, and delivers it when and as often as it likes.
//
// Every fake has these controls, so that one suite can run against each. `id` names a checkout.
//   settings {origin}            gives the environment of a shop that uses this fake
//   mistakes                     gives wrong settings, by what a check of them should find
//   visit {action}               the buyer follows the shop's payment action; gives the id
//   decline {id}                 the buyer's attempt fails
//   pay {ids, amount?}           the buyer pays them all at one instant
//   notice {id, forged?}         gives {path, headers, body}; a forged one always claims payment
//   refund_there {id, amount}    the merchant refunds at the provider; gives the notice of it
//   report {id}                  gives {status, refunds}: open, paid or closed, and the amounts returned
//   trouble {id, kind}           down, refuse_refunds, down_after_refund, a kind of its own, or null for none
import { createServer } from "node:http";
import { createRequire } from "node:module";
import { text } from "node:stream/consumers";

/** Loads a package from among the frontend's development tools. */
export const require = createRequire(new URL("../../../../frontend/package.json", import.meta.url));

export const now = () => Math.floor(Date.now() / 1000);

/** The kind of trouble that each checkout has, by its id. */
export const troubles = new Map();

/** Call this once a refund has been made. */
export function mayLoseAnswer(id) {
  if (troubles.get(id) !== "down_after_refund") return;
  troubles.set(id, "down");
  throw { hangUp: true };
}

/** `answer` gives or throws `{status, headers, body}`. */
export function serve(controls, answer) {
  const all = { ...controls, trouble: ({ id, kind }) => troubles.set(id, kind) };
  const server = createServer({ keepAliveTimeout: 0 }, async (request, response) => {
    const body = await text(request);
    const url = new URL(request.url, `http://${request.headers.host}`);
    const [, control] = url.pathname.split("/control/");
    let reply;
    try {
      reply = control
        ? { body: JSON.stringify(all[control](JSON.parse(body)) ?? null) }
        : answer({ method: request.method, url, headers: request.headers, body });
    } catch (thrown) {
      if (thrown.hangUp) return response.destroy();
      reply = thrown instanceof Error ? { status: 500, body: thrown.stack } : thrown;
      if (control) reply = { ...reply, status: 500 };
      console.error(request.method, url.pathname, reply.body);
    }
    response.writeHead(reply.status ?? 200, reply.headers).end(reply.body);
  });
  server.listen(0, "127.0.0.1", () => console.log(`Listening on http://127.0.0.1:${server.address().port}`));
}
