// The part of Stripe that the shop uses, with state. Stripe's own package gives the types that requests
// must have, and signs the events. The key says whether it is in test mode.
import { mayLoseAnswer, now, require, serve, troubles } from "./fakes/server.mjs";
import { faultOf, nest } from "./fakes/stripe_types.mjs";

const Stripe = require("stripe");
const [key, webhookSecret] = process.argv.slice(2);
const livemode = key.includes("_live_");
const CALLS_PER_SECOND = { endpoint: 25, all: livemode ? 100 : 25 };

const state = {
  sessions: {},
  refunds: [],
  disputes: [],
  calls: [],
  down: false,
  // How many of the next new sessions are refused as if others were using the account's rate.
  busy: 0,
  new_refunds: "succeeded",
  // Release 0.1.0 needs an account that has this off.
  managed_payments: true,
};
const answered = new Map();

const refuse = (status, message, code) => {
  throw { status, body: JSON.stringify({ error: { type: "invalid_request_error", message, code } }) };
};
const session = (id) => state.sessions[id] ?? refuse(404, "No such checkout session", "resource_missing");
const openSession = (id) => (session(id).status === "open" ? session(id) : refuse(400, "The session is not open"));
const of = (all, payment) => all.filter((one) => one.payment_intent === payment);
const standingRefunds = (payment) => of(state.refunds, payment).filter((one) => one.status !== "failed");

function list(all, { payment_intent, created, starting_after, limit = 10 }) {
  if (limit > 100) refuse(400, "limit must be at most 100");
  const found = (payment_intent ? of(all, payment_intent) : all).filter((one) => !(one.created < created?.gte)).reverse();
  const rest = found.slice(found.findIndex((one) => one.id === starting_after) + 1);
  return { object: "list", has_more: rest.length > limit, data: rest.slice(0, limit) };
}

function createSession(form) {
  if (form.managed_payments ? form.managed_payments.enabled === "true" : state.managed_payments) {
    refuse(400, "Managed Payments needs a tax code for each product");
  }
  const lifetime = Number(form.expires_at) - now();
  if (!(lifetime >= 1800 && lifetime <= 86400)) refuse(400, "expires_at is out of range");
  if (form.mode !== "payment" || !URL.canParse(form.success_url)) refuse(400, "Not a hosted payment");
  if (!/^[!-~]+@[!-~]+$/.test(form.customer_email ?? "a@b")) refuse(400, "Invalid email address", "email_invalid");
  const items = Object.values(form.line_items ?? refuse(400, "Missing line_items", "parameter_missing"));
  const [currency, other] = new Set(items.map((item) => item.price_data.currency));
  if (other) refuse(400, "All items must have one currency");
  const amount = items.reduce((sum, item) => sum + item.quantity * item.price_data.unit_amount, 0);
  if (!(amount >= 50)) refuse(400, "The total is too small", "amount_too_small");
  const id = `cs_${livemode ? "live" : "test"}_${Object.keys(state.sessions).length}`;
  state.sessions[id] = {
    id,
    object: "checkout.session",
    livemode,
    url: `https://checkout.example/c/pay/${id}`,
    status: "open",
    payment_status: "unpaid",
    payment_intent: null,
    amount_total: amount,
    currency,
    client_reference_id: form.client_reference_id,
    success_url: form.success_url,
  };
  return state.sessions[id];
}

function createRefund({ payment_intent, amount, metadata = {} }) {
  const [paid] = of(Object.values(state.sessions), payment_intent);
  if (paid?.payment_status !== "paid") refuse(400, "This payment has no successful charge");
  if (troubles.get(paid.id) === "refuse_refunds") refuse(400, "Insufficient funds", "balance_insufficient");
  if (of(state.disputes, payment_intent).some((one) => one.status !== "won")) {
    refuse(400, "The charge has been charged back", "charge_disputed");
  }
  const left = standingRefunds(payment_intent).reduce((rest, refund) => rest - refund.amount, paid.amount_total);
  if (left === 0) refuse(400, "The charge has already been refunded", "charge_already_refunded");
  if (amount > left || amount < 1) refuse(400, "The amount is more than is left", "amount_too_large");
  const refund = {
    id: `re_${state.refunds.length}`,
    object: "refund",
    payment_intent,
    amount: Number(amount ?? left),
    created: now(),
    status: state.new_refunds,
    metadata,
  };
  state.refunds.push(refund);
  return refund;
}

// Each route has the name of its parameters' type in Stripe's package.
const api = {
  "POST /v1/checkout/sessions": ["SessionCreateParams", createSession],
  "GET /v1/checkout/sessions": ["SessionListParams", (form) => list(Object.values(state.sessions), form)],
  "GET /v1/checkout/sessions/:id": ["SessionRetrieveParams", (_, id) => session(id)],
  "POST /v1/checkout/sessions/:id/expire": [
    "SessionExpireParams",
    (_, id) => Object.assign(openSession(id), { status: "expired", url: null }),
  ],
  "GET /v1/refunds": ["RefundListParams", (form) => list(state.refunds, form)],
  "POST /v1/refunds": ["RefundCreateParams", createRefund],
  "GET /v1/disputes": ["DisputeListParams", (form) => list(state.disputes, form)],
};

