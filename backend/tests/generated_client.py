"""Buys a unit with the client generated from openapi.yaml, and prints the order's id and total."""

import sys
from uuid import UUID

from client import AuthenticatedClient, Client
from client.api.accounts import register, sign_in
from client.api.browsing import get_sale
from client.api.buying import buy, create_pass, get_purchase
from client.api.orders import get_order
from client.models import NewAccount, PassRequest, PurchaseStatus, SignIn

base_url, sale_id = sys.argv[1], UUID(sys.argv[2])
login = {"login": "buyer@example.com", "password": "a long passphrase"}

visitor = Client(base_url)
register.sync(client=visitor, body=NewAccount(nickname="Buyer", **login))
buyer = AuthenticatedClient(base_url, sign_in.sync(client=visitor, body=SignIn(**login)).token)

sale = get_sale.sync(sale_id, client=visitor)
ticket = create_pass.sync(sale.id, client=buyer, body=PassRequest(quantity=2))
purchase = buy.sync(sale.id, ticket.pass_, client=buyer)
while purchase.status == PurchaseStatus.QUEUED:
    purchase = get_purchase.sync(purchase.id, client=buyer, wait_seconds=25)

order = get_order.sync(purchase.order_id, client=buyer)
print(order.id, order.total)
