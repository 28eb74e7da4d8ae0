#!/usr/bin/env python3
"""Makes a small shop with release 0.1.0, through its API, and saves what that release stored.

    make_fixture.py BINARY DATA_DIR

BINARY is a build of 0.1.0, and DATA_DIR is a new folder, which is left as a crash would leave it.
The output is shop-0.1.0/ beside this file: database.sql is the database, and shop.json has the
queue, Stripe's side, the credentials, and what 0.1.0 answered to each read.
"""

import base64, contextlib, datetime, http.server, json, pathlib, signal, socket, struct
import subprocess, sys, threading, time, urllib.error, urllib.parse, urllib.request, zlib

HERE = pathlib.Path(__file__).resolve().parent
BINARY, DATA_DIR = sys.argv[1], pathlib.Path(sys.argv[2])
PASSWORD = "correct horse"
SECRET = "whsec_" + base64.b64encode(b"0123456789abcdef" * 2).decode()
ADDRESS = {"name": "张伟", "phone": "138 0013 8000", "country": "CN", "city": "杭州", "line1": "文三路 1 号"}
DAY = 86400

cleanup = contextlib.ExitStack()
opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
ids, tokens, reads = {}, {"visitor": None}, []


def start(*command):
    process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
    cleanup.callback(process.kill)
    return process, process.stdout.readline().split()[-1]


def send(url, method="GET", body=None, headers={}):
    if not isinstance(body, (bytes, type(None))):
        body, headers = json.dumps(body).encode(), {"Content-Type": "application/json", **headers}
    try:
        return opener.open(urllib.request.Request(url, body, headers, method=method)).read()
    except urllib.error.HTTPError as error:
        sys.exit(f"{method} {url}: {error.read().decode()}")


def call(who, method, path, body=None, headers={}):
    if tokens[who]:
        headers = {"Authorization": f"Bearer {tokens[who]}", **headers}
    return json.loads(send(f"{origin}/api/v1{path}", method, body, headers) or "null")


def stripe(action, body):
    return json.loads(send(f"{stripe_origin}/control/{action}", "POST", body))


def sql(query):
    return subprocess.check_output(["psql", "-XAtc", query, urls["database"]], text=True).split()


def until(condition):
    for _ in range(300):
        if condition():
            return
        time.sleep(0.1)
    sys.exit("gave up waiting")


def in_seconds(seconds):
    return datetime.datetime.fromtimestamp(int(time.time() + seconds), datetime.UTC).isoformat()


def png(width, height, pixel):
    def chunk(kind, data):
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    header = chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, 8, 6, 0, 0, 0))
    rows = zlib.compress((b"\0" + bytes(pixel) * width) * height)
    return b"\x89PNG\r\n\x1a\n" + header + chunk(b"IDAT", rows) + chunk(b"IEND", b"")


class Receiver(http.server.BaseHTTPRequestHandler):
    """Takes webhooks and text messages, but turns reminders away, so that their jobs stay."""

    def do_POST(self):
        message = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.send_response(500 if message["type"] == "message.reminder" else 204)
        self.end_headers()

    def log_message(self, *_):
        pass


def ask_jetstream(subject, body=""):
    url = urllib.parse.urlparse(urls["nats"])
    with socket.create_connection((url.hostname, url.port)) as link:
        hello = json.dumps({"verbose": False, "user": url.username, "pass": url.password})
        request = f"PUB $JS.API.{subject} reply {len(body)}\r\n{body}\r\n"
        link.sendall(f"CONNECT {hello}\r\nSUB reply 1\r\n{request}".encode())
        return json.loads(next(line for line in link.makefile() if line.startswith("{")))


