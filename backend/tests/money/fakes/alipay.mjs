// The part of Alipay's gateway that the shop uses, with state. Alipay's own package checks each
// signature of the shop's, names the certificates, and must accept all that is signed here.
// Arguments: a folder for the keys, and `key` or `certificate`.
import assert from "node:assert/strict";
import { createSign } from "node:crypto";
import { file, newKeys } from "./keys.mjs";
import { mayLoseAnswer, require, serve, troubles } from "./server.mjs";

const { AlipaySdk } = require("alipay-sdk");
const APP_ID = "2021000000000001";
const usesCertificates = process.argv[3] === "certificate";
const [app, alipay] = [newKeys("app"), newKeys("alipay")];

/** Alipay's key tool writes bare base64. */
const bare = (pem) => pem.replace(/-----.*-----|\n/g, "");
const issuer = (name) => `/C=CN/O=Example Financial/OU=Certification Authority/CN=${name}`;
const files = usesCertificates && {
  appCertPath: file("app.crt", app.certificate(issuer("Class 1 R1"), "20260104a1b2c3d4e5f60718293a4b5c")),
  alipayPublicCertPath: file(
    "alipay.crt",
    alipay.certificate(issuer("Class 2 R1"), "0123") + app.certificate(issuer("Its issuer"), "02"),
  ),
  // The real file also starts with a certificate that is not RSA, which has no part in its name.
  alipayRootCertPath: file(
    "root.crt",
    newKeys("other", "ec").certificate(issuer("Root S1"), "01") +
      alipay.certificate(issuer("Root R1"), "f1e2d3c4b5a69788") +
      alipay.certificate(issuer("Root R2"), "7a"),
  ),
};
const sdk = (options) => new AlipaySdk({ appId: APP_ID, keyType: "PKCS8", ...options });
const asMerchant = sdk({ privateKey: app.secret, ...(files || { alipayPublicKey: alipay.public }) });
const asAlipay = sdk({ privateKey: alipay.secret, alipayPublicKey: app.public });

const trades = new Map();
const links = new Map();
const sign = (text, keys = alipay) => createSign("RSA-SHA256").update(text).sign(keys.secret, "base64");
const yuan = (fen) => (fen / 100).toFixed(2);
const instant = (time) => (/^\d{4}-\d\d-\d\d \d\d:\d\d:\d\d$/.test(time) ? Date.parse(`${time}+08:00`) : Number.NaN);

class Refusal extends Error {
  constructor(sub_code, code = "40004") {
    super(sub_code);
    this.answer = { code, msg: "Business Failed", sub_code, sub_msg: "业务处理失败" };
  }
}
function need(condition, subCode = "ACQ.INVALID_PARAMETER", code = undefined) {
  if (!condition) throw new Refusal(subCode, code);
}
function fen(amount) {
  need(/^\d+(\.\d\d?)?$/.test(amount) && amount > 0);
  return Math.round(amount * 100);
}
const only = (object, names) => need(Object.keys(object).every((name) => names.split(" ").includes(name)));

/** Checks what every call has, and gives its `biz_content`. */
function contentOf({ sign: signature, ...signed }) {
  need(signed.app_id === APP_ID, "isv.invalid-app-id", "40002");
  need(signed.sign_type === "RSA2" && signed.version === "1.0" && signed.charset === "utf-8", "isv.invalid-parameter", "40002");
  need(Math.abs(instant(signed.timestamp) - Date.now()) < 900_000, "isv.invalid-timestamp", "40002");
  need(signed.app_cert_sn === asMerchant.config.appCertSn, "isv.app-cert-not-exist", "40002");
  need(signed.alipay_root_cert_sn === asMerchant.config.alipayRootCertSn, "isv.invalid-alipay-root-cert-sn", "40002");
  need(asAlipay.notifyRSACheck(signed, signature, "RSA2", true), "isv.invalid-signature", "40002");
  return JSON.parse(signed.biz_content);
}

