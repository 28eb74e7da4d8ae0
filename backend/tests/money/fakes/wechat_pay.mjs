// The part of WeChat Pay that the shop uses, with state, and WeChat's way of naming a user. The package
// wechatpay-axios-plugin checks all that the shop signs, and signs and encrypts all that the shop checks.
// Arguments: a folder for the keys, and `key` or `certificate`.
import assert from "node:assert/strict";
import { isIP } from "node:net";
import { file, newKeys } from "./keys.mjs";
import { mayLoseAnswer, now, require, serve, troubles } from "./server.mjs";

const { Aes, Formatter, Rsa } = require("wechatpay-axios-plugin");
const [mchid, appid, APP_SECRET] = ["1900000001", "wx0000000000000001", "app-secret"];
const API_V3_KEY = "0123456789abcdefghijklmnopqrstuv";
const MERCHANT_SERIAL = "0A57F09EFDC096DE15EBE81A47057A7232F1B8E1";
const usesCertificates = process.argv[3] === "certificate";
const SERIAL = usesCertificates ? "5157F09EFDC096DE15EBE81A47057A7232F1B8E2" : "PUB_KEY_ID_0119000000012027010400000001";
const [merchant, platform] = [newKeys("merchant"), newKeys("platform")];

const orders = new Map();
const refunds = new Map();
const links = new Map();
const codes = new Set();

function need(condition, code = "PARAM_ERROR", status = 400) {
  if (!condition) throw { status, body: JSON.stringify({ code, message: "请求未被受理" }) };
}
const has = (object, names) => need(`${Object.keys(object).sort()}` === `${names.split(" ").sort()}`);

function signed(body, keys = platform) {
  const [at, nonce] = [now(), Formatter.nonce()];
  const headers = {
    "content-type": "application/json",
    "wechatpay-timestamp": `${at}`,
    "wechatpay-nonce": nonce,
    "wechatpay-serial": SERIAL,
    "wechatpay-signature": Rsa.sign(Formatter.response(at, nonce, body), keys.secret),
  };
  return { headers, body };
}

function authenticate({ method, url, headers, body }) {
  need(headers["user-agent"] && headers.accept === "application/json", "INVALID_REQUEST");
  need(method === "GET" || headers["content-type"] === "application/json", "INVALID_REQUEST");
  need(usesCertificates || headers["wechatpay-serial"] === SERIAL);
  const [scheme, list] = headers.authorization.split(" ");
  const said = Object.fromEntries([...list.matchAll(/(\w+)="(.*?)"/g)].map(([, name, value]) => [name, value]));
  const message = Formatter.request(method, url.pathname + url.search, said.timestamp, said.nonce_str, body);
  const isKnown = scheme === "WECHATPAY2-SHA256-RSA2048" && said.mchid === mchid && said.serial_no === MERCHANT_SERIAL;
  need(isKnown && Math.abs(said.timestamp - now()) < 300 && Rsa.verify(message, said.signature, merchant.public), "SIGN_ERROR", 401);
}

function place(kind, terms, origin) {
  const { out_trade_no: id, description, amount, time_expire, notify_url, scene_info, payer } = terms;
  const own = { native: "", h5: " scene_info", jsapi: " payer" }[kind];
  has(terms, `appid mchid out_trade_no description time_expire notify_url amount${own}`);
  need(terms.appid === appid && terms.mchid === mchid, "APPID_MCHID_NOT_MATCH");
  need(/^[\w*|-]{6,32}$/.test(id) && Number.isInteger(amount.total) && amount.total > 0 && amount.currency === "CNY");
  need(Buffer.byteLength(description) <= 127 && !/[\u{10000}-\u{10ffff}]/u.test(description));
  need(/^[\d-]{10}T[\d:]{8}\+08:00$/.test(time_expire) && Date.parse(time_expire) > Date.now());
  need(/^https:\/\/[^?]+$/.test(notify_url) || new URL(notify_url).hostname === "127.0.0.1");
  need(kind !== "h5" || (isIP(scene_info.payer_client_ip) && scene_info.h5_info.type === "Wap"));
  need(kind !== "jsapi" || payer.openid === "openid-of-the-buyer");
  const order = orders.get(id) ?? { ...terms, kind, state: "NOTPAY", total: amount.total };
  need(order.state === "NOTPAY", order.state === "CLOSED" ? "ORDER_CLOSED" : "ORDERPAID");
  need(order.kind === kind && order.total === amount.total && order.description === description, "OUT_TRADE_NO_USED", 403);
  const prepay_id = `wx${Formatter.nonce()}`;
  orders.set(id, order);
  links.set(prepay_id, order);
  return {
    native: { code_url: `weixin://wxpay/bizpayurl?pr=${prepay_id}` },
    h5: { h5_url: `${origin}/checkmweb?prepay_id=${prepay_id}&package=1` },
    jsapi: { prepay_id },
  }[kind];
}