def sale(name, **terms):
    body = {
        "product_id": ids["product"], "price": 4900, "published": True, "challenge_policy": "never",
        "starts_at": in_seconds(-60), "ends_at": in_seconds(DAY), "payment_window_seconds": 7200,
    }
    ids[name] = call("admin", "POST", "/admin/sales", body | terms)["id"]
    reads.extend([("visitor", f"/sales/{ids[name]}")] if terms.get("published", True) else [])
    reads.extend(("admin", f"/admin/sales/{ids[name]}{page}") for page in ["", "/history"])


def buyer(name):
    request = {"buyers": [{"external_id": name, "nickname": name, "level": 2}]}
    tokens[name] = call("admin", "POST", "/admin/buyer-sessions", request)["items"][0]["token"]
    return name


def buy(who, sale, **request):
    path = f"/sales/{ids[sale]}"
    issued = call(who, "POST", f"{path}/passes", request)
    return call(who, "POST", f"{path}/buy/{issued['pass']}")["id"]


def decided(who, sale, **request):
    path = f"/purchases/{buy(who, sale, **request)}"
    reads.extend([(who, path), (who, "/purchases")])
    return call(who, "GET", f"{path}?wait_seconds=25")


def order(name, who, sale="sneakers", addressed=True):
    variant = call("visitor", "GET", f"/sales/{ids[sale]}")["variants"][-1]["id"]
    ids[name] = decided(who, sale, variant_id=variant)["order_id"]
    reads.extend([(who, "/orders"), (who, f"/orders/{ids[name]}"), ("admin", f"/admin/orders/{ids[name]}")])
    if addressed:
        call(who, "PUT", f"/orders/{ids[name]}/address", ADDRESS)
        reads.append((who, "/me/address"))
    return name


def admin_does(action, name, body):
    call("admin", "POST", f"/admin/orders/{ids[name]}/{action}", body)


def status(name):
    return call("admin", "GET", f"/admin/orders/{ids[name]}")["status"]


def paid_elsewhere(name):
    total = call("admin", "GET", f"/admin/orders/{ids[name]}")["total"]
    admin_does("payments", name, {"reference": f"bank {name}", "amount": total, "currency": "USD"})
    return name


def checkout(name, who):
    payment = call(who, "POST", f"/orders/{ids[name]}/payments", {"method": "stripe"})
    ids[f"{name}_session"] = payment["action"]["url"].split("/")[-1]
    return ids[f"{name}_session"]


def paid_by_card(name, who):
    session = stripe("complete", {"id": checkout(name, who), "payment_status": "paid"})
    event = stripe("event", {"type": "checkout.session.completed", "object": session})
    headers = {"Stripe-Signature": event["header"], "Content-Type": "application/json"}
    call("visitor", "POST", "/stripe/events", event["payload"].encode(), headers)


def ship(name):
    admin_does("ship", name, {"carrier": "SF Express", "tracking_number": f"SF-{name}"})


def add_accounts():
    for name, login, language in [
        ("mei", "Mei@Example.com", "en"), ("wei", "138 0013 8000", "zh-CN"), ("blocked", "blocked@example.com", "en"),
    ]:
        account = {"login": login, "password": PASSWORD}
        ids[name] = call("visitor", "POST", "/accounts", account | {"nickname": name, "language": language})["id"]
        call("admin", "PATCH", f"/admin/accounts/{ids[name]}", {"verified": True})
        tokens[name] = call("visitor", "POST", "/sessions", account | {"channel": "ios"})["token"]
    call("admin", "PATCH", f"/admin/accounts/{ids['blocked']}", {"blocked": True})
    ids["avatar"] = call("mei", "PUT", "/me/avatar", png(24, 24, [200, 40, 40, 255]))["avatar_url"]
    call(buyer("deleted"), "POST", "/me/deletion", {})
    for name in ["warehouse", "revoked"]:
        token = call("admin", "POST", "/admin/tokens", {"name": name, "scopes": ["orders"]})
        tokens[name] = token["token"]
    call("admin", "DELETE", f"/admin/tokens/{token['id']}")
    reads.extend([("mei", "/me"), ("wei", "/me"), ("warehouse", "/admin/orders")])
    reads.extend([("admin", "/admin/accounts"), ("admin", "/admin/tokens")])