/** The buyer opens a link. There is no trade until they sign in or scan. */
function look(url) {
  const parameters = Object.fromEntries(new URL(url).searchParams);
  const { method, notify_url, return_url } = parameters;
  const content = contentOf(parameters);
  const product = { "alipay.trade.page.pay": "FAST_INSTANT_TRADE_PAY", "alipay.trade.wap.pay": "QUICK_WAP_WAY" }[method];
  only(content, `out_trade_no total_amount subject time_expire product_code${method.includes("wap") ? " quit_url" : ""}`);
  need(product && content.product_code === product && /^\w{1,64}$/.test(content.out_trade_no));
  need(/^[^/=&]+$/.test(content.subject) && Buffer.byteLength(content.subject) <= 256);
  need([notify_url, return_url].every((one) => /^https?:\/\/.{1,248}$/.test(one)));
  const lifetime = instant(content.time_expire) - instant(parameters.timestamp);
  need(lifetime >= 60_000 && lifetime <= 15 * 86_400_000 && instant(content.time_expire) > Date.now());
  const link = { ...content, method, notify_url, return_url, total: fen(content.total_amount) };
  links.set(link.out_trade_no, link);
  return link;
}

function signIn(id) {
  const trade_no = `20270104220014${`${trades.size}`.padStart(14, "0")}`;
  if (!trades.has(id)) trades.set(id, { ...links.get(id), trade_no, status: "WAIT_BUYER_PAY", refunds: new Map() });
  return trades.get(id);
}

function find({ out_trade_no, trade_no }) {
  const trade = trades.get(out_trade_no) ?? [...trades.values()].find((one) => one.trade_no === trade_no);
  need(troubles.get(trade?.out_trade_no) !== "down", "isp.unknow-error", "20000");
  need(trade, "ACQ.TRADE_NOT_EXIST");
  return trade;
}

const refunded = (trade) => [...trade.refunds.values()].reduce((sum, amount) => sum + amount, 0);
const numbers = ({ trade_no, out_trade_no }) => ({ trade_no, out_trade_no });
const describe = (trade) => ({ ...numbers(trade), trade_status: trade.status, total_amount: yuan(trade.total) });

function refund(trade, name, amount) {
  const isNew = !trade.refunds.has(name);
  if (isNew) {
    need(/^\w{1,64}$/.test(name));
    need(trade.status === "TRADE_SUCCESS", "ACQ.TRADE_STATUS_ERROR");
    need(troubles.get(trade.out_trade_no) !== "refuse_refunds", "ACQ.SELLER_BALANCE_NOT_ENOUGH");
    need(refunded(trade) + amount <= trade.total, "ACQ.REFUND_AMT_NOT_EQUAL_TOTAL");
    trade.refunds.set(name, amount);
    if (refunded(trade) === trade.total) trade.status = "TRADE_CLOSED";
    mayLoseAnswer(trade.out_trade_no);
  }
  need(trade.refunds.get(name) === amount, "ACQ.DISCORDANT_REPEAT_REQUEST");
  return { ...numbers(trade), fund_change: isNew ? "Y" : "N", refund_fee: yuan(refunded(trade)) };
}

const api = {
  "alipay.trade.query": (content) => describe(find(content)),
  "alipay.trade.close"(content) {
    const trade = find(content);
    need(trade.status === "WAIT_BUYER_PAY", "ACQ.TRADE_STATUS_ERROR");
    trade.status = "TRADE_CLOSED";
    return numbers(trade);
  },
  "alipay.trade.refund": (content) => refund(find(content), content.out_request_no, fen(content.refund_amount)),
  // A refund that was never made is a success with nothing in it.
  "alipay.trade.fastpay.refund.query"(content) {
    const trade = find(content);
    const amount = trade.refunds.get(content.out_request_no);
    return amount && { ...numbers(trade), refund_amount: yuan(amount), refund_status: "REFUND_SUCCESS" };
  },
};