function find(id) {
  need(troubles.get(id) !== "down", "SYSTEM_ERROR", 500);
  need(orders.has(id), "ORDER_NOT_EXIST", 404);
  return orders.get(id);
}

// With a coupon the buyer pays less than the merchant gets.
const describe = ({ out_trade_no, state, transaction_id, total }) => ({
  appid,
  mchid,
  out_trade_no,
  trade_state: state,
  ...(transaction_id && { transaction_id, amount: { total, payer_total: total - 1, currency: "CNY" } }),
});
const refundsOf = (order) => [...refunds.values()].filter((one) => one.out_trade_no === order.out_trade_no && one.status !== "CLOSED");

function refund(terms) {
  has(terms, "transaction_id out_refund_no amount");
  const { transaction_id, out_refund_no: name, amount } = terms;
  const order = find([...orders.values()].find((one) => one.transaction_id === transaction_id)?.out_trade_no);
  const { out_trade_no } = order;
  need(/^[\w*|@-]{1,64}$/.test(name) && amount.currency === "CNY" && amount.refund > 0);
  need(amount.total === order.total, "INVALID_REQUEST");
  if (!refunds.has(name)) {
    need(troubles.get(out_trade_no) !== "refuse_refunds", "NOT_ENOUGH", 403);
    need(refundsOf(order).reduce((sum, one) => sum + one.amount.refund, amount.refund) <= order.total, "INVALID_REQUEST");
    refunds.set(name, { ...terms, out_trade_no, status: troubles.get(out_trade_no) === "close_refunds" ? "CLOSED" : "SUCCESS" });
    order.state = "REFUND";
    mayLoseAnswer(out_trade_no);
  }
  need(refunds.get(name).amount.refund === amount.refund, "INVALID_REQUEST");
  // The first answer only says that the refund was accepted.
  return { ...refunds.get(name), status: "PROCESSING" };
}

const api = {
  "POST /v3/pay/transactions/(native|h5|jsapi)": (kind, terms, url) => place(kind, terms, url.origin),
  "GET /v3/pay/transactions/out-trade-no/(\\w+)"(id, _, url) {
    need(url.searchParams.get("mchid") === mchid);
    return describe(find(id));
  },
  "POST /v3/pay/transactions/out-trade-no/(\\w+)/close"(id, terms) {
    need(terms.mchid === mchid);
    need(!find(id).transaction_id, "ORDERPAID");
    find(id).state = "CLOSED";
  },
  "POST /v3/refund/domestic/refunds": (_, terms) => refund(terms),
  "GET /v3/refund/domestic/refunds/(.+)"(name) {
    const found = refunds.get(decodeURIComponent(name));
    need(found, "RESOURCE_NOT_EXISTS", 404);
    find(found.out_trade_no);
    return found;
  },
};

/** Where WeChat sends the browser back to. */
function authorize(url) {
  const query = Object.fromEntries(url.searchParams);
  assert.equal(`${Object.keys(query)}`, "appid,redirect_uri,response_type,scope,state");
  assert.deepEqual([query.appid, query.response_type, query.scope], [appid, "code", "snsapi_base"]);
  const code = Formatter.nonce();
  codes.add(code);
  return `${query.redirect_uri}?code=${code}&state=${query.state}`;
}

function nameUser(query) {
  const isKnown = query.appid === appid && query.secret === APP_SECRET && query.grant_type === "authorization_code";
  return isKnown && codes.delete(query.code) ? { openid: "openid-of-the-buyer" } : { errcode: 40029, errmsg: "invalid code" };
}

function answer(request) {
  const { method, url, headers, body } = request;
  if (url.pathname === "/connect/oauth2/authorize") return { status: 302, headers: { location: authorize(url) } };
  if (url.pathname === "/sns/oauth2/access_token") return { body: JSON.stringify(nameUser(Object.fromEntries(url.searchParams))) };
  if (method === "GET" && !url.pathname.startsWith("/v3/")) {
    need(url.pathname === "/checkmweb" && headers.referer);
    return { headers: { "content-type": "text/plain" }, body: `Sent by ${headers.referer}` };
  }
  authenticate(request);
  for (const [route, handle] of Object.entries(api)) {
    const match = `${method} ${url.pathname}`.match(`^${route}$`);
    if (!match) continue;
    const result = handle(match[1], body && JSON.parse(body), url);
    return result ? signed(JSON.stringify(result)) : { status: 204, ...signed("") };
  }
  need(false, "NOT_FOUND", 404);
}