def add_catalog():
    ids["photo"] = call("admin", "POST", "/admin/pictures", png(1200, 16, [0, 161, 77, 255]))["url"]
    ids["logo"] = call("admin", "POST", "/admin/pictures", png(20, 10, [9, 9, 9, 128]))["url"]
    product = {"name": "Trail shoe 越野鞋", "list_price": 12000, "currency": "USD", "brand": "Fellrun",
               "title": "Grip on wet rock", "description": "Light.\nTough.", "image_url": ids["photo"]}
    ids["product"] = call("admin", "POST", "/admin/products", product, {"Idempotency-Key": "first"})["id"]
    call("admin", "PATCH", "/admin/home", {
        "banners": [{"title": "Autumn", "image_url": ids["photo"]}],
        "brands": [{"name": "Fellrun", "logo_url": ids["logo"]}], "featured_ids": [ids["product"]],
    })
    sizes = [{"name": "41", "sku": "TS-41", "total_stock": 2}, {"name": "42", "sku": "TS-42", "total_stock": 20}]
    sale("sneakers", variants=sizes, shipping_fee=500, per_buyer_limit=2)
    sale("hurried", total_stock=1, payment_window_seconds=1)
    sale("line", total_stock=1, waiting_list=True)
    sale("draw", total_stock=2, mode="draw", draw_at=in_seconds(3600))
    sale("rush", total_stock=3)
    sale("soon", total_stock=5, starts_at=in_seconds(800))
    sale("later", total_stock=5, starts_at=in_seconds(DAY / 2), challenge_policy="always", min_level=1)
    sale("draft", total_stock=5, published=False)
    reads.extend([("visitor", "/home"), ("visitor", "/sales"), ("visitor", f"/sales/{ids['draw']}/draw")])
    reads.extend([("admin", "/admin/home"), ("admin", "/admin/products"), ("admin", "/admin/sales")])
    return product


def add_orders_and_lines():
    order("unpaid", buyer("unpaid"))
    order("abandoned", buyer("abandoned"))
    paid_by_card(order("paid", buyer("paid")), "paid")
    paid_by_card(order("refunding", buyer("refunding")), "refunding")
    paid_elsewhere(order("shipped", "mei"))
    ship(paid_elsewhere(order("received", "wei")))
    ship(paid_elsewhere(order("completed", buyer("completed"))))
    call("completed", "POST", f"/orders/{ids['completed']}/receive")
    admin_does("refund", paid_elsewhere(order("refunded", buyer("refunded"))), {"restock": True})
    call("cancelled", "POST", f"/orders/{ids[order('cancelled', buyer('cancelled'), addressed=False)]}/cancel")
    order("expired", buyer("expired"), "hurried", addressed=False)
    order("holder", buyer("holder"), "line")
    for name in ["waiter1", "waiter2", "waiter3"]:
        ids[name] = decided(buyer(name), "line", join_line=True)["id"]
    for name in ["entrant1", "entrant2", "entrant3", "entrant4"]:
        ids[name] = decided(buyer(name), "draw")["id"]
    until(lambda: (status("completed"), status("expired")) == ("completed", "expired"))
    for name in ["soon", "later"]:
        call("wei", "PUT", f"/sales/{ids[name]}/reminder")
        reads.append(("wei", f"/sales/{ids[name]}/reminder"))
    until(lambda: sql("select topic from outbox where topic !~ '^stripe'") == ["reminder_message"])


def leave_jobs():
    ship("shipped")
    call("wei", "POST", f"/orders/{ids['received']}/receive")
    admin_does("refund", "refunding", {"restock": False})
    checkout("unpaid", "unpaid")
    checkout("abandoned", "abandoned")
    call("abandoned", "POST", f"/orders/{ids['abandoned']}/cancel")
    ids["code"] = call("visitor", "POST", "/codes", {"login": "new@example.com"})["id"]