function answer({ method, url, body }) {
  if (method === "GET") return { headers: { "content-type": "text/plain" }, body: look(url).method };
  const parameters = Object.fromEntries([...url.searchParams, ...new URLSearchParams(body)]);
  let result;
  try {
    // The gateway needs the character set before it reads the body.
    need(url.searchParams.has("charset"), "isv.invalid-signature", "40002");
    const content = contentOf(parameters);
    only(content, "out_trade_no trade_no out_request_no refund_amount");
    need(api[parameters.method], "isv.invalid-method", "40002");
    result = { code: "10000", msg: "Success", ...api[parameters.method](content), link: "https://example.com/" };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    result = error.answer;
  }
  // Alipay escapes slashes, so an answer that is parsed and written again no longer matches.
  const [name, inner] = [`${parameters.method.replaceAll(".", "_")}_response`, JSON.stringify(result).replaceAll("/", "\\/")];
  if (result.sub_code === "isv.invalid-app-id") return { body: `{"${name}":${inner}}` };
  const serial = usesCertificates ? `"alipay_cert_sn":"${asMerchant.config.alipayCertSn}",` : "";
  const signature = sign(inner);
  const text = `{"${name}":${inner},${serial}"sign":"${signature}"}`;
  asMerchant.checkResponseSign(text, name, signature, "");
  return { headers: { "content-type": "text/html;charset=utf-8" }, body: text };
}

function noticeOf(trade, more, forged) {
  const { subject, notify_url } = trade;
  const fields = { notify_type: "trade_status_sync", charset: "utf-8", app_id: APP_ID, subject, ...describe(trade), ...more };
  const text = Object.keys(fields).sort().map((name) => `${name}=${fields[name]}`).join("&");
  const signature = sign(text, forged ? app : alipay);
  assert.equal(asMerchant.notifyRSACheck(fields, signature, "RSA2", true), !forged);
  return {
    path: new URL(notify_url).pathname,
    headers: { "content-type": "application/x-www-form-urlencoded; charset=utf-8" },
    body: `${new URLSearchParams({ ...fields, sign_type: "RSA2", sign: signature })}`,
  };
}

const controls = {
  settings: ({ origin }) => ({
    FLASHSALE_ALIPAY_GATEWAY_URL: `${origin}/gateway.do`,
    FLASHSALE_ALIPAY_APP_ID: APP_ID,
    FLASHSALE_ALIPAY_PRIVATE_KEY: file("app.txt", bare(app.secret)),
    FLASHSALE_ALIPAY_PUBLIC_KEY: files.alipayPublicCertPath ?? file("alipay.txt", bare(alipay.public)),
    FLASHSALE_ALIPAY_APP_CERT: files.appCertPath,
    FLASHSALE_ALIPAY_ROOT_CERT: files.alipayRootCertPath,
  }),
  mistakes: () => ({
    key_refused: { FLASHSALE_ALIPAY_PRIVATE_KEY: alipay.secretFile },
    answer_not_genuine: { FLASHSALE_ALIPAY_PUBLIC_KEY: file("own.pem", app.public) },
  }),
  visit: ({ action }) => signIn(look(action.url).out_trade_no).out_trade_no,
  decline: ({ id }) => describe(signIn(id)),
  pay: ({ ids, amount }) =>
    ids.map(signIn).map((trade) => {
      assert.equal(trade.status, "WAIT_BUYER_PAY");
      return describe(Object.assign(trade, { status: "TRADE_SUCCESS", total: amount ?? trade.total }));
    }),
  notice: ({ id, forged, changes }) =>
    noticeOf(trades.get(id), { ...changes, ...(forged && { trade_status: "TRADE_SUCCESS" }) }, forged),
  refund_there({ id, amount }) {
    const trade = trades.get(id);
    const out_biz_no = `merchant_${trade.refunds.size}`;
    return noticeOf(trade, { out_biz_no, refund_fee: refund(trade, out_biz_no, amount).refund_fee });
  },
  report({ id }) {
    const { status, refunds } = trades.get(id);
    const named = { WAIT_BUYER_PAY: "open", TRADE_SUCCESS: "paid", TRADE_CLOSED: refunds.size ? "paid" : "closed" };
    return { status: named[status], refunds: [...refunds.values()] };
  },

  look: ({ action }) => look(action.url),
};

serve(controls, answer);
