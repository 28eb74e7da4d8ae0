// The part of Stripe that the shop uses, with state. It sends no event by itself: a test asks for
// one, signed by Stripe's own package, and delivers it when and as often as it likes.
import { createServer } from "node:http";
import { createRequire } from "node:module";
import { text } from "node:stream/consumers";

const Stripe = createRequire(new URL("../../../frontend/package.json", import.meta.url))("stripe");
const [key, webhookSecret] = process.argv.slice(2);

const state = { sessions: {}, refunds: [], calls: [], down: false, new_refunds: "succeeded" };
const now = () => Math.floor(Date.now() / 1000);
const refuse = (status, message, code) => {
  throw { status, error: { type: "invalid_request_error", message, code } };
};
const session = (id) => state.sessions[id] ?? refuse(404, "No such checkout session", "resource_missing");
const openSession = (id) => (session(id).status === "open" ? session(id) : refuse(400, "The session is not open"));

const api = {
  "POST /v1/checkout/sessions"(form) {
    const item = (name) => form[`line_items[0]${name}`] ?? refuse(400, `Missing ${name}`, "parameter_missing");
    const lifetime = Number(form.expires_at) - now();
    if (!(lifetime >= 1800 && lifetime <= 86400)) refuse(400, "expires_at is out of range");
    if (form.mode !== "payment" || !URL.canParse(form.success_url)) refuse(400, "Not a hosted payment");
    const amount = item("[quantity]") * item("[price_data][unit_amount]");
    if (amount < 50) refuse(400, "The total is too small", "amount_too_small");
    const id = `cs_test_${Object.keys(state.sessions).length}`;
    state.sessions[id] = {
      id,
      object: "checkout.session",
      url: `https://checkout.example/c/pay/${id}`,
      status: "open",
      payment_status: "unpaid",
      payment_intent: null,
      amount_total: amount,
      currency: item("[price_data][currency]"),
      client_reference_id: form.client_reference_id,
      success_url: form.success_url,
    };
    return state.sessions[id];
  },
  "GET /v1/checkout/sessions/:id": (_, id) => session(id),
  "POST /v1/checkout/sessions/:id/expire": (_, id) => Object.assign(openSession(id), { status: "expired", url: null }),
  "GET /v1/refunds": ({ payment_intent }) => ({
    object: "list",
    has_more: false,
    data: state.refunds.filter((refund) => refund.payment_intent === payment_intent).reverse(),
  }),
  "POST /v1/refunds"(form) {
    const { payment_intent } = form;
    const paid = Object.values(state.sessions).find((one) => one.payment_intent === payment_intent);
    if (paid?.payment_status !== "paid") refuse(400, "This payment has no successful charge");
    const standing = state.refunds.filter((one) => one.payment_intent === payment_intent && one.status !== "failed");
    const left = standing.reduce((rest, refund) => rest - refund.amount, paid.amount_total);
    if (left === 0) refuse(400, "The charge has already been refunded", "charge_already_refunded");
    const refund = {
      id: `re_${state.refunds.length}`,
      object: "refund",
      payment_intent,
      amount: Number(form.amount ?? left),
      created: now(),
      status: state.new_refunds,
      metadata: form["metadata[round]"] ? { round: form["metadata[round]"] } : {},
    };
    state.refunds.push(refund);
    return refund;
  },
};

// What buyers, banks and the merchant do at Stripe.
const controls = {
  state: (changes) => Object.assign(state, changes),
  decline: ({ id }) => Object.assign(openSession(id), { payment_intent: `pi_${id}` }),
  complete: ({ id, ...changes }) =>
    Object.assign(openSession(id), { status: "complete", url: null, payment_intent: `pi_${id}` }, changes),
  clear: ({ id }) => Object.assign(session(id), { payment_status: "paid" }),
  refund: api["POST /v1/refunds"],
  end_refund: ({ index, ...changes }) => Object.assign(state.refunds[index], changes),
  event({ type, object, secret = webhookSecret, age = 0 }) {
    const payload = JSON.stringify({ id: `evt_${now()}`, object: "event", type, data: { object } }, null, 2);
    return { payload, header: Stripe.webhooks.generateTestHeaderString({ payload, secret, timestamp: now() - age }) };
  },
};

function answer({ method, url, headers }, body) {
  const { pathname, search } = new URL(url, "http://fake");
  if (pathname.startsWith("/control/")) return controls[pathname.slice("/control/".length)](JSON.parse(body));
  const id = pathname.match(/cs_\w+/)?.[0];
  const route = `${method} ${pathname.replace(/cs_\w+/, ":id")}`;
  state.calls.push({ route, at: Date.now() });
  if (state.down) refuse(500, "Something went wrong");
  if (headers.authorization !== `Bearer ${key}`) refuse(401, "Invalid API key");
  if (!headers["stripe-version"]) refuse(400, "This fake wants a pinned version");
  return (api[route] ?? refuse(404, "Unknown URL"))(Object.fromEntries(new URLSearchParams(body || search)), id);
}

const server = createServer({ keepAliveTimeout: 0 }, async (request, response) => {
  const body = await text(request);
  try {
    response.end(JSON.stringify(answer(request, body)));
  } catch (thrown) {
    response.writeHead(thrown.status ?? 500).end(JSON.stringify({ error: thrown.error ?? { message: `${thrown}` } }));
  }
});
server.listen(0, "127.0.0.1", () => console.log(`Listening on http://127.0.0.1:${server.address().port}`));