function keepToTheRate(route) {
  const recent = state.calls.filter((call) => call.at > Date.now() - 1000);
  if (
    recent.length >= CALLS_PER_SECOND.all ||
    recent.filter((call) => call.route === route).length >= CALLS_PER_SECOND.endpoint ||
    (route === "POST /v1/checkout/sessions" && state.busy > 0 && state.busy--)
  ) {
    refuse(429, "Too many requests", "rate_limit");
  }
}

function answer({ method, url, headers, body }) {
  const form = nest(new URLSearchParams(body || url.search));
  const id = `${url.pathname} ${form.payment_intent}`.match(/cs_\w+/)?.[0];
  const route = `${method} ${url.pathname.replace(/cs_\w+/, ":id")}`;
  if (state.down || troubles.get(id) === "down") refuse(500, "Something went wrong");
  if (headers.authorization !== `Bearer ${key}`) refuse(401, "Invalid API key");
  if (headers["stripe-version"] !== Stripe.API_VERSION) refuse(400, "The version is not that of the package's types");
  keepToTheRate(route);
  state.calls.push({ route, form, at: Date.now() });
  const [type, handle] = api[route] ?? refuse(404, "Unknown URL");
  const fault = faultOf(form, type);
  if (fault) refuse(400, fault);

  // A key's first answer is given again, even if it was a refusal.
  const once = headers["idempotency-key"];
  const first = answered.get(once);
  if (first) return first.request === body ? first.reply : refuse(400, "The key was used with other parameters");
  let reply;
  try {
    reply = { body: JSON.stringify(handle(form, id)) };
  } catch (refusal) {
    if (refusal instanceof Error) throw refusal;
    reply = refusal;
  }
  if (once) answered.set(once, { request: body, reply });
  if (route === "POST /v1/refunds") mayLoseAnswer(id);
  return reply;
}

function event({ type, object, secret = webhookSecret, age = 0 }) {
  const payload = JSON.stringify({ id: `evt_${now()}`, object: "event", livemode, type, data: { object } }, null, 2);
  return { payload, header: Stripe.webhooks.generateTestHeaderString({ payload, secret, timestamp: now() - age }) };
}

const asNotice = ({ payload, header }) => ({
  path: "/api/v1/stripe/events",
  headers: { "content-type": "application/json; charset=utf-8", "stripe-signature": header },
  body: payload,
});

const completed = (id) => ({ status: "complete", url: null, payment_intent: `pi_${id}` });
const paid = (id) => ({ ...completed(id), payment_status: "paid" });

// What buyers, banks and the merchant do at Stripe.
const controls = {
  settings: ({ origin }) => ({
    FLASHSALE_STRIPE_API_URL: origin,
    FLASHSALE_STRIPE_SECRET_KEY: key,
    FLASHSALE_STRIPE_WEBHOOK_SECRET: webhookSecret,
  }),
  mistakes: () => ({ key_refused: { FLASHSALE_STRIPE_SECRET_KEY: `${key}_revoked` } }),
  visit: ({ action }) => openSession(action.url.split("/").pop()).id,
  decline: ({ id }) => Object.assign(openSession(id), { payment_intent: `pi_${id}` }),
  pay: ({ ids, amount }) => ids.map((id) => Object.assign(openSession(id), paid(id), amount && { amount_total: amount })),
  notice({ id, forged }) {
    const object = { ...session(id), ...(forged && paid(id)) };
    const type = object.status === "complete" ? "checkout.session.completed" : "payment_intent.payment_failed";
    return asNotice(event({ type, object, secret: forged ? "whsec_other" : undefined }));
  },
  refund_there: ({ id, amount }) =>
    asNotice(event({ type: "refund.created", object: createRefund({ payment_intent: `pi_${id}`, amount }) })),
  report: ({ id }) => ({
    status: { open: "open", complete: "paid", expired: "closed" }[session(id).status],
    refunds: standingRefunds(`pi_${id}`).map((refund) => refund.amount),
  }),

  state: (changes) => Object.assign(state, changes),
  complete: ({ id, ...changes }) => Object.assign(openSession(id), completed(id), changes),
  clear: ({ id }) => Object.assign(session(id), { payment_status: "paid" }),
  refund: createRefund,
  end_refund: ({ index, ...changes }) => Object.assign(state.refunds[index], changes),
  dispute({ payment_intent, status }) {
    const dispute = { id: `du_${state.disputes.length}`, object: "dispute", payment_intent, created: now() };
    if (of(state.disputes, payment_intent).length === 0) state.disputes.push(dispute);
    return Object.assign(of(state.disputes, payment_intent)[0], { status });
  },
  event,
};

serve(controls, answer);