function noticeOf(order, event_type, about, { forged, key = API_V3_KEY } = {}) {
  const [nonce, associated_data] = [Formatter.nonce(12), event_type.split(".")[0].toLowerCase()];
  const ciphertext = Aes.AesGcm.encrypt(JSON.stringify(about), key, nonce, associated_data);
  const resource = { algorithm: "AEAD_AES_256_GCM", ciphertext, nonce, associated_data };
  const body = JSON.stringify({ event_type, resource_type: "encrypt-resource", summary: "通知", resource });
  return { path: new URL(order.notify_url).pathname, ...signed(body, forged ? merchant : platform) };
}

/** The order that a buyer reaches by following the shop's payment action. */
function look({ action: { type, url, parameters } }) {
  if (type === "wechat_jsapi") {
    const { appId, timeStamp, nonceStr, signType, paySign } = parameters;
    const message = Formatter.joinedByLineFeed(appId, timeStamp, nonceStr, parameters.package);
    assert.ok(appId === appid && signType === "RSA" && Rsa.verify(message, paySign, merchant.public));
  }
  const order = links.get((parameters?.package ?? url).match(/=(wx\w+)/)[1]);
  assert.equal(order.kind, { qr_code: "native", redirect: "h5", wechat_jsapi: "jsapi" }[type]);
  return order;
}

const platformFile = (name, keys) =>
  file(name, usesCertificates ? merchant.certificate("/CN=Last year", "01") + keys.certificate("/CN=Platform", SERIAL) : keys.public);

const controls = {
  settings: ({ origin }) => ({
    FLASHSALE_WECHAT_PAY_URL: origin,
    FLASHSALE_WECHAT_API_URL: origin,
    FLASHSALE_WECHAT_OPEN_URL: origin,
    FLASHSALE_WECHAT_MERCHANT_ID: mchid,
    FLASHSALE_WECHAT_APP_ID: appid,
    FLASHSALE_WECHAT_APP_SECRET: APP_SECRET,
    FLASHSALE_WECHAT_API_V3_KEY: API_V3_KEY,
    FLASHSALE_WECHAT_PRIVATE_KEY: merchant.secretFile,
    FLASHSALE_WECHAT_CERT: file("merchant.crt", merchant.certificate(`/CN=${mchid}`, MERCHANT_SERIAL)),
    FLASHSALE_WECHAT_PUBLIC_KEY: platformFile("platform.pem", platform),
    FLASHSALE_WECHAT_PUBLIC_KEY_ID: usesCertificates ? undefined : SERIAL,
  }),
  mistakes: () => ({
    key_refused: { FLASHSALE_WECHAT_PRIVATE_KEY: platform.secretFile },
    answer_not_genuine: { FLASHSALE_WECHAT_PUBLIC_KEY: platformFile("own.pem", merchant) },
    refused: { FLASHSALE_WECHAT_APP_ID: "wx0000000000000002" },
  }),
  visit: (asked) => look(asked).out_trade_no,
  decline: ({ id }) => describe(orders.get(id)),
  pay: ({ ids, amount }) =>
    ids.map((id) => {
      const order = orders.get(id);
      assert.equal(order.state, "NOTPAY");
      const transaction_id = `42000${`${[...orders.keys()].indexOf(id)}`.padStart(23, "0")}`;
      return describe(Object.assign(order, { state: "SUCCESS", transaction_id, total: amount ?? order.total }));
    }),
  notice({ id, changes, ...how }) {
    const order = { ...orders.get(id), ...(how.forged && { state: "SUCCESS", transaction_id: "4200099" }) };
    return noticeOf(order, "TRANSACTION.SUCCESS", { ...describe(order), ...changes }, how);
  },
  refund_there({ id, amount }) {
    const order = orders.get(id);
    const { transaction_id, total } = order;
    const made = refund({ transaction_id, out_refund_no: `merchant_${refunds.size}`, amount: { refund: amount, total, currency: "CNY" } });
    return noticeOf(order, "REFUND.SUCCESS", { ...made, mchid, refund_status: "SUCCESS" });
  },
  report({ id }) {
    const order = orders.get(id);
    const status = { NOTPAY: "open", CLOSED: "closed" }[order.state] ?? "paid";
    return { status, refunds: refundsOf(order).map((one) => one.amount.refund) };
  },

  look,
  authorize: ({ url }) => new URL(authorize(new URL(url))).searchParams.get("code"),
};

serve(controls, answer);