with cleanup:
    receiver = http.server.ThreadingHTTPServer(("127.0.0.1", 0), Receiver)
    threading.Thread(target=receiver.serve_forever, daemon=True).start()
    hooks = f"127.0.0.1:{receiver.server_port}"
    _, stripe_origin = start("node", HERE / "../money/fake_stripe.mjs", "sk_test_fake", "whsec_fake")
    stripe("state", {"managed_payments": False})
    settings = [
        "--listen=127.0.0.1:0", "--public-url=https://shop.example", "--log=error",
        "--rate-limits=buyer_query=1000/5", "--complete-after-days=0",
        f"--stripe-api-url={stripe_origin}", "--stripe-secret-key=sk_test_fake", "--stripe-webhook-secret=whsec_fake",
        f"--webhook-url=http://{hooks}", f"--webhook-secret={SECRET}",
        f"--sms-webhook-url=http://{hooks}", f"--sms-webhook-secret={SECRET}",
    ]
    up, origin = start(BINARY, "up", "--data-dir", DATA_DIR, *settings)
    urls = json.loads((DATA_DIR / "urls.json").read_text())
    tokens["admin"] = subprocess.check_output([BINARY, "admin", "token", "--data-dir", DATA_DIR], text=True).strip()
    add_accounts()
    product = add_catalog()
    add_orders_and_lines()

    # With `up` frozen, its servers run on but nothing does a worker's part, so what follows stays undone.
    up.send_signal(signal.SIGSTOP)
    services = [f"--{name}-url={url}" for name, url in urls.items()]
    mail = [f"--smtp-url=smtp://{hooks}", "--mail-from=shop@example.com"]
    _, origin = start(BINARY, "serve", "--role=api", *services, *settings, *mail)
    leave_jobs()
    latecomers = {buyer("rusher1"): "rush", buyer("rusher2"): "rush", buyer("entrant5"): "draw"}
    time.sleep(3)  # Public reads may be a moment old.
    answers = [{"who": who, "path": path, "body": call(who, "GET", path)} for who, path in dict.fromkeys(reads)]
    pictures = {ids[name]: base64.b64encode(send(origin + ids[name])).decode() for name in ["photo", "logo", "avatar"]}
    for name, queued_for in latecomers.items():
        ids[name] = buy(name, queued_for)

    [name] = ask_jetstream("STREAM.NAMES")["streams"]
    stream = ask_jetstream(f"STREAM.INFO.{name}")
    numbers = range(stream["state"]["first_seq"], stream["state"]["last_seq"] + 1)
    messages = [ask_jetstream(f"STREAM.MSG.GET.{name}", json.dumps({"seq": n}))["message"]["data"] for n in numbers]
    consumer = ask_jetstream(f"CONSUMER.INFO.{name}.workers")["config"]
    dump = subprocess.check_output(
        ["pg_dump", "--rows-per-insert=100", "--no-owner", "--exclude-table-data=invalidations", urls["database"]], text=True)
    statements = [line for line in dump.splitlines() if line and not line.startswith(("--", "\\"))]

    shop = {
        "stored_at": in_seconds(0), "password": PASSWORD, "tokens": tokens, "ids": ids, "product": product,
        "stream": stream["config"], "consumer": consumer, "messages": messages,
        "stripe_sessions": stripe("state", {})["sessions"], "pictures": pictures, "answers": answers,
    }
    output = HERE / "shop-0.1.0"
    output.mkdir(exist_ok=True)
    (output / "database.sql").write_text("\n".join(statements) + "\n")
    compact = lambda value: json.dumps(value, ensure_ascii=False)
    fields = [f"{compact(key)}: {compact(value)}" for key, value in shop.items() if key != "answers"]
    fields.append('"answers": [\n' + ",\n".join(map(compact, answers)) + "\n]")
    (output / "shop.json").write_text("{\n" + ",\n".join(fields) + "\n}\n")
