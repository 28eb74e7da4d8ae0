openapi: 3.0.0
info:
  title: flashsale
  description: |
    Sells a few units to a huge crowd: exactly the stock, with a quick and final answer for every buyer.

    To buy: ask for a challenge if the sale wants one, then for a pass, send the pass to the buy route,
    and poll the purchase until it is `won` or `lost`. Sending a pass again is always safe.

    - Ids are strings. Money is an integer of minor units, tax included, beside an ISO 4217 `currency`.
    - Instants are RFC 3339 and need an offset. They are sent as UTC, to the millisecond.
    - Absent values are left out. Expect new fields and new enum values; unknown fields in a request are refused.
    - Errors are `application/problem+json` with a stable `code`. Any route may answer 400 `invalid_request`,
      429 `rate_limited` or 503 `unavailable`, the last two with `Retry-After`. A guarded route may answer
      401 `unauthenticated` or 403 `forbidden`. An unknown id, or another buyer's, is 404 `not_found`.
  version: 0.1.0
  license:
    name: MIT
servers:
- url: /api/v1
tags:
- name: Accounts
  description: Registration, sessions and the buyer's profile.
- name: Administering
  description: Running the shop. Needs a session of the staff, or an API token with the right scope.
- name: Browsing
  description: What is on sale. These reads are public, cacheable and served from memory.
- name: Buying
  description: From a challenge to a verdict.
- name: Orders
  description: The buyer's orders and their payment.
paths:
  /time:
    get:
      tags:
      - Browsing
      summary: Read the server's clock
      description: Count down to a sale by this clock, not the device's.
      responses:
        '200':
          description: ''
          content:
            application/json; charset=utf-8:
              schema:
                $ref: '#/components/schemas/ServerTime'
        4XX:
          description: Refused; `code` says why. 429 `rate_limited` comes with `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        5XX:
          description: '503 `unavailable`: try again after `Retry-After`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      operationId: getTime
  /shop:
    get:
      tags:
      - Browsing
      summary: Read the shop's settings
      description: Its name, look and contact details, and what it can do.
      responses:
        '200':
          description: ''
          content:
            application/json; charset=utf-8:
              schema:
                $ref: '#/components/schemas/Shop'
        '304':
          description: Unchanged since the `ETag` given in `If-None-Match`.
        4XX:
          description: Refused; `code` says why. 429 `rate_limited` comes with `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        5XX:
          description: '503 `unavailable`: try again after `Retry-After`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      operationId: getShop
  /visit:
    get:
      tags:
      - Buying
      summary: Read the clock, the account and its standing in a sale
      description: |-
        One request in place of `GET /time`, `/me`, `/purchases?sale_id=`, `/sales/{id}/invitation` and
        `/sales/{id}/reminder`. Send the session if there is one: without it, or with one that has
        ended, the answer has only `now`. A part about the sale is left out if it cannot be read just
        now, and its own route then says why.
      parameters:
      - name: sale_id
        schema:
          type: string
          format: uuid
        in: query
        required: false
        deprecated: false
        explode: true
      responses:
        '200':
          description: ''
          content:
            application/json; charset=utf-8:
              schema:
                $ref: '#/components/schemas/Visit'
        4XX:
          description: Refused; `code` says why. 429 `rate_limited` comes with `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        5XX:
          description: '503 `unavailable`: try again after `Retry-After`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      operationId: getVisit
  /countries:
    get:
      tags:
      - Browsing
      summary: List the countries
      description: |-
        These are the values of `phone_country` and of an address's `country`, in the order of their
        codes. The answer may be kept for a day.
      responses:
        '200':
          description: ''
          content:
            application/json; charset=utf-8:
              schema:
                $ref: '#/components/schemas/Countries'
        '304':
          description: Unchanged since the `ETag` given in `If-None-Match`.
        4XX:
          description: Refused; `code` says why. 429 `rate_limited` comes with `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        5XX:
          description: '503 `unavailable`: try again after `Retry-After`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      operationId: listCountries
  /admin/shop:
    get:
      tags:
      - Administering
      summary: Read the shop's identity
      responses:
        '200':
          description: ''
          content:
            application/json; charset=utf-8:
              schema:
                $ref: '#/components/schemas/ShopIdentity'
        4XX:
          description: Refused; `code` says why. 429 `rate_limited` comes with `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        5XX:
          description: '503 `unavailable`: try again after `Retry-After`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer: []
      - cookie: []
      operationId: getShopIdentity
    patch:
      tags:
      - Administering
      summary: Edit the shop's identity
      description: |-
        Every node follows within a second. A field in `set_by_flags` is stored, and takes effect once
        the flag is dropped. Changing `public_url` needs the scope `owner`, because links that open
        accounts start with it.
      requestBody:
        content:
          application/json; charset=utf-8:
            schema:
              $ref: '#/components/schemas/ShopChanges'
        required: false
      responses:
        '200':
          description: ''
          content:
            application/json; charset=utf-8:
              schema:
                $ref: '#/components/schemas/ShopIdentity'
        4XX:
          description: Refused; `code` says why. 429 `rate_limited` comes with `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        5XX:
          description: '503 `unavailable`: try again after `Retry-After`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer: []
      - cookie: []
      operationId: editShopIdentity
  /pages/{kind}:
    get:
      tags:
      - Browsing
      summary: Read a legal page
      description: '`GET /shop` lists those that the shop has. Show the terms to a buyer before they buy.'
      parameters:
      - name: kind
        schema:
          $ref: '#/components/schemas/LegalPageKind'
        in: path
        required: true
        deprecated: false
        explode: true
      - name: version
        schema:
          type: integer
          format: int32
        in: query
        description: An earlier version, in place of the present one.
        required: false
        deprecated: false
        explode: true
      responses:
        '200':
          description: ''
          content:
            application/json; charset=utf-8:
              schema:
                $ref: '#/components/schemas/LegalPage'
        '304':
          description: Unchanged since the `ETag` given in `If-None-Match`.
        4XX:
          description: Refused; `code` says why. 429 `rate_limited` comes with `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        5XX:
          description: '503 `unavailable`: try again after `Retry-After`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      operationId: getLegalPage
  /orders/{id}/terms:
    get:
      tags:
      - Orders
      summary: Find which terms an order was made under
      description: They are those that stood when the buyer bought, entered the draw or joined the line.
      parameters:
      - name: id
        schema:
          type: string
          format: uuid
        in: path
        required: true
        deprecated: false
        explode: true
      responses:
        '200':
          description: ''
          content:
            application/json; charset=utf-8:
              schema:
                $ref: '#/components/schemas/OrderTerms'
        4XX:
          description: Refused; `code` says why. 429 `rate_limited` comes with `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        5XX:
          description: '503 `unavailable`: try again after `Retry-After`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer: []
      - cookie: []
      operationId: getOrderTerms
  /admin/orders/{id}/terms:
    get:
      tags:
      - Administering
      summary: Find which terms any order was made under
      parameters:
      - name: id
        schema:
          type: string
          format: uuid
        in: path
        required: true
        deprecated: false
        explode: true
      responses:
        '200':
          description: ''
          content:
            application/json; charset=utf-8:
              schema:
                $ref: '#/components/schemas/OrderTerms'
        4XX:
          description: Refused; `code` says why. 429 `rate_limited` comes with `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        5XX:
          description: '503 `unavailable`: try again after `Retry-After`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer: []
      - cookie: []
      operationId: getAnyOrderTerms
  /admin/pages:
    get:
      tags:
      - Administering
      summary: List the legal pages
      responses:
        '200':
          description: ''
          content:
            application/json; charset=utf-8:
              schema:
                $ref: '#/components/schemas/LegalPageList'
        4XX:
          description: Refused; `code` says why. 429 `rate_limited` comes with `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        5XX:
          description: '503 `unavailable`: try again after `Retry-After`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer: []
      - cookie: []
      operationId: listLegalPages
  /admin/pages/{kind}:
    put:
      tags:
      - Administering
      summary: Publish a legal page
      description: A changed text becomes a new version, which every node shows within a second.
      parameters:
      - name: kind
        schema:
          $ref: '#/components/schemas/LegalPageKind'
        in: path
        required: true
        deprecated: false
        explode: true
      requestBody:
        content:
          application/json; charset=utf-8:
            schema:
              $ref: '#/components/schemas/LegalPageText'
        required: true
      responses:
        '200':
          description: ''
          content:
            application/json; charset=utf-8:
              schema:
                $ref: '#/components/schemas/LegalPage'
        4XX:
          description: Refused; `code` says why. 429 `rate_limited` comes with `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        5XX:
          description: '503 `unavailable`: try again after `Retry-After`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer: []
      - cookie: []
      operationId: publishLegalPage
    delete:
      tags:
      - Administering
      summary: Take a legal page down
      description: Its versions can still be read by their numbers.
      parameters:
      - name: kind
        schema:
          $ref: '#/components/schemas/LegalPageKind'
        in: path
        required: true
        deprecated: false
        explode: true
      responses:
        '204':
          description: Done.
        4XX:
          description: Refused; `code` says why. 429 `rate_limited` comes with `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        5XX:
          description: '503 `unavailable`: try again after `Retry-After`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer: []
      - cookie: []
      operationId: removeLegalPage
  /admin/markdown-previews:
    post:
      tags:
      - Administering
      summary: Preview Markdown
      description: The HTML is what a legal page or a product's description would have. Nothing is stored.
      parameters:
      - name: Idempotency-Key
        schema:
          type: string
          maxLength: 255
          minLength: 1
        in: header
        description: 'Makes this request safe to repeat: the same key gets the first answer again, for 24 hours (60 s for a pass). 409 `request_in_flight` while the first has not been answered, 422 `idempotency_mismatch` if it was a different request, and 409 `duplicate_request` if it came from another of the account''s sessions or, with the reason `answer_lost`, if it took effect but a failure lost its answer.'
        required: false
        deprecated: false
        explode: false
      requestBody:
        content:
          application/json; charset=utf-8:
            schema:
              $ref: '#/components/schemas/MarkdownText'
        required: true
      responses:
        '200':
          description: ''
          content:
            application/json; charset=utf-8:
              schema:
                $ref: '#/components/schemas/MarkdownPreview'
        4XX:
          description: Refused; `code` says why. 429 `rate_limited` comes with `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        5XX:
          description: '503 `unavailable`: try again after `Retry-After`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer: []
      - cookie: []
      operationId: previewMarkdown
  /admin/shop/checklist:
    get:
      tags:
      - Administering
      summary: List what the shop has still to set up
      responses:
        '200':
          description: ''
          content:
            application/json; charset=utf-8:
              schema:
                $ref: '#/components/schemas/Checklist'
        4XX:
          description: Refused; `code` says why. 429 `rate_limited` comes with `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        5XX:
          description: '503 `unavailable`: try again after `Retry-After`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer: []
      - cookie: []
      operationId: getChecklist
  /admin/sales/{id}/warnings:
    get:
      tags:
      - Administering
      summary: Check a sale before publishing it
      description: |-
        Says whether buyers could not pay for it, enter it or hear about it. A sale with warnings can
        still be published.
      parameters:
      - name: id
        schema:
          type: string
          format: uuid
        in: path
        required: true
        deprecated: false
        explode: true
      responses:
        '200':
          description: ''
          content:
            application/json; charset=utf-8:
              schema:
                $ref: '#/components/schemas/SaleWarnings'
        4XX:
          description: Refused; `code` says why. 429 `rate_limited` comes with `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        5XX:
          description: '503 `unavailable`: try again after `Retry-After`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer: []
      - cookie: []
      operationId: getSaleWarnings
  /home:
    get:
      tags:
      - Browsing
      summary: Read the home page
      description: All that a storefront's first screen shows. To find a product's sale, look in `sales`.
      responses:
        '200':
          description: ''
          content:
            application/json; charset=utf-8:
              schema:
                $ref: '#/components/schemas/HomePage'
        '304':
          description: Unchanged since the `ETag` given in `If-None-Match`.
        4XX:
          description: Refused; `code` says why. 429 `rate_limited` comes with `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        5XX:
          description: '503 `unavailable`: try again after `Retry-After`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      operationId: getHome
  /admin/home:
    get:
      tags:
      - Administering
      summary: Read the banners, brands and featured products
      responses:
        '200':
          description: ''
          content:
            application/json; charset=utf-8:
              schema:
                $ref: '#/components/schemas/Showcase'
        4XX:
          description: Refused; `code` says why. 429 `rate_limited` comes with `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        5XX:
          description: '503 `unavailable`: try again after `Retry-After`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer: []
      - cookie: []
      operationId: getShowcase
    patch:
      tags:
      - Administering
      summary: Arrange the banners, brands or featured products
      description: Featuring a product shows it to everyone, even if it has no published sale.
      requestBody:
        content:
          application/json; charset=utf-8:
            schema:
              $ref: '#/components/schemas/ShowcaseChanges'
        required: false
      responses:
        '200':
          description: ''
          content:
            application/json; charset=utf-8:
              schema:
                $ref: '#/components/schemas/Showcase'
        4XX:
          description: Refused; `code` says why. 429 `rate_limited` comes with `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        5XX:
          description: '503 `unavailable`: try again after `Retry-After`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer: []
      - cookie: []
      operationId: editShowcase
  /admin/pictures:
    post:
      tags:
      - Administering
      summary: Upload a picture
      description: |-
        It is turned upright, shrunk to at most 1600 pixels on a side, and stripped of metadata such
        as where it was taken. The same file always gives the same URL.

        413 `too_large` says the limit, which is 52 megapixels for an ordinary JPEG and less for files
        that take more memory to read. 415 `unsupported_media_type` for anything but JPEG, PNG and WebP.
      requestBody:
        description: The file itself, of at most 20 MiB and 52 megapixels.
        content:
          image/jpeg:
            schema:
              type: string
              format: binary
          image/png:
            schema:
              type: string
              format: binary
          image/webp:
            schema:
              type: string
              format: binary
        required: true
      responses:
        '201':
          description: ''
          content:
            application/json; charset=utf-8:
              schema:
                $ref: '#/components/schemas/Picture'
        4XX:
          description: Refused; `code` says why. 429 `rate_limited` comes with `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        5XX:
          description: '503 `unavailable`: try again after `Retry-After`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer: []
      - cookie: []
      operationId: uploadPicture
  /pictures/{name}:
    get:
      tags:
      - Browsing
      summary: Fetch a picture
      description: |-
        What a URL shows never changes. A merchant's picture may be cached for ever. An avatar gives
        404 within seconds of being replaced or removed.
      parameters:
      - name: name
        schema:
          type: string
        in: path
        required: true
        deprecated: false
        explode: true
      responses:
        '200':
          description: ''
          content:
            image/jpeg:
              schema:
                type: string
                format: binary
            image/png:
              schema:
                type: string
                format: binary
            image/webp:
              schema:
                type: string
                format: binary
        4XX:
          description: Refused; `code` says why. 429 `rate_limited` comes with `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        5XX:
          description: '503 `unavailable`: try again after `Retry-After`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      operationId: getPicture
  /pictures/small/{name}:
    get:
      tags:
      - Browsing
      summary: Fetch a picture's small copy
      description: |-
        Every picture has one, of at most 640 pixels on a side, for lists. To get its URL, put
        `small/` after the `/api/v1/pictures/` that the picture's URL starts with.
      parameters:
      - name: name
        schema:
          type: string
        in: path
        required: true
        deprecated: false
        explode: true
      responses:
        '200':
          description: ''
          content:
            image/jpeg:
              schema:
                type: string
                format: binary
            image/png:
              schema:
                type: string
                format: binary
            image/webp:
              schema:
                type: string
                format: binary
        4XX:
          description: Refused; `code` says why. 429 `rate_limited` comes with `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        5XX:
          description: '503 `unavailable`: try again after `Retry-After`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      operationId: getSmallPicture
  /sales:
    get:
      tags:
      - Browsing
      summary: List sales
      description: |-
        Those that have not ended come first, by their start; then ended ones, the latest first.
        Drafts and archived sales are never listed.
      parameters:
      - name: status
        schema:
          $ref: '#/components/schemas/SaleStatus'
        in: query
        required: false
        deprecated: false
        explode: true
      - name: starts_at
        schema:
          type: string
          format: date-time
        in: query
        description: 'Only the sales that start at this instant and have not ended: one of the home page''s `slots`.'
        required: false
        deprecated: false
        explode: true
      - name: cursor
        schema:
          type: string
          format: uuid
        in: query
        required: false
        deprecated: false
        explode: true
      - name: limit
        schema:
          type: integer
          default: 50
          maximum: 500.0
          minimum: 1.0
        in: query
        required: false
        deprecated: false
        explode: true
      responses:
        '200':
          description: ''
          content:
            application/json; charset=utf-8:
              schema:
                $ref: '#/components/schemas/Page_Sale'
        '304':
          description: Unchanged since the `ETag` given in `If-None-Match`.
        4XX:
          description: Refused; `code` says why. 429 `rate_limited` comes with `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        5XX:
          description: '503 `unavailable`: try again after `Retry-After`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      operationId: listSales
  /sales/{id}:
    get:
      tags:
      - Browsing
      summary: Read a sale
      description: Its stock is at most a second old. A draft is 404 `not_found`.
      parameters:
      - name: id
        schema:
          type: string
          format: uuid
        in: path
        required: true
        deprecated: false
        explode: true
      responses:
        '200':
          description: ''
          content:
            application/json; charset=utf-8:
              schema:
                $ref: '#/components/schemas/Sale'
        '304':
          description: Unchanged since the `ETag` given in `If-None-Match`.
        4XX:
          description: Refused; `code` says why. 429 `rate_limited` comes with `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        5XX:
          description: '503 `unavailable`: try again after `Retry-After`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      operationId: getSale
  /sales/{id}/challenges:
    post:
      tags:
      - Buying
      summary: Ask for a challenge
      description: |-
        Served from 2 minutes before the sale starts or its lobby opens, so that the answer can be
        typed in advance. It lasts 5 minutes and is good for one guess, by this buyer at this sale.

        409 `not_started`, `ended`, `paused`, `buyer_limit_reached` and, unless the sale has a
        waiting list, `sold_out`; 403 `not_eligible`.
      parameters:
      - name: id
        schema:
          type: string
          format: uuid
        in: path
        required: true
        deprecated: false
        explode: true
      requestBody:
        content:
          application/json; charset=utf-8:
            schema:
              $ref: '#/components/schemas/ChallengeRequest'
        required: false
      responses:
        '201':
          description: ''
          content:
            application/json; charset=utf-8:
              schema:
                $ref: '#/components/schemas/Challenge'
        4XX:
          description: Refused; `code` says why. 429 `rate_limited` comes with `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        5XX:
          description: '503 `unavailable`: try again after `Retry-After`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer: []
      - cookie: []
      operationId: createChallenge
  /sales/{id}/passes:
    post:
      tags:
      - Buying
      summary: Ask for a pass
      description: |-
        A pass holds no units. It is good for 60 s, for this buyer alone. The order costs today's
        price, or the price when it is made if that is lower. A challenge is used up by a pass or by
        `wrong_answer`; after any other refusal it is still good.

        409 `not_started`, `ended`, `paused`, `sold_out`, `insufficient_stock`,
        `buyer_limit_reached`, `price_changed`; 403 `challenge_required`, `challenge_expired`,
        `wrong_answer`, `not_eligible`.
      parameters:
      - name: id
        schema:
          type: string
          format: uuid
        in: path
        required: true
        deprecated: false
        explode: true
      - name: Idempotency-Key
        schema:
          type: string
          maxLength: 255
          minLength: 1
        in: header
        description: 'Makes this request safe to repeat: the same key gets the first answer again, for 24 hours (60 s for a pass). 409 `request_in_flight` while the first has not been answered, 422 `idempotency_mismatch` if it was a different request, and 409 `duplicate_request` if it came from another of the account''s sessions or, with the reason `answer_lost`, if it took effect but a failure lost its answer.'
        required: false
        deprecated: false
        explode: false
      requestBody:
        content:
          application/json; charset=utf-8:
            schema:
              $ref: '#/components/schemas/PassRequest'
        required: false
      responses:
        '201':
          description: ''
          content:
            application/json; charset=utf-8:
              schema:
                $ref: '#/components/schemas/Pass'
        4XX:
          description: Refused; `code` says why. 429 `rate_limited` comes with `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        5XX:
          description: '503 `unavailable`: try again after `Retry-After`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer: []
      - cookie: []
      operationId: createPass
  /sales/{id}/buy/{pass}:
    post:
      tags:
      - Buying
      summary: Buy with a pass
      description: |-
        Accepts the purchase; poll it for the verdict. Sending the same pass again, at any time, gives
        the same purchase as it then stands, so after a 429, a 503 or a lost connection just repeat it.

        409 `not_started`, `ended`, `paused`, `sold_out`, `insufficient_stock`,
        `buyer_limit_reached`; 403 `bad_pass`, `pass_expired`.
      parameters:
      - name: id
        schema:
          type: string
          format: uuid
        in: path
        required: true
        deprecated: false
        explode: true
      - name: pass
        schema:
          type: string
        in: path
        required: true
        deprecated: false
        explode: true
      responses:
        '202':
          description: ''
          content:
            application/json; charset=utf-8:
              schema:
                $ref: '#/components/schemas/Purchase'
        4XX:
          description: Refused; `code` says why. 429 `rate_limited` comes with `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        5XX:
          description: '503 `unavailable`: try again after `Retry-After`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer: []
      - cookie: []
      operationId: buy
  /purchases/{id}:
    get:
      tags:
      - Buying
      summary: Read a purchase, or wait for its verdict
      description: '404 `not_found` while its pass is unused. After a 202 a 404 is not a verdict: keep polling.'
      parameters:
      - name: id
        schema:
          type: string
          format: purchase-id
        in: path
        required: true
        deprecated: false
        explode: true
      - name: wait_seconds
        schema:
          type: integer
          format: int32
          default: 0
          maximum: 25.0
          minimum: 0.0
        in: query
        description: While the purchase is `queued`, hold the answer back for up to this long.
        required: false
        deprecated: false
        explode: true
      responses:
        '200':
          description: ''
          content:
            application/json; charset=utf-8:
              schema:
                $ref: '#/components/schemas/Purchase'
        4XX:
          description: Refused; `code` says why. 429 `rate_limited` comes with `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        5XX:
          description: '503 `unavailable`: try again after `Retry-After`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer: []
      - cookie: []
      operationId: getPurchase
    delete:
      tags:
      - Buying
      summary: Leave the line
      description: |-
        The purchase becomes `lost` with the reason `withdrawn`; a repeat gets the same answer.
        409 `wrong_status` if it is not waiting.
      parameters:
      - name: id
        schema:
          type: string
          format: purchase-id
        in: path
        required: true
        deprecated: false
        explode: true
      responses:
        '200':
          description: ''
          content:
            application/json; charset=utf-8:
              schema:
                $ref: '#/components/schemas/Purchase'
        4XX:
          description: Refused; `code` says why. 429 `rate_limited` comes with `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        5XX:
          description: '503 `unavailable`: try again after `Retry-After`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer: []
      - cookie: []
      operationId: leaveLine
  /purchases:
    get:
      tags:
      - Buying
      summary: List the buyer's purchases
      description: |-
        The newest comes first, and queued ones are included. With `sale_id` this is as cheap as a
        poll, and is how a page finds its purchase again after a reload.
      parameters:
      - name: sale_id
        schema:
          type: string
          format: uuid
        in: query
        required: false
        deprecated: false
        explode: true
      - name: cursor
        schema:
          type: string
          format: purchase-id
        in: query
        required: false
        deprecated: false
        explode: true
      - name: limit
        schema:
          type: integer
          default: 50
          maximum: 500.0
          minimum: 1.0
        in: query
        required: false
        deprecated: false
        explode: true
      responses:
        '200':
          description: ''
          content:
            application/json; charset=utf-8:
              schema:
                $ref: '#/components/schemas/Page_Purchase'
        4XX:
          description: Refused; `code` says why. 429 `rate_limited` comes with `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        5XX:
          description: '503 `unavailable`: try again after `Retry-After`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer: []
      - cookie: []
      operationId: listPurchases
  /sales/{id}/draw:
    get:
      tags:
      - Browsing
      summary: Read a draw's commitment and seed
      description: 404 `not_found` if the sale is neither a draw nor a fair start.
      parameters:
      - name: id
        schema:
          type: string
          format: uuid
        in: path
        required: true
        deprecated: false
        explode: true
      responses:
        '200':
          description: ''
          content:
            application/json; charset=utf-8:
              schema:
                $ref: '#/components/schemas/Draw'
        '304':
          description: Unchanged since the `ETag` given in `If-None-Match`.
        4XX:
          description: Refused; `code` says why. 429 `rate_limited` comes with `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        5XX:
          description: '503 `unavailable`: try again after `Retry-After`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      operationId: getDraw
  /sales/{id}/draw/entries:
    get:
      tags:
      - Browsing
      summary: List a draw's entries by rank
      description: Empty until the draw has been held. 404 `not_found` if the sale is neither a draw nor a fair start.
      parameters:
      - name: id
        schema:
          type: string
          format: uuid
        in: path
        required: true
        deprecated: false
        explode: true
      - name: cursor
        schema:
          type: string
          format: cursor
        in: query
        required: false
        deprecated: false
        explode: true
      - name: limit
        schema:
          type: integer
          default: 50
          maximum: 500.0
          minimum: 1.0
        in: query
        required: false
        deprecated: false
        explode: true
      responses:
        '200':
          description: ''
          content:
            application/json; charset=utf-8:
              schema:
                $ref: '#/components/schemas/Page_DrawEntry'
        '304':
          description: Unchanged since the `ETag` given in `If-None-Match`.
        4XX:
          description: Refused; `code` says why. 429 `rate_limited` comes with `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        5XX:
          description: '503 `unavailable`: try again after `Retry-After`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      operationId: listDrawEntries
  /admin/products:
    post:
      tags:
      - Administering
      summary: Create a product
      description: Buyers see it only once it is featured or has a published sale.
      parameters:
      - name: Idempotency-Key
        schema:
          type: string
          maxLength: 255
          minLength: 1
        in: header
        description: 'Makes this request safe to repeat: the same key gets the first answer again, for 24 hours (60 s for a pass). 409 `request_in_flight` while the first has not been answered, 422 `idempotency_mismatch` if it was a different request, and 409 `duplicate_request` if it came from another of the account''s sessions or, with the reason `answer_lost`, if it took effect but a failure lost its answer.'
        required: false
        deprecated: false
        explode: false
      requestBody:
        content:
          application/json; charset=utf-8:
            schema:
              $ref: '#/components/schemas/NewProduct'
        required: true
      responses:
        '201':
          description: ''
          content:
            application/json; charset=utf-8:
              schema:
                $ref: '#/components/schemas/Product'
        4XX:
          description: Refused; `code` says why. 429 `rate_limited` comes with `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        5XX:
          description: '503 `unavailable`: try again after `Retry-After`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer: []
      - cookie: []
      operationId: createProduct
    get:
      tags:
      - Administering
      summary: List or search products
      description: The newest comes first.
      parameters:
      - name: q
        schema:
          type: string
          maxLength: 200
        in: query
        description: Words that must all be in the name, title or brand.
        required: false
        deprecated: false
        explode: true
      - name: archived
        schema:
          type: boolean
          default: false
        in: query
        description: The archived products, instead of the others.
        required: false
        deprecated: false
        explode: true
      - name: cursor
        schema:
          type: string
          format: uuid
        in: query
        required: false
        deprecated: false
        explode: true
      - name: limit
        schema:
          type: integer
          default: 50
          maximum: 500.0
          minimum: 1.0
        in: query
        required: false
        deprecated: false
        explode: true
      responses:
        '200':
          description: ''
          content:
            application/json; charset=utf-8:
              schema:
                $ref: '#/components/schemas/Page_Product'
        4XX:
          description: Refused; `code` says why. 429 `rate_limited` comes with `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        5XX:
          description: '503 `unavailable`: try again after `Retry-After`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer: []
      - cookie: []
      operationId: listProducts
  /admin/products/{id}:
    get:
      tags:
      - Administering
      summary: Read a product
      parameters:
      - name: id
        schema:
          type: string
          format: uuid
        in: path
        required: true
        deprecated: false
        explode: true
      responses:
        '200':
          description: ''
          content:
            application/json; charset=utf-8:
              schema:
                $ref: '#/components/schemas/Product'
        4XX:
          description: Refused; `code` says why. 429 `rate_limited` comes with `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        5XX:
          description: '503 `unavailable`: try again after `Retry-After`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer: []
      - cookie: []
      operationId: getProduct
    patch:
      tags:
      - Administering
      summary: Edit a product
      description: |-
        Its sales and the home page show the change within a second. 409 `in_use` for another
        `currency` once it has a sale.
      parameters:
      - name: id
        schema:
          type: string
          format: uuid
        in: path
        required: true
        deprecated: false
        explode: true
      requestBody:
        content:
          application/json; charset=utf-8:
            schema:
              $ref: '#/components/schemas/ProductChanges'
        required: false
      responses:
        '200':
          description: ''
          content:
            application/json; charset=utf-8:
              schema:
                $ref: '#/components/schemas/Product'
        4XX:
          description: Refused; `code` says why. 429 `rate_limited` comes with `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        5XX:
          description: '503 `unavailable`: try again after `Retry-After`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer: []
      - cookie: []
      operationId: editProduct
    delete:
      tags:
      - Administering
      summary: Delete a product
      description: 409 `in_use` if it has a sale, even a draft or an ended one. Delete those first, or archive it.
      parameters:
      - name: id
        schema:
          type: string
          format: uuid
        in: path
        required: true
        deprecated: false
        explode: true
      responses:
        '204':
          description: Done.
        4XX:
          description: Refused; `code` says why. 429 `rate_limited` comes with `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        5XX:
          description: '503 `unavailable`: try again after `Retry-After`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer: []
      - cookie: []
      operationId: deleteProduct
  /admin/sales:
    post:
      tags:
      - Administering
      summary: Create a sale
      description: |-
        It is a draft, which buyers cannot see, unless `published` is true. The default
        `challenge_policy` is `always`, and the default `mode` is `first_come`.
      parameters:
      - name: Idempotency-Key
        schema:
          type: string
          maxLength: 255
          minLength: 1
        in: header
        description: 'Makes this request safe to repeat: the same key gets the first answer again, for 24 hours (60 s for a pass). 409 `request_in_flight` while the first has not been answered, 422 `idempotency_mismatch` if it was a different request, and 409 `duplicate_request` if it came from another of the account''s sessions or, with the reason `answer_lost`, if it took effect but a failure lost its answer.'
        required: false
        deprecated: false
        explode: false
      requestBody:
        content:
          application/json; charset=utf-8:
            schema:
              $ref: '#/components/schemas/NewSale'
        required: true
      responses:
        '201':
          description: ''
          content:
            application/json; charset=utf-8:
              schema:
                $ref: '#/components/schemas/Sale'
        4XX:
          description: Refused; `code` says why. 429 `rate_limited` comes with `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        5XX:
          description: '503 `unavailable`: try again after `Retry-After`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer: []
      - cookie: []
      operationId: createSale
    get:
      tags:
      - Administering
      summary: List sales, drafts included
      description: The newest comes first.
      parameters:
      - name: status
        schema:
          $ref: '#/components/schemas/SaleStatus'
        in: query
        required: false
        deprecated: false
        explode: true
      - name: archived
        schema:
          type: boolean
          default: false
        in: query
        description: The archived sales, instead of the others.
        required: false
        deprecated: false
        explode: true
      - name: cursor
        schema:
          type: string
          format: uuid
        in: query
        required: false
        deprecated: false
        explode: true
      - name: limit
        schema:
          type: integer
          default: 50
          maximum: 500.0
          minimum: 1.0
        in: query
        required: false
        deprecated: false
        explode: true
      responses:
        '200':
          description: ''
          content:
            application/json; charset=utf-8:
              schema:
                $ref: '#/components/schemas/Page_Sale'
        4XX:
          description: Refused; `code` says why. 429 `rate_limited` comes with `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        5XX:
          description: '503 `unavailable`: try again after `Retry-After`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer: []
      - cookie: []
      operationId: listAllSales
  /admin/sales/{id}:
    get:
      tags:
      - Administering
      summary: Read a sale, even a draft
      parameters:
      - name: id
        schema:
          type: string
          format: uuid
        in: path
        required: true
        deprecated: false
        explode: true
      responses:
        '200':
          description: ''
          content:
            application/json; charset=utf-8:
              schema:
                $ref: '#/components/schemas/Sale'
        4XX:
          description: Refused; `code` says why. 429 `rate_limited` comes with `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        5XX:
          description: '503 `unavailable`: try again after `Retry-After`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer: []
      - cookie: []
      operationId: getAnySale
    patch:
      tags:
      - Administering
      summary: Edit or publish a sale
      description: |-
        409 `wrong_status` for a change that comes too late: `mode`, `starts_at` and the variants are
        fixed once the sale has started, and `ends_at` and `draw_at` once they have passed.
      parameters:
      - name: id
        schema:
          type: string
          format: uuid
        in: path
        required: true
        deprecated: false
        explode: true
      requestBody:
        content:
          application/json; charset=utf-8:
            schema:
              $ref: '#/components/schemas/SaleChanges'
        required: false
      responses:
        '200':
          description: ''
          content:
            application/json; charset=utf-8:
              schema:
                $ref: '#/components/schemas/Sale'
        4XX:
          description: Refused; `code` says why. 429 `rate_limited` comes with `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        5XX:
          description: '503 `unavailable`: try again after `Retry-After`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer: []
      - cookie: []
      operationId: editSale
    delete:
      tags:
      - Administering
      summary: Delete a sale
      description: 409 `in_use` once anybody has taken part in it. Archive such a sale instead.
      parameters:
      - name: id
        schema:
          type: string
          format: uuid
        in: path
        required: true
        deprecated: false
        explode: true
      responses:
        '204':
          description: Done.
        4XX:
          description: Refused; `code` says why. 429 `rate_limited` comes with `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        5XX:
          description: '503 `unavailable`: try again after `Retry-After`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer: []
      - cookie: []
      operationId: deleteSale
  /admin/sales/{id}/copies:
    post:
      tags:
      - Administering
      summary: Copy a sale, or its time slot, to other times
      description: |-
        A copy has the original's terms and stock, and the length that it was planned with. It makes up
        to 1,000 sales, all or none.
      parameters:
      - name: id
        schema:
          type: string
          format: uuid
        in: path
        required: true
        deprecated: false
        explode: true
      - name: Idempotency-Key
        schema:
          type: string
          maxLength: 255
          minLength: 1
        in: header
        description: 'Makes this request safe to repeat: the same key gets the first answer again, for 24 hours (60 s for a pass). 409 `request_in_flight` while the first has not been answered, 422 `idempotency_mismatch` if it was a different request, and 409 `duplicate_request` if it came from another of the account''s sessions or, with the reason `answer_lost`, if it took effect but a failure lost its answer.'
        required: false
        deprecated: false
        explode: false
      requestBody:
        content:
          application/json; charset=utf-8:
            schema:
              $ref: '#/components/schemas/NewCopies'
        required: true
      responses:
        '201':
          description: ''
          content:
            application/json; charset=utf-8:
              schema:
                $ref: '#/components/schemas/Copies'
        4XX:
          description: Refused; `code` says why. 429 `rate_limited` comes with `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        5XX:
          description: '503 `unavailable`: try again after `Retry-After`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer: []
      - cookie: []
      operationId: copySale
  /admin/sales/{id}/variants:
    post:
      tags:
      - Administering
      summary: Add a variant, even after the start
      description: 409 `wrong_status` while a lobby is open, after the end, and in a plain sale until its variant has a name.
      parameters:
      - name: id
        schema:
          type: string
          format: uuid
        in: path
        required: true
        deprecated: false
        explode: true
      - name: Idempotency-Key
        schema:
          type: string
          maxLength: 255
          minLength: 1
        in: header
        description: 'Makes this request safe to repeat: the same key gets the first answer again, for 24 hours (60 s for a pass). 409 `request_in_flight` while the first has not been answered, 422 `idempotency_mismatch` if it was a different request, and 409 `duplicate_request` if it came from another of the account''s sessions or, with the reason `answer_lost`, if it took effect but a failure lost its answer.'
        required: false
        deprecated: false
        explode: false
      requestBody:
        content:
          application/json; charset=utf-8:
            schema:
              $ref: '#/components/schemas/VariantInput'
        required: true
      responses:
        '200':
          description: ''
          content:
            application/json; charset=utf-8:
              schema:
                $ref: '#/components/schemas/Sale'
        4XX:
          description: Refused; `code` says why. 429 `rate_limited` comes with `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        5XX:
          description: '503 `unavailable`: try again after `Retry-After`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer: []
      - cookie: []
      operationId: addVariant
  /admin/sales/{id}/variants/{variant_id}:
    patch:
      tags:
      - Administering
      summary: Correct a variant's name or SKU, even after the start
      description: Orders keep those that they were made with. 409 `wrong_status` while a lobby is open.
      parameters:
      - name: id
        schema:
          type: string
          format: uuid
        in: path
        required: true
        deprecated: false
        explode: true
      - name: variant_id
        schema:
          type: string
          format: uuid
        in: path
        required: true
        deprecated: false
        explode: true
      requestBody:
        content:
          application/json; charset=utf-8:
            schema:
              $ref: '#/components/schemas/VariantChanges'
        required: false
      responses:
        '200':
          description: ''
          content:
            application/json; charset=utf-8:
              schema:
                $ref: '#/components/schemas/Sale'
        4XX:
          description: Refused; `code` says why. 429 `rate_limited` comes with `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        5XX:
          description: '503 `unavailable`: try again after `Retry-After`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer: []
      - cookie: []
      operationId: editVariant
  /admin/sales/{id}/stock-adjustments:
    post:
      tags:
      - Administering
      summary: Add or take away stock
      description: |-
        Added units go to the line first. Only free units can be taken away, else 409
        `insufficient_stock`. Without an `Idempotency-Key`, the same adjustment again within 2 s is
        409 `duplicate_request`.
      parameters:
      - name: id
        schema:
          type: string
          format: uuid
        in: path
        required: true
        deprecated: false
        explode: true
      - name: Idempotency-Key
        schema:
          type: string
          maxLength: 255
          minLength: 1
        in: header
        description: 'Makes this request safe to repeat: the same key gets the first answer again, for 24 hours (60 s for a pass). 409 `request_in_flight` while the first has not been answered, 422 `idempotency_mismatch` if it was a different request, and 409 `duplicate_request` if it came from another of the account''s sessions or, with the reason `answer_lost`, if it took effect but a failure lost its answer.'
        required: false
        deprecated: false
        explode: false
      requestBody:
        content:
          application/json; charset=utf-8:
            schema:
              $ref: '#/components/schemas/StockAdjustment'
        required: true
      responses:
        '200':
          description: ''
          content:
            application/json; charset=utf-8:
              schema:
                $ref: '#/components/schemas/Sale'
        4XX:
          description: Refused; `code` says why. 429 `rate_limited` comes with `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        5XX:
          description: '503 `unavailable`: try again after `Retry-After`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer: []
      - cookie: []
      operationId: adjustStock
  /admin/sales/{id}/pause:
    post:
      tags:
      - Administering
      summary: Pause a sale
      description: |-
        Purchases already accepted still get their verdicts, and the line waits. 409 `wrong_status`
        for a draft or an ended sale.
      parameters:
      - name: id
        schema:
          type: string
          format: uuid
        in: path
        required: true
        deprecated: false
        explode: true
      - name: Idempotency-Key
        schema:
          type: string
          maxLength: 255
          minLength: 1
        in: header
        description: 'Makes this request safe to repeat: the same key gets the first answer again, for 24 hours (60 s for a pass). 409 `request_in_flight` while the first has not been answered, 422 `idempotency_mismatch` if it was a different request, and 409 `duplicate_request` if it came from another of the account''s sessions or, with the reason `answer_lost`, if it took effect but a failure lost its answer.'
        required: false
        deprecated: false
        explode: false
      responses:
        '200':
          description: ''
          content:
            application/json; charset=utf-8:
              schema:
                $ref: '#/components/schemas/Sale'
        4XX:
          description: Refused; `code` says why. 429 `rate_limited` comes with `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        5XX:
          description: '503 `unavailable`: try again after `Retry-After`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer: []
      - cookie: []
      operationId: pauseSale
  /admin/sales/{id}/resume:
    post:
      tags:
      - Administering
      summary: Resume a paused sale
      description: 409 `wrong_status` for a draft or an ended sale.
      parameters:
      - name: id
        schema:
          type: string
          format: uuid
        in: path
        required: true
        deprecated: false
        explode: true
      - name: Idempotency-Key
        schema:
          type: string
          maxLength: 255
          minLength: 1
        in: header
        description: 'Makes this request safe to repeat: the same key gets the first answer again, for 24 hours (60 s for a pass). 409 `request_in_flight` while the first has not been answered, 422 `idempotency_mismatch` if it was a different request, and 409 `duplicate_request` if it came from another of the account''s sessions or, with the reason `answer_lost`, if it took effect but a failure lost its answer.'
        required: false
        deprecated: false
        explode: false
      responses:
        '200':
          description: ''
          content:
            application/json; charset=utf-8:
              schema:
                $ref: '#/components/schemas/Sale'
        4XX:
          description: Refused; `code` says why. 429 `rate_limited` comes with `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        5XX:
          description: '503 `unavailable`: try again after `Retry-After`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer: []
      - cookie: []
      operationId: resumeSale
  /admin/sales/{id}/end:
    post:
      tags:
      - Administering
      summary: End a sale now
      description: |-
        This cannot be undone. Orders stand, and everyone still in line loses. 409 `wrong_status` for
        a draft.
      parameters:
      - name: id
        schema:
          type: string
          format: uuid
        in: path
        required: true
        deprecated: false
        explode: true
      - name: Idempotency-Key
        schema:
          type: string
          maxLength: 255
          minLength: 1
        in: header
        description: 'Makes this request safe to repeat: the same key gets the first answer again, for 24 hours (60 s for a pass). 409 `request_in_flight` while the first has not been answered, 422 `idempotency_mismatch` if it was a different request, and 409 `duplicate_request` if it came from another of the account''s sessions or, with the reason `answer_lost`, if it took effect but a failure lost its answer.'
        required: false
        deprecated: false
        explode: false
      responses:
        '200':
          description: ''
          content:
            application/json; charset=utf-8:
              schema:
                $ref: '#/components/schemas/Sale'
        4XX:
          description: Refused; `code` says why. 429 `rate_limited` comes with `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        5XX:
          description: '503 `unavailable`: try again after `Retry-After`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer: []
      - cookie: []
      operationId: endSale
  /admin/sales/{id}/history:
    get:
      tags:
      - Administering
      summary: List the changes made to a sale
      description: The latest comes first.
      parameters:
      - name: id
        schema:
          type: string
          format: uuid
        in: path
        required: true
        deprecated: false
        explode: true
      - name: cursor
        schema:
          type: integer
          format: int64
        in: query
        required: false
        deprecated: false
        explode: true
      - name: limit
        schema:
          type: integer
          default: 50
          maximum: 500.0
          minimum: 1.0
        in: query
        required: false
        deprecated: false
        explode: true
      responses:
        '200':
          description: ''
          content:
            application/json; charset=utf-8:
              schema:
                $ref: '#/components/schemas/Page_SaleEvent'
        4XX:
          description: Refused; `code` says why. 429 `rate_limited` comes with `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        5XX:
          description: '503 `unavailable`: try again after `Retry-After`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer: []
      - cookie: []
      operationId: listSaleHistory
  /orders:
    get:
      tags:
      - Orders
      summary: List your orders
      description: The newest comes first.
      parameters:
      - name: cursor
        schema:
          type: string
          format: uuid
        in: query
        required: false
        deprecated: false
        explode: true
      - name: limit
        schema:
          type: integer
          default: 50
          maximum: 500.0
          minimum: 1.0
        in: query
        required: false
        deprecated: false
        explode: true
      responses:
        '200':
          description: ''
          content:
            application/json; charset=utf-8:
              schema:
                $ref: '#/components/schemas/Page_Order'
        4XX:
          description: Refused; `code` says why. 429 `rate_limited` comes with `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        5XX:
          description: '503 `unavailable`: try again after `Retry-After`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer: []
      - cookie: []
      operationId: listOrders
  /orders/{id}:
    get:
      tags:
      - Orders
      summary: Read an order
      parameters:
      - name: id
        schema:
          type: string
          format: uuid
        in: path
        required: true
        deprecated: false
        explode: true
      responses:
        '200':
          description: ''
          content:
            application/json; charset=utf-8:
              schema:
                $ref: '#/components/schemas/OrderWithHistory'
        4XX:
          description: Refused; `code` says why. 429 `rate_limited` comes with `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        5XX:
          description: '503 `unavailable`: try again after `Retry-After`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer: []
      - cookie: []
      operationId: getOrder
  /orders/{id}/address:
    put:
      tags:
      - Orders
      summary: Give an order its delivery address
      description: |-
        An unpaid order's `shipping_fee` and `total` follow the country, and one that then costs
        nothing is paid. A paid order keeps its total. The address is also remembered for next time.

        400 for a country that the order's rates do not serve. 400 with the reason `address_doubted`
        if the country's rules doubt the address: show the `errors`, and let the buyer send it again
        with `confirmed: true`. 409 `wrong_status` unless the order is `unpaid` or `paid`, or if a paid
        order's fee would rise. 403 `forbidden` if its address is hidden.
      parameters:
      - name: id
        schema:
          type: string
          format: uuid
        in: path
        required: true
        deprecated: false
        explode: true
      requestBody:
        content:
          application/json; charset=utf-8:
            schema:
              $ref: '#/components/schemas/Address'
        required: true
      responses:
        '200':
          description: ''
          content:
            application/json; charset=utf-8:
              schema:
                $ref: '#/components/schemas/Order'
        4XX:
          description: Refused; `code` says why. 429 `rate_limited` comes with `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        5XX:
          description: '503 `unavailable`: try again after `Retry-After`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer: []
      - cookie: []
      operationId: setOrderAddress
  /countries/{code}/address-format:
    get:
      tags:
      - Orders
      summary: Read how a country writes its addresses
      description: |-
        For building an address form. The answer may be kept for a day. It is adapted from Google's
        address data (CC BY 4.0) and, for mainland China, from Vant's area data (MIT).
      parameters:
      - name: code
        schema:
          type: string
          format: country
        in: path
        required: true
        deprecated: false
        explode: true
      responses:
        '200':
          description: ''
          content:
            application/json; charset=utf-8:
              schema:
                $ref: '#/components/schemas/AddressFormat'
        '304':
          description: Unchanged since the `ETag` given in `If-None-Match`.
        4XX:
          description: Refused; `code` says why. 429 `rate_limited` comes with `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        5XX:
          description: '503 `unavailable`: try again after `Retry-After`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      operationId: getAddressFormat
  /me/address:
    get:
      tags:
      - Orders
      summary: Read the address that you gave last
      description: Offer it for a new order. 404 `not_found` if there is none.
      responses:
        '200':
          description: ''
          content:
            application/json; charset=utf-8:
              schema:
                $ref: '#/components/schemas/Address'
        4XX:
          description: Refused; `code` says why. 429 `rate_limited` comes with `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        5XX:
          description: '503 `unavailable`: try again after `Retry-After`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer: []
      - cookie: []
      operationId: getRememberedAddress
  /orders/{id}/cancel:
    post:
      tags:
      - Orders
      summary: Cancel an unpaid order
      description: |-
        Its units go back on sale. A buyer with two cancelled or expired orders in a sale gets no
        third. A repeat gets the same answer; any other status is 409 `wrong_status`.
      parameters:
      - name: id
        schema:
          type: string
          format: uuid
        in: path
        required: true
        deprecated: false
        explode: true
      - name: Idempotency-Key
        schema:
          type: string
          maxLength: 255
          minLength: 1
        in: header
        description: 'Makes this request safe to repeat: the same key gets the first answer again, for 24 hours (60 s for a pass). 409 `request_in_flight` while the first has not been answered, 422 `idempotency_mismatch` if it was a different request, and 409 `duplicate_request` if it came from another of the account''s sessions or, with the reason `answer_lost`, if it took effect but a failure lost its answer.'
        required: false
        deprecated: false
        explode: false
      responses:
        '200':
          description: ''
          content:
            application/json; charset=utf-8:
              schema:
                $ref: '#/components/schemas/Order'
        4XX:
          description: Refused; `code` says why. 429 `rate_limited` comes with `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        5XX:
          description: '503 `unavailable`: try again after `Retry-After`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer: []
      - cookie: []
      operationId: cancelOrder
  /orders/{id}/receive:
    post:
      tags:
      - Orders
      summary: Confirm that a shipped order has arrived
      description: A repeat gets the order too; any other status is 409 `wrong_status`.
      parameters:
      - name: id
        schema:
          type: string
          format: uuid
        in: path
        required: true
        deprecated: false
        explode: true
      - name: Idempotency-Key
        schema:
          type: string
          maxLength: 255
          minLength: 1
        in: header
        description: 'Makes this request safe to repeat: the same key gets the first answer again, for 24 hours (60 s for a pass). 409 `request_in_flight` while the first has not been answered, 422 `idempotency_mismatch` if it was a different request, and 409 `duplicate_request` if it came from another of the account''s sessions or, with the reason `answer_lost`, if it took effect but a failure lost its answer.'
        required: false
        deprecated: false
        explode: false
      responses:
        '200':
          description: ''
          content:
            application/json; charset=utf-8:
              schema:
                $ref: '#/components/schemas/Order'
        4XX:
          description: Refused; `code` says why. 429 `rate_limited` comes with `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        5XX:
          description: '503 `unavailable`: try again after `Retry-After`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer: []
      - cookie: []
      operationId: receiveOrder
  /orders/{id}/payment-options:
    get:
      tags:
      - Orders
      summary: List the ways to pay an order
      parameters:
      - name: id
        schema:
          type: string
          format: uuid
        in: path
        required: true
        deprecated: false
        explode: true
      - name: device
        schema:
          $ref: '#/components/schemas/PaymentDevice'
        in: query
        description: By default it is told from `User-Agent`.
        required: false
        deprecated: false
        explode: true
      responses:
        '200':
          description: ''
          content:
            application/json; charset=utf-8:
              schema:
                $ref: '#/components/schemas/Page_PaymentOption'
        4XX:
          description: Refused; `code` says why. 429 `rate_limited` comes with `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        5XX:
          description: '503 `unavailable`: try again after `Retry-After`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer: []
      - cookie: []
      operationId: listPaymentOptions
  /orders/{id}/payments:
    post:
      tags:
      - Orders
      summary: Start paying for an order
      description: |-
        Do what `action` says. When they are back, read the order until it is `paid`: coming
        back proves nothing. 409 `wrong_status` unless the order is unpaid and `pay_by` is ahead,
        `address_required`, or `payments_not_configured` if the method is not open to this order.

        503 with the reason `waiting_to_pay` keeps the buyer's turn at the provider: ask again after
        exactly `Retry-After`. The first such wait is added to `pay_by`.
      parameters:
      - name: id
        schema:
          type: string
          format: uuid
        in: path
        required: true
        deprecated: false
        explode: true
      - name: Idempotency-Key
        schema:
          type: string
          maxLength: 255
          minLength: 1
        in: header
        description: 'Makes this request safe to repeat: the same key gets the first answer again, for 24 hours (60 s for a pass). 409 `request_in_flight` while the first has not been answered, 422 `idempotency_mismatch` if it was a different request, and 409 `duplicate_request` if it came from another of the account''s sessions or, with the reason `answer_lost`, if it took effect but a failure lost its answer.'
        required: false
        deprecated: false
        explode: false
      requestBody:
        content:
          application/json; charset=utf-8:
            schema:
              $ref: '#/components/schemas/NewPayment'
        required: false
      responses:
        '201':
          description: ''
          content:
            application/json; charset=utf-8:
              schema:
                $ref: '#/components/schemas/Payment'
        4XX:
          description: Refused; `code` says why. 429 `rate_limited` comes with `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        5XX:
          description: '503 `unavailable`: try again after `Retry-After`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer: []
      - cookie: []
      operationId: startPayment
  /orders/{id}/demo-payment:
    post:
      tags:
      - Orders
      summary: Pay or decline on the demo pay page
      description: |-
        No money moves. A declined order stays unpaid until `pay_by`. 404 `not_found` unless the shop
        runs with `--demo`; 409 `wrong_status` or `address_required` as for any payment.
      parameters:
      - name: id
        schema:
          type: string
          format: uuid
        in: path
        required: true
        deprecated: false
        explode: true
      - name: Idempotency-Key
        schema:
          type: string
          maxLength: 255
          minLength: 1
        in: header
        description: 'Makes this request safe to repeat: the same key gets the first answer again, for 24 hours (60 s for a pass). 409 `request_in_flight` while the first has not been answered, 422 `idempotency_mismatch` if it was a different request, and 409 `duplicate_request` if it came from another of the account''s sessions or, with the reason `answer_lost`, if it took effect but a failure lost its answer.'
        required: false
        deprecated: false
        explode: false
      requestBody:
        content:
          application/json; charset=utf-8:
            schema:
              $ref: '#/components/schemas/DemoPayment'
        required: true
      responses:
        '200':
          description: ''
          content:
            application/json; charset=utf-8:
              schema:
                $ref: '#/components/schemas/Order'
        4XX:
          description: Refused; `code` says why. 429 `rate_limited` comes with `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        5XX:
          description: '503 `unavailable`: try again after `Retry-After`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer: []
      - cookie: []
      operationId: makeDemoPayment
  /stripe/events:
    post:
      tags:
      - Orders
      summary: Receive an event from Stripe
      description: |-
        Only Stripe calls this, with the event as the body. Events that do not concern the shop are
        accepted and ignored. 400 `invalid_request` for a bad or stale signature; 404 `not_found`
        unless Stripe is set up.
      parameters:
      - name: Stripe-Signature
        schema:
          type: string
        in: header
        required: true
        deprecated: false
        explode: true
      responses:
        '204':
          description: Done.
        4XX:
          description: Refused; `code` says why. 429 `rate_limited` comes with `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        5XX:
          description: '503 `unavailable`: try again after `Retry-After`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      operationId: receiveStripeEvent
  /alipay/notices:
    post:
      tags:
      - Orders
      summary: Receive a notice from Alipay
      description: Only Alipay calls this. 400 `invalid_request` for a bad signature; 404 `not_found` unless Alipay is set up.
      responses:
        '200':
          description: ''
          content:
            text/plain; charset=utf-8:
              schema:
                type: string
        4XX:
          description: Refused; `code` says why. 429 `rate_limited` comes with `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        5XX:
          description: '503 `unavailable`: try again after `Retry-After`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      operationId: receiveAlipayNotice
  /wechat-pay/notices:
    post:
      tags:
      - Orders
      summary: Receive a notice from WeChat Pay
      description: |-
        Only WeChat Pay calls this. 400 `invalid_request` for a bad or stale signature; 404 `not_found`
        unless WeChat Pay is set up.
      responses:
        '204':
          description: Done.
        4XX:
          description: Refused; `code` says why. 429 `rate_limited` comes with `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        5XX:
          description: '503 `unavailable`: try again after `Retry-After`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      operationId: receiveWechatPayNotice
  /admin/orders:
    get:
      tags:
      - Administering
      summary: Search orders
      description: |-
        The newest comes first. `q` is an order's number; the id of an order, a purchase or a buyer; a
        buyer's external id; any parts of a buyer's name or login; a payment's reference; a SKU; part of a product's name; the start
        of a recipient's name, phone number or tracking number; or the phone number's last four digits.
        `refund_status` finds orders with any refund in that state.
      parameters:
      - name: sale_id
        schema:
          type: string
          format: uuid
        in: query
        required: false
        deprecated: false
        explode: true
      - name: status
        schema:
          $ref: '#/components/schemas/OrderStatus'
        in: query
        required: false
        deprecated: false
        explode: true
      - name: refund_status
        schema:
          $ref: '#/components/schemas/RefundStatus'
        in: query
        required: false
        deprecated: false
        explode: true
      - name: q
        schema:
          type: string
          maxLength: 255
        in: query
        required: false
        deprecated: false
        explode: true
      - name: cursor
        schema:
          type: string
          format: uuid
        in: query
        required: false
        deprecated: false
        explode: true
      - name: limit
        schema:
          type: integer
          default: 50
          maximum: 500.0
          minimum: 1.0
        in: query
        required: false
        deprecated: false
        explode: true
      responses:
        '200':
          description: ''
          content:
            application/json; charset=utf-8:
              schema:
                $ref: '#/components/schemas/Page_Order'
        4XX:
          description: Refused; `code` says why. 429 `rate_limited` comes with `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        5XX:
          description: '503 `unavailable`: try again after `Retry-After`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer: []
      - cookie: []
      operationId: searchOrders
  /admin/orders.csv:
    get:
      tags:
      - Administering
      summary: Export orders as CSV
      description: |-
        Takes the filters of the search. Amounts are in major units. Text that a spreadsheet would
        run or turn into a number, such as a phone number, has an apostrophe before it.
      parameters:
      - name: sale_id
        schema:
          type: string
          format: uuid
        in: query
        required: false
        deprecated: false
        explode: true
      - name: status
        schema:
          $ref: '#/components/schemas/OrderStatus'
        in: query
        required: false
        deprecated: false
        explode: true
      - name: refund_status
        schema:
          $ref: '#/components/schemas/RefundStatus'
        in: query
        required: false
        deprecated: false
        explode: true
      - name: q
        schema:
          type: string
          maxLength: 255
        in: query
        required: false
        deprecated: false
        explode: true
      - name: plain
        schema:
          type: boolean
          default: false
        in: query
        description: Leaves every value as it is, with no byte order mark. It is for programs, and not safe to open in a spreadsheet.
        required: false
        deprecated: false
        explode: true
      responses:
        '200':
          description: A header row, then one row for each item.
          content:
            text/csv; charset=utf-8:
              schema:
                type: string
                format: binary
          headers:
            CONTENT-DISPOSITION:
              required: true
              deprecated: false
              schema:
                type: string
        4XX:
          description: Refused; `code` says why. 429 `rate_limited` comes with `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        5XX:
          description: '503 `unavailable`: try again after `Retry-After`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer: []
      - cookie: []
      operationId: exportOrders
  /admin/orders.xlsx:
    get:
      tags:
      - Administering
      summary: Export orders as a workbook
      description: Takes the filters of the search, and has the columns of the CSV. Times are in the shop's zone.
      parameters:
      - name: sale_id
        schema:
          type: string
          format: uuid
        in: query
        required: false
        deprecated: false
        explode: true
      - name: status
        schema:
          $ref: '#/components/schemas/OrderStatus'
        in: query
        required: false
        deprecated: false
        explode: true
      - name: refund_status
        schema:
          $ref: '#/components/schemas/RefundStatus'
        in: query
        required: false
        deprecated: false
        explode: true
      - name: q
        schema:
          type: string
          maxLength: 255
        in: query
        required: false
        deprecated: false
        explode: true
      responses:
        '200':
          description: A header row, then one row for each item.
          content:
            application/vnd.openxmlformats-officedocument.spreadsheetml.sheet:
              schema:
                type: string
                format: binary
          headers:
            CONTENT-DISPOSITION:
              required: true
              deprecated: false
              schema:
                type: string
        4XX:
          description: Refused; `code` says why. 429 `rate_limited` comes with `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        5XX:
          description: '503 `unavailable`: try again after `Retry-After`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer: []
      - cookie: []
      operationId: exportOrdersWorkbook
  /admin/order-ids:
    get:
      tags:
      - Administering
      summary: List the ids of the orders that match
      description: Takes the filters of the search, and gives 50,000 at a time, for a change to many orders.
      parameters:
      - name: sale_id
        schema:
          type: string
          format: uuid
        in: query
        required: false
        deprecated: false
        explode: true
      - name: status
        schema:
          $ref: '#/components/schemas/OrderStatus'
        in: query
        required: false
        deprecated: false
        explode: true
      - name: refund_status
        schema:
          $ref: '#/components/schemas/RefundStatus'
        in: query
        required: false
        deprecated: false
        explode: true
      - name: q
        schema:
          type: string
          maxLength: 255
        in: query
        required: false
        deprecated: false
        explode: true
      - name: cursor
        schema:
          type: string
          format: uuid
        in: query
        required: false
        deprecated: false
        explode: true
      responses:
        '200':
          description: ''
          content:
            application/json; charset=utf-8:
              schema:
                $ref: '#/components/schemas/OrderIds'
        4XX:
          description: Refused; `code` says why. 429 `rate_limited` comes with `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        5XX:
          description: '503 `unavailable`: try again after `Retry-After`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer: []
      - cookie: []
      operationId: listOrderIds
  /admin/sales/{id}/summary:
    get:
      tags:
      - Administering
      summary: Sum up a sale
      description: |-
        What sold by variant, what was paid, lapsed and refunded, and how fast. It reads all of the
        sale's orders, so do not ask on a timer.
      parameters:
      - name: id
        schema:
          type: string
          format: uuid
        in: path
        required: true
        deprecated: false
        explode: true
      responses:
        '200':
          description: ''
          content:
            application/json; charset=utf-8:
              schema:
                $ref: '#/components/schemas/SaleSummary'
        4XX:
          description: Refused; `code` says why. 429 `rate_limited` comes with `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        5XX:
          description: '503 `unavailable`: try again after `Retry-After`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer: []
      - cookie: []
      operationId: getSaleSummary
  /admin/orders/{id}:
    get:
      tags:
      - Administering
      summary: Read any order, with its history and charges
      parameters:
      - name: id
        schema:
          type: string
          format: uuid
        in: path
        required: true
        deprecated: false
        explode: true
      responses:
        '200':
          description: ''
          content:
            application/json; charset=utf-8:
              schema:
                $ref: '#/components/schemas/OrderInFull'
        4XX:
          description: Refused; `code` says why. 429 `rate_limited` comes with `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        5XX:
          description: '503 `unavailable`: try again after `Retry-After`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer: []
      - cookie: []
      operationId: getAnyOrder
  /admin/orders/{id}/address:
    put:
      tags:
      - Administering
      summary: Change an order's delivery address
      description: |-
        The rules are those of `PUT /orders/{id}/address`. A hidden address stays hidden from the buyer.
        An order that has shipped with no address can be given one.
      parameters:
      - name: id
        schema:
          type: string
          format: uuid
        in: path
        required: true
        deprecated: false
        explode: true
      requestBody:
        content:
          application/json; charset=utf-8:
            schema:
              $ref: '#/components/schemas/Address'
        required: true
      responses:
        '200':
          description: ''
          content:
            application/json; charset=utf-8:
              schema:
                $ref: '#/components/schemas/Order'
        4XX:
          description: Refused; `code` says why. 429 `rate_limited` comes with `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        5XX:
          description: '503 `unavailable`: try again after `Retry-After`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer: []
      - cookie: []
      operationId: changeOrderAddress
  /admin/orders/{id}/ship:
    post:
      tags:
      - Administering
      summary: Ship a paid order
      description: |-
        On a shipped order it corrects the fields that are given; an empty string removes one. Any
        other status is 409 `wrong_status`, as is an order that is disputed or was paid in a provider's
        test mode, unless `confirmed` is true.
      parameters:
      - name: id
        schema:
          type: string
          format: uuid
        in: path
        required: true
        deprecated: false
        explode: true
      - name: Idempotency-Key
        schema:
          type: string
          maxLength: 255
          minLength: 1
        in: header
        description: 'Makes this request safe to repeat: the same key gets the first answer again, for 24 hours (60 s for a pass). 409 `request_in_flight` while the first has not been answered, 422 `idempotency_mismatch` if it was a different request, and 409 `duplicate_request` if it came from another of the account''s sessions or, with the reason `answer_lost`, if it took effect but a failure lost its answer.'
        required: false
        deprecated: false
        explode: false
      requestBody:
        content:
          application/json; charset=utf-8:
            schema:
              $ref: '#/components/schemas/Shipment'
        required: false
      responses:
        '200':
          description: ''
          content:
            application/json; charset=utf-8:
              schema:
                $ref: '#/components/schemas/Order'
        4XX:
          description: Refused; `code` says why. 429 `rate_limited` comes with `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        5XX:
          description: '503 `unavailable`: try again after `Retry-After`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer: []
      - cookie: []
      operationId: shipOrder
  /admin/orders/{id}/shipment:
    delete:
      tags:
      - Administering
      summary: Undo a shipment
      description: |-
        The order is `paid` again, with no carrier or tracking number. The buyer is not told. 409
        `wrong_status` once it has been received.
      parameters:
      - name: id
        schema:
          type: string
          format: uuid
        in: path
        required: true
        deprecated: false
        explode: true
      responses:
        '200':
          description: ''
          content:
            application/json; charset=utf-8:
              schema:
                $ref: '#/components/schemas/Order'
        4XX:
          description: Refused; `code` says why. 429 `rate_limited` comes with `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        5XX:
          description: '503 `unavailable`: try again after `Retry-After`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer: []
      - cookie: []
      operationId: undoShipment
  /admin/orders/{id}/cancel:
    post:
      tags:
      - Administering
      summary: Cancel an unpaid order
      description: |-
        Its units go back on sale and its buyer is told. It does not count as one of their two lapses.
        A repeat gets the same answer; any other status is 409 `wrong_status`.
      parameters:
      - name: id
        schema:
          type: string
          format: uuid
        in: path
        required: true
        deprecated: false
        explode: true
      - name: Idempotency-Key
        schema:
          type: string
          maxLength: 255
          minLength: 1
        in: header
        description: 'Makes this request safe to repeat: the same key gets the first answer again, for 24 hours (60 s for a pass). 409 `request_in_flight` while the first has not been answered, 422 `idempotency_mismatch` if it was a different request, and 409 `duplicate_request` if it came from another of the account''s sessions or, with the reason `answer_lost`, if it took effect but a failure lost its answer.'
        required: false
        deprecated: false
        explode: false
      responses:
        '200':
          description: ''
          content:
            application/json; charset=utf-8:
              schema:
                $ref: '#/components/schemas/Order'
        4XX:
          description: Refused; `code` says why. 429 `rate_limited` comes with `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        5XX:
          description: '503 `unavailable`: try again after `Retry-After`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer: []
      - cookie: []
      operationId: cancelAnyOrder
  /admin/orders/{id}/extend:
    post:
      tags:
      - Administering
      summary: Give an unpaid order more time
      description: Its buyer is told. 409 `wrong_status` once its time has run out.
      parameters:
      - name: id
        schema:
          type: string
          format: uuid
        in: path
        required: true
        deprecated: false
        explode: true
      - name: Idempotency-Key
        schema:
          type: string
          maxLength: 255
          minLength: 1
        in: header
        description: 'Makes this request safe to repeat: the same key gets the first answer again, for 24 hours (60 s for a pass). 409 `request_in_flight` while the first has not been answered, 422 `idempotency_mismatch` if it was a different request, and 409 `duplicate_request` if it came from another of the account''s sessions or, with the reason `answer_lost`, if it took effect but a failure lost its answer.'
        required: false
        deprecated: false
        explode: false
      requestBody:
        content:
          application/json; charset=utf-8:
            schema:
              $ref: '#/components/schemas/Extension'
        required: true
      responses:
        '200':
          description: ''
          content:
            application/json; charset=utf-8:
              schema:
                $ref: '#/components/schemas/Order'
        4XX:
          description: Refused; `code` says why. 429 `rate_limited` comes with `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        5XX:
          description: '503 `unavailable`: try again after `Retry-After`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer: []
      - cookie: []
      operationId: extendOrder
  /admin/orders/{id}/notes:
    post:
      tags:
      - Administering
      summary: Leave a note on an order
      description: It is in the history that staff see. Its text is erased with the buyer's account.
      parameters:
      - name: id
        schema:
          type: string
          format: uuid
        in: path
        required: true
        deprecated: false
        explode: true
      - name: Idempotency-Key
        schema:
          type: string
          maxLength: 255
          minLength: 1
        in: header
        description: 'Makes this request safe to repeat: the same key gets the first answer again, for 24 hours (60 s for a pass). 409 `request_in_flight` while the first has not been answered, 422 `idempotency_mismatch` if it was a different request, and 409 `duplicate_request` if it came from another of the account''s sessions or, with the reason `answer_lost`, if it took effect but a failure lost its answer.'
        required: false
        deprecated: false
        explode: false
      requestBody:
        content:
          application/json; charset=utf-8:
            schema:
              $ref: '#/components/schemas/NewNote'
        required: true
      responses:
        '204':
          description: Done.
        4XX:
          description: Refused; `code` says why. 429 `rate_limited` comes with `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        5XX:
          description: '503 `unavailable`: try again after `Retry-After`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer: []
      - cookie: []
      operationId: addOrderNote
  /admin/orders/{id}/payments:
    post:
      tags:
      - Administering
      summary: Record money taken elsewhere
      description: |-
        For your own checkout or a bank transfer. It revives an expired order if the stock, the line
        and the buyer's limit allow. The same `reference` again changes nothing. On 409
        `amount_mismatch` or `wrong_status` nothing is recorded, and you return the money. 409
        `address_required` means that the total still depends on an address that the buyer must give.
      parameters:
      - name: id
        schema:
          type: string
          format: uuid
        in: path
        required: true
        deprecated: false
        explode: true
      - name: Idempotency-Key
        schema:
          type: string
          maxLength: 255
          minLength: 1
        in: header
        description: 'Makes this request safe to repeat: the same key gets the first answer again, for 24 hours (60 s for a pass). 409 `request_in_flight` while the first has not been answered, 422 `idempotency_mismatch` if it was a different request, and 409 `duplicate_request` if it came from another of the account''s sessions or, with the reason `answer_lost`, if it took effect but a failure lost its answer.'
        required: false
        deprecated: false
        explode: false
      requestBody:
        content:
          application/json; charset=utf-8:
            schema:
              $ref: '#/components/schemas/ExternalPayment'
        required: true
      responses:
        '200':
          description: ''
          content:
            application/json; charset=utf-8:
              schema:
                $ref: '#/components/schemas/Order'
        4XX:
          description: Refused; `code` says why. 429 `rate_limited` comes with `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        5XX:
          description: '503 `unavailable`: try again after `Retry-After`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer: []
      - cookie: []
      operationId: recordPayment
  /admin/orders/{id}/refund:
    post:
      tags:
      - Administering
      summary: Refund an order, in full or in part
      description: |-
        The order is `refunded` at once, and `refund_status` follows the money: `manual` if it was
        taken elsewhere, in which case you return it. A repeat changes nothing. 409 `wrong_status`
        if the order was never paid, or was refunded without the restock now asked for, and while it
        is disputed.

        An `amount` that leaves something keeps the order's status and restocks nothing. It counts against
        what is left at once; more than that is 409 `amount_mismatch`. Send an `Idempotency-Key` with it.
        Without one, the same amount again within 2 s is 409 `duplicate_request`.
      parameters:
      - name: id
        schema:
          type: string
          format: uuid
        in: path
        required: true
        deprecated: false
        explode: true
      - name: Idempotency-Key
        schema:
          type: string
          maxLength: 255
          minLength: 1
        in: header
        description: 'Makes this request safe to repeat: the same key gets the first answer again, for 24 hours (60 s for a pass). 409 `request_in_flight` while the first has not been answered, 422 `idempotency_mismatch` if it was a different request, and 409 `duplicate_request` if it came from another of the account''s sessions or, with the reason `answer_lost`, if it took effect but a failure lost its answer.'
        required: false
        deprecated: false
        explode: false
      requestBody:
        content:
          application/json; charset=utf-8:
            schema:
              $ref: '#/components/schemas/Refund'
        required: false
      responses:
        '200':
          description: ''
          content:
            application/json; charset=utf-8:
              schema:
                $ref: '#/components/schemas/Order'
        4XX:
          description: Refused; `code` says why. 429 `rate_limited` comes with `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        5XX:
          description: '503 `unavailable`: try again after `Retry-After`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer: []
      - cookie: []
      operationId: refundOrder
  /admin/order-batches/refund:
    post:
      tags:
      - Administering
      summary: Refund many orders in full
      parameters:
      - name: Idempotency-Key
        schema:
          type: string
          maxLength: 255
          minLength: 1
        in: header
        description: 'Makes this request safe to repeat: the same key gets the first answer again, for 24 hours (60 s for a pass). 409 `request_in_flight` while the first has not been answered, 422 `idempotency_mismatch` if it was a different request, and 409 `duplicate_request` if it came from another of the account''s sessions or, with the reason `answer_lost`, if it took effect but a failure lost its answer.'
        required: false
        deprecated: false
        explode: false
      requestBody:
        content:
          application/json; charset=utf-8:
            schema:
              $ref: '#/components/schemas/BatchRefund'
        required: true
      responses:
        '200':
          description: ''
          content:
            application/json; charset=utf-8:
              schema:
                $ref: '#/components/schemas/BatchOutcome'
        4XX:
          description: Refused; `code` says why. 429 `rate_limited` comes with `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        5XX:
          description: '503 `unavailable`: try again after `Retry-After`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer: []
      - cookie: []
      operationId: refundOrders
  /admin/payment-providers:
    get:
      tags:
      - Administering
      summary: List the payment providers that are set up
      responses:
        '200':
          description: ''
          content:
            application/json; charset=utf-8:
              schema:
                $ref: '#/components/schemas/Page_ProviderStatus'
        4XX:
          description: Refused; `code` says why. 429 `rate_limited` comes with `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        5XX:
          description: '503 `unavailable`: try again after `Retry-After`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer: []
      - cookie: []
      operationId: listPaymentProviders
  /admin/payment-providers/{method}/check:
    post:
      tags:
      - Administering
      summary: Check a provider's settings against the provider
      description: No money moves. The secret that a provider's notices need cannot be checked this way.
      parameters:
      - name: method
        schema:
          $ref: '#/components/schemas/PaymentMethod'
        in: path
        required: true
        deprecated: false
        explode: true
      - name: Idempotency-Key
        schema:
          type: string
          maxLength: 255
          minLength: 1
        in: header
        description: 'Makes this request safe to repeat: the same key gets the first answer again, for 24 hours (60 s for a pass). 409 `request_in_flight` while the first has not been answered, 422 `idempotency_mismatch` if it was a different request, and 409 `duplicate_request` if it came from another of the account''s sessions or, with the reason `answer_lost`, if it took effect but a failure lost its answer.'
        required: false
        deprecated: false
        explode: false
      responses:
        '200':
          description: ''
          content:
            application/json; charset=utf-8:
              schema:
                $ref: '#/components/schemas/ProviderCheck'
        4XX:
          description: Refused; `code` says why. 429 `rate_limited` comes with `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        5XX:
          description: '503 `unavailable`: try again after `Retry-After`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer: []
      - cookie: []
      operationId: checkPaymentProvider
  /admin/charges/{id}/retry-refund:
    post:
      tags:
      - Administering
      summary: Try a failed refund again
      description: Answers with the charge's order. 409 `wrong_status` unless the charge's refund has failed.
      parameters:
      - name: id
        schema:
          type: string
          format: uuid
        in: path
        required: true
        deprecated: false
        explode: true
      - name: Idempotency-Key
        schema:
          type: string
          maxLength: 255
          minLength: 1
        in: header
        description: 'Makes this request safe to repeat: the same key gets the first answer again, for 24 hours (60 s for a pass). 409 `request_in_flight` while the first has not been answered, 422 `idempotency_mismatch` if it was a different request, and 409 `duplicate_request` if it came from another of the account''s sessions or, with the reason `answer_lost`, if it took effect but a failure lost its answer.'
        required: false
        deprecated: false
        explode: false
      requestBody:
        content:
          application/json; charset=utf-8:
            schema:
              $ref: '#/components/schemas/RefundRetry'
        required: false
      responses:
        '200':
          description: ''
          content:
            application/json; charset=utf-8:
              schema:
                $ref: '#/components/schemas/Order'
        4XX:
          description: Refused; `code` says why. 429 `rate_limited` comes with `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        5XX:
          description: '503 `unavailable`: try again after `Retry-After`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer: []
      - cookie: []
      operationId: retryRefund
  /admin/failed-webhooks:
    get:
      tags:
      - Administering
      summary: List failed webhooks
      description: |-
        Those still being retried and those given up, the newest first. One that is given up is kept
        for 30 days.
      parameters:
      - name: cursor
        schema:
          type: string
          format: uuid
        in: query
        required: false
        deprecated: false
        explode: true
      - name: limit
        schema:
          type: integer
          default: 50
          maximum: 500.0
          minimum: 1.0
        in: query
        required: false
        deprecated: false
        explode: true
      responses:
        '200':
          description: ''
          content:
            application/json; charset=utf-8:
              schema:
                $ref: '#/components/schemas/Page_FailedWebhook'
        4XX:
          description: Refused; `code` says why. 429 `rate_limited` comes with `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        5XX:
          description: '503 `unavailable`: try again after `Retry-After`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer: []
      - cookie: []
      operationId: listFailedWebhooks
  /admin/failed-webhooks/{id}/resend:
    post:
      tags:
      - Administering
      summary: Send a failed webhook again
      description: It leaves the list once the receiver accepts it.
      parameters:
      - name: id
        schema:
          type: string
          format: uuid
        in: path
        required: true
        deprecated: false
        explode: true
      - name: Idempotency-Key
        schema:
          type: string
          maxLength: 255
          minLength: 1
        in: header
        description: 'Makes this request safe to repeat: the same key gets the first answer again, for 24 hours (60 s for a pass). 409 `request_in_flight` while the first has not been answered, 422 `idempotency_mismatch` if it was a different request, and 409 `duplicate_request` if it came from another of the account''s sessions or, with the reason `answer_lost`, if it took effect but a failure lost its answer.'
        required: false
        deprecated: false
        explode: false
      responses:
        '202':
          description: ''
          content:
            application/json; charset=utf-8:
              schema:
                $ref: '#/components/schemas/Resent'
        4XX:
          description: Refused; `code` says why. 429 `rate_limited` comes with `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        5XX:
          description: '503 `unavailable`: try again after `Retry-After`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer: []
      - cookie: []
      operationId: resendWebhook
  /admin/failed-webhooks/resend:
    post:
      tags:
      - Administering
      summary: Send every failed webhook again
      description: Like sending one again, this also resumes events that a 410 or a `Retry-After` has stopped.
      parameters:
      - name: Idempotency-Key
        schema:
          type: string
          maxLength: 255
          minLength: 1
        in: header
        description: 'Makes this request safe to repeat: the same key gets the first answer again, for 24 hours (60 s for a pass). 409 `request_in_flight` while the first has not been answered, 422 `idempotency_mismatch` if it was a different request, and 409 `duplicate_request` if it came from another of the account''s sessions or, with the reason `answer_lost`, if it took effect but a failure lost its answer.'
        required: false
        deprecated: false
        explode: false
      responses:
        '202':
          description: ''
          content:
            application/json; charset=utf-8:
              schema:
                $ref: '#/components/schemas/Resent'
        4XX:
          description: Refused; `code` says why. 429 `rate_limited` comes with `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        5XX:
          description: '503 `unavailable`: try again after `Retry-After`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer: []
      - cookie: []
      operationId: resendAllWebhooks
  /admin/webhook-endpoints:
    get:
      tags:
      - Administering
      summary: List the webhook endpoints
      description: '`FLASHSALE_WEBHOOK_URL` is not among them.'
      responses:
        '200':
          description: ''
          content:
            application/json; charset=utf-8:
              schema:
                $ref: '#/components/schemas/Page_WebhookEndpoint'
        4XX:
          description: Refused; `code` says why. 429 `rate_limited` comes with `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        5XX:
          description: '503 `unavailable`: try again after `Retry-After`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer: []
      - cookie: []
      operationId: listWebhookEndpoints
    post:
      tags:
      - Administering
      summary: Add a webhook endpoint
      description: |-
        From now on it is posted each `Event` of its types, signed as Standard Webhooks specifies. A
        shop can have ten.
      parameters:
      - name: Idempotency-Key
        schema:
          type: string
          maxLength: 255
          minLength: 1
        in: header
        description: 'Makes this request safe to repeat: the same key gets the first answer again, for 24 hours (60 s for a pass). 409 `request_in_flight` while the first has not been answered, 422 `idempotency_mismatch` if it was a different request, and 409 `duplicate_request` if it came from another of the account''s sessions or, with the reason `answer_lost`, if it took effect but a failure lost its answer.'
        required: false
        deprecated: false
        explode: false
      requestBody:
        content:
          application/json; charset=utf-8:
            schema:
              $ref: '#/components/schemas/NewWebhookEndpoint'
        required: true
      responses:
        '201':
          description: ''
          content:
            application/json; charset=utf-8:
              schema:
                $ref: '#/components/schemas/WebhookEndpoint'
        4XX:
          description: Refused; `code` says why. 429 `rate_limited` comes with `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        5XX:
          description: '503 `unavailable`: try again after `Retry-After`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer: []
      - cookie: []
      operationId: createWebhookEndpoint
  /admin/webhook-endpoints/{id}:
    patch:
      tags:
      - Administering
      summary: Change a webhook endpoint
      parameters:
      - name: id
        schema:
          type: string
          format: uuid
        in: path
        required: true
        deprecated: false
        explode: true
      requestBody:
        content:
          application/json; charset=utf-8:
            schema:
              $ref: '#/components/schemas/WebhookEndpointChanges'
        required: false
      responses:
        '200':
          description: ''
          content:
            application/json; charset=utf-8:
              schema:
                $ref: '#/components/schemas/WebhookEndpoint'
        4XX:
          description: Refused; `code` says why. 429 `rate_limited` comes with `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        5XX:
          description: '503 `unavailable`: try again after `Retry-After`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer: []
      - cookie: []
      operationId: editWebhookEndpoint
    delete:
      tags:
      - Administering
      summary: Remove a webhook endpoint
      description: The events that it has not accepted are dropped.
      parameters:
      - name: id
        schema:
          type: string
          format: uuid
        in: path
        required: true
        deprecated: false
        explode: true
      responses:
        '204':
          description: Done.
        4XX:
          description: Refused; `code` says why. 429 `rate_limited` comes with `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        5XX:
          description: '503 `unavailable`: try again after `Retry-After`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer: []
      - cookie: []
      operationId: deleteWebhookEndpoint
  /admin/webhook-endpoints/{id}/test:
    post:
      tags:
      - Administering
      summary: Send a webhook endpoint a test
      description: The post has the type `webhook.test` and empty `data`. Only the answer's status is shown.
      parameters:
      - name: id
        schema:
          type: string
          format: uuid
        in: path
        required: true
        deprecated: false
        explode: true
      - name: Idempotency-Key
        schema:
          type: string
          maxLength: 255
          minLength: 1
        in: header
        description: 'Makes this request safe to repeat: the same key gets the first answer again, for 24 hours (60 s for a pass). 409 `request_in_flight` while the first has not been answered, 422 `idempotency_mismatch` if it was a different request, and 409 `duplicate_request` if it came from another of the account''s sessions or, with the reason `answer_lost`, if it took effect but a failure lost its answer.'
        required: false
        deprecated: false
        explode: false
      responses:
        '200':
          description: ''
          content:
            application/json; charset=utf-8:
              schema:
                $ref: '#/components/schemas/WebhookTest'
        4XX:
          description: Refused; `code` says why. 429 `rate_limited` comes with `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        5XX:
          description: '503 `unavailable`: try again after `Retry-After`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer: []
      - cookie: []
      operationId: testWebhookEndpoint
  /admin/events:
    get:
      tags:
      - Administering
      summary: Read the feed of events
      description: |-
        The oldest comes first. A reader who follows `next_cursor` gets every event once, and an
        order's events in the order that they happened. Events are kept for 30 days.
      parameters:
      - name: cursor
        schema:
          type: string
          format: cursor
        in: query
        required: false
        deprecated: false
        explode: true
      - name: limit
        schema:
          type: integer
          default: 50
          maximum: 500.0
          minimum: 1.0
        in: query
        required: false
        deprecated: false
        explode: true
      responses:
        '200':
          description: ''
          content:
            application/json; charset=utf-8:
              schema:
                $ref: '#/components/schemas/EventPage'
        4XX:
          description: Refused; `code` says why. 429 `rate_limited` comes with `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        5XX:
          description: '503 `unavailable`: try again after `Retry-After`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer: []
      - cookie: []
      operationId: listEvents
  /admin/order-batches/ship:
    post:
      tags:
      - Administering
      summary: Ship many orders
      description: |-
        It leaves out those that are not `paid`, have no address, are disputed or were paid in test
        mode. To give tracking numbers, import a file of shipments.
      parameters:
      - name: Idempotency-Key
        schema:
          type: string
          maxLength: 255
          minLength: 1
        in: header
        description: 'Makes this request safe to repeat: the same key gets the first answer again, for 24 hours (60 s for a pass). 409 `request_in_flight` while the first has not been answered, 422 `idempotency_mismatch` if it was a different request, and 409 `duplicate_request` if it came from another of the account''s sessions or, with the reason `answer_lost`, if it took effect but a failure lost its answer.'
        required: false
        deprecated: false
        explode: false
      requestBody:
        content:
          application/json; charset=utf-8:
            schema:
              $ref: '#/components/schemas/BatchShipment'
        required: true
      responses:
        '200':
          description: ''
          content:
            application/json; charset=utf-8:
              schema:
                $ref: '#/components/schemas/BatchOutcome'
        4XX:
          description: Refused; `code` says why. 429 `rate_limited` comes with `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        5XX:
          description: '503 `unavailable`: try again after `Retry-After`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer: []
      - cookie: []
      operationId: shipOrders
  /admin/order-batches/cancel:
    post:
      tags:
      - Administering
      summary: Cancel many unpaid orders
      parameters:
      - name: Idempotency-Key
        schema:
          type: string
          maxLength: 255
          minLength: 1
        in: header
        description: 'Makes this request safe to repeat: the same key gets the first answer again, for 24 hours (60 s for a pass). 409 `request_in_flight` while the first has not been answered, 422 `idempotency_mismatch` if it was a different request, and 409 `duplicate_request` if it came from another of the account''s sessions or, with the reason `answer_lost`, if it took effect but a failure lost its answer.'
        required: false
        deprecated: false
        explode: false
      requestBody:
        content:
          application/json; charset=utf-8:
            schema:
              $ref: '#/components/schemas/Selection'
        required: true
      responses:
        '200':
          description: ''
          content:
            application/json; charset=utf-8:
              schema:
                $ref: '#/components/schemas/BatchOutcome'
        4XX:
          description: Refused; `code` says why. 429 `rate_limited` comes with `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        5XX:
          description: '503 `unavailable`: try again after `Retry-After`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer: []
      - cookie: []
      operationId: cancelOrders
  /admin/order-batches/packing-slips:
    post:
      tags:
      - Administering
      summary: Read orders for packing slips
      description: It gives those that are `paid` or `shipped`, and leaves out the same others as shipping does.
      parameters:
      - name: Idempotency-Key
        schema:
          type: string
          maxLength: 255
          minLength: 1
        in: header
        description: 'Makes this request safe to repeat: the same key gets the first answer again, for 24 hours (60 s for a pass). 409 `request_in_flight` while the first has not been answered, 422 `idempotency_mismatch` if it was a different request, and 409 `duplicate_request` if it came from another of the account''s sessions or, with the reason `answer_lost`, if it took effect but a failure lost its answer.'
        required: false
        deprecated: false
        explode: false
      requestBody:
        content:
          application/json; charset=utf-8:
            schema:
              $ref: '#/components/schemas/Selection'
        required: true
      responses:
        '200':
          description: ''
          content:
            application/json; charset=utf-8:
              schema:
                $ref: '#/components/schemas/PackingSlips'
        4XX:
          description: Refused; `code` says why. 429 `rate_limited` comes with `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        5XX:
          description: '503 `unavailable`: try again after `Retry-After`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer: []
      - cookie: []
      operationId: exportPackingSlips
  /admin/imports/shipments:
    post:
      tags:
      - Administering
      summary: Import shipments
      description: |-
        The columns are `order_number` or `order_id`, `tracking_number` and maybe `carrier`, so an
        export can be sent back. The file has been applied when the answer comes. 400 lists its errors
        by row and column, and applies nothing. Sending it again changes nothing.
      parameters:
      - name: dry_run
        schema:
          type: boolean
          default: false
        in: query
        description: Only say what would happen.
        required: false
        deprecated: false
        explode: true
      - name: progress_id
        schema:
          type: string
          format: uuid
        in: query
        description: A UUID of your own, by which to ask how far the import has come.
        required: false
        deprecated: false
        explode: true
      requestBody:
        description: The file itself, of at most 64 MiB and 200,000 rows, and 256 MiB unpacked. CSV is read by its byte order mark, or else by the `charset` of `Content-Type`, or else as UTF-8.
        content:
          text/csv:
            schema:
              type: string
              format: binary
          application/vnd.openxmlformats-officedocument.spreadsheetml.sheet:
            schema:
              type: string
              format: binary
        required: true
      responses:
        '200':
          description: ''
          content:
            application/json; charset=utf-8:
              schema:
                $ref: '#/components/schemas/ShipmentImport'
        4XX:
          description: Refused; `code` says why. 429 `rate_limited` comes with `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        5XX:
          description: '503 `unavailable`: try again after `Retry-After`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer: []
      - cookie: []
      operationId: importShipments
  /admin/imports/sales:
    post:
      tags:
      - Administering
      summary: Import products and their sales
      description: |-
        It needs the scope `catalog` too. The columns are `product`, `price`, `starts_at`, `ends_at`
        and `stock`, and any others of the template. Prices are in major units, and a time with no offset
        is in the shop's zone. It is applied as shipments are, and makes up to 2,000 sales.
      parameters:
      - name: dry_run
        schema:
          type: boolean
          default: false
        in: query
        description: Only say what would happen.
        required: false
        deprecated: false
        explode: true
      - name: progress_id
        schema:
          type: string
          format: uuid
        in: query
        description: A UUID of your own, by which to ask how far the import has come.
        required: false
        deprecated: false
        explode: true
      requestBody:
        description: The file itself, of at most 64 MiB and 200,000 rows, and 256 MiB unpacked. CSV is read by its byte order mark, or else by the `charset` of `Content-Type`, or else as UTF-8.
        content:
          text/csv:
            schema:
              type: string
              format: binary
          application/vnd.openxmlformats-officedocument.spreadsheetml.sheet:
            schema:
              type: string
              format: binary
        required: true
      responses:
        '200':
          description: ''
          content:
            application/json; charset=utf-8:
              schema:
                $ref: '#/components/schemas/SaleImport'
        4XX:
          description: Refused; `code` says why. 429 `rate_limited` comes with `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        5XX:
          description: '503 `unavailable`: try again after `Retry-After`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer: []
      - cookie: []
      operationId: importSales
  /import-progress/{id}:
    get:
      tags:
      - Administering
      summary: Read how far an import has come
      description: 404 `not_found` until the file has been read.
      parameters:
      - name: id
        schema:
          type: string
          format: uuid
        in: path
        required: true
        deprecated: false
        explode: true
      responses:
        '200':
          description: ''
          content:
            application/json; charset=utf-8:
              schema:
                $ref: '#/components/schemas/ImportProgress'
        4XX:
          description: Refused; `code` says why. 429 `rate_limited` comes with `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        5XX:
          description: '503 `unavailable`: try again after `Retry-After`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer: []
      - cookie: []
      operationId: getImportProgress
  /import-templates/{kind}:
    get:
      tags:
      - Administering
      summary: Download an empty workbook for an import
      parameters:
      - name: kind
        schema:
          $ref: '#/components/schemas/ImportKind'
        in: path
        required: true
        deprecated: false
        explode: true
      - name: language
        schema:
          $ref: '#/components/schemas/Language'
        in: query
        required: false
        deprecated: false
        explode: true
      responses:
        '200':
          description: A header row, then one row for each item.
          content:
            application/vnd.openxmlformats-officedocument.spreadsheetml.sheet:
              schema:
                type: string
                format: binary
          headers:
            CONTENT-DISPOSITION:
              required: true
              deprecated: false
              schema:
                type: string
        4XX:
          description: Refused; `code` says why. 429 `rate_limited` comes with `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        5XX:
          description: '503 `unavailable`: try again after `Retry-After`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer: []
      - cookie: []
      operationId: getImportTemplate
  /admin/sales/{id}/live:
    get:
      tags:
      - Administering
      summary: Watch a sale
      description: |-
        Its stock, revenue and recent traffic, over all nodes. It is cheap enough to poll every
        second during a rush.
      parameters:
      - name: id
        schema:
          type: string
          format: uuid
        in: path
        required: true
        deprecated: false
        explode: true
      - name: seconds
        schema:
          type: integer
          format: int64
          maximum: 900.0
          minimum: 1.0
        in: query
        description: How far back `series` goes. Default 120.
        required: false
        deprecated: false
        explode: true
      responses:
        '200':
          description: ''
          content:
            application/json; charset=utf-8:
              schema:
                $ref: '#/components/schemas/LiveView'
        4XX:
          description: Refused; `code` says why. 429 `rate_limited` comes with `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        5XX:
          description: '503 `unavailable`: try again after `Retry-After`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer: []
      - cookie: []
      operationId: getLiveView
  /sales/{id}/invitation:
    get:
      tags:
      - Buying
      summary: Read whether the buyer is invited to a sale
      parameters:
      - name: id
        schema:
          type: string
          format: uuid
        in: path
        required: true
        deprecated: false
        explode: true
      responses:
        '200':
          description: ''
          content:
            application/json; charset=utf-8:
              schema:
                $ref: '#/components/schemas/InvitationStatus'
        4XX:
          description: Refused; `code` says why. 429 `rate_limited` comes with `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        5XX:
          description: '503 `unavailable`: try again after `Retry-After`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer: []
      - cookie: []
      operationId: getInvitation
    put:
      tags:
      - Buying
      summary: Give a sale an invitation code
      description: |-
        Do this before asking for a pass to a sale that is `invitation_only`. It works from the sale's
        publication, and lasts. A buyer who is invited already uses up no other code. An account has
        10 tries in 10 minutes.

        403 `wrong_code`, and `code_expired` for a single-use code that somebody else has used.
      parameters:
      - name: id
        schema:
          type: string
          format: uuid
        in: path
        required: true
        deprecated: false
        explode: true
      requestBody:
        content:
          application/json; charset=utf-8:
            schema:
              $ref: '#/components/schemas/InvitationCode'
        required: true
      responses:
        '200':
          description: ''
          content:
            application/json; charset=utf-8:
              schema:
                $ref: '#/components/schemas/InvitationStatus'
        4XX:
          description: Refused; `code` says why. 429 `rate_limited` comes with `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        5XX:
          description: '503 `unavailable`: try again after `Retry-After`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer: []
      - cookie: []
      operationId: redeemInvitation
  /admin/sales/{id}/invitations:
    post:
      tags:
      - Administering
      summary: Add invitation codes to a sale
      description: |-
        Answers with the codes that are new. They are asked for only while the sale is
        `invitation_only`.
      parameters:
      - name: id
        schema:
          type: string
          format: uuid
        in: path
        required: true
        deprecated: false
        explode: true
      - name: Idempotency-Key
        schema:
          type: string
          maxLength: 255
          minLength: 1
        in: header
        description: 'Makes this request safe to repeat: the same key gets the first answer again, for 24 hours (60 s for a pass). 409 `request_in_flight` while the first has not been answered, 422 `idempotency_mismatch` if it was a different request, and 409 `duplicate_request` if it came from another of the account''s sessions or, with the reason `answer_lost`, if it took effect but a failure lost its answer.'
        required: false
        deprecated: false
        explode: false
      requestBody:
        content:
          application/json; charset=utf-8:
            schema:
              $ref: '#/components/schemas/NewInvitations'
        required: true
      responses:
        '201':
          description: ''
          content:
            application/json; charset=utf-8:
              schema:
                $ref: '#/components/schemas/AddedInvitations'
        4XX:
          description: Refused; `code` says why. 429 `rate_limited` comes with `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        5XX:
          description: '503 `unavailable`: try again after `Retry-After`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer: []
      - cookie: []
      operationId: addInvitations
    get:
      tags:
      - Administering
      summary: List a sale's invitation codes
      description: They come in alphabetical order.
      parameters:
      - name: id
        schema:
          type: string
          format: uuid
        in: path
        required: true
        deprecated: false
        explode: true
      - name: cursor
        schema:
          type: string
          default: ''
          maxLength: 200
        in: query
        required: false
        deprecated: false
        explode: true
      - name: limit
        schema:
          type: integer
          default: 50
          maximum: 500.0
          minimum: 1.0
        in: query
        required: false
        deprecated: false
        explode: true
      responses:
        '200':
          description: ''
          content:
            application/json; charset=utf-8:
              schema:
                $ref: '#/components/schemas/Page_Invitation'
        4XX:
          description: Refused; `code` says why. 429 `rate_limited` comes with `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        5XX:
          description: '503 `unavailable`: try again after `Retry-After`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer: []
      - cookie: []
      operationId: listInvitations
  /admin/sales/{id}/invitations/{code}:
    delete:
      tags:
      - Administering
      summary: Revoke an invitation code
      description: Those who gave it are no longer invited. The purchases that they have made stand.
      parameters:
      - name: id
        schema:
          type: string
          format: uuid
        in: path
        required: true
        deprecated: false
        explode: true
      - name: code
        schema:
          type: string
        in: path
        required: true
        deprecated: false
        explode: true
      responses:
        '204':
          description: Done.
        4XX:
          description: Refused; `code` says why. 429 `rate_limited` comes with `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        5XX:
          description: '503 `unavailable`: try again after `Retry-After`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer: []
      - cookie: []
      operationId: revokeInvitation
  /admin/sales/{id}/entrants:
    get:
      tags:
      - Administering
      summary: List a sale's entrants
      description: |-
        Everyone who waits, has won or has lost, in the order that they came. The sale's variants
        count their `waiters`. `q` is part of a login, an external id or a nickname, or the id of a
        buyer or a purchase.
      parameters:
      - name: id
        schema:
          type: string
          format: uuid
        in: path
        required: true
        deprecated: false
        explode: true
      - name: variant_id
        schema:
          type: string
          format: uuid
        in: query
        required: false
        deprecated: false
        explode: true
      - name: status
        schema:
          $ref: '#/components/schemas/PurchaseStatus'
        in: query
        required: false
        deprecated: false
        explode: true
      - name: q
        schema:
          type: string
          maxLength: 255
        in: query
        required: false
        deprecated: false
        explode: true
      - name: cursor
        schema:
          type: string
          format: purchase-id
        in: query
        required: false
        deprecated: false
        explode: true
      - name: limit
        schema:
          type: integer
          default: 50
          maximum: 500.0
          minimum: 1.0
        in: query
        required: false
        deprecated: false
        explode: true
      responses:
        '200':
          description: ''
          content:
            application/json; charset=utf-8:
              schema:
                $ref: '#/components/schemas/Page_Entrant'
        4XX:
          description: Refused; `code` says why. 429 `rate_limited` comes with `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        5XX:
          description: '503 `unavailable`: try again after `Retry-After`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer: []
      - cookie: []
      operationId: listEntrants
  /admin/sales/{id}/entrants.csv:
    get:
      tags:
      - Administering
      summary: Export a sale's entrants as CSV
      description: Takes the filters of the list.
      parameters:
      - name: id
        schema:
          type: string
          format: uuid
        in: path
        required: true
        deprecated: false
        explode: true
      - name: variant_id
        schema:
          type: string
          format: uuid
        in: query
        required: false
        deprecated: false
        explode: true
      - name: status
        schema:
          $ref: '#/components/schemas/PurchaseStatus'
        in: query
        required: false
        deprecated: false
        explode: true
      - name: q
        schema:
          type: string
          maxLength: 255
        in: query
        required: false
        deprecated: false
        explode: true
      responses:
        '200':
          description: A header row, then one row for each item.
          content:
            text/csv; charset=utf-8:
              schema:
                type: string
                format: binary
          headers:
            CONTENT-DISPOSITION:
              required: true
              deprecated: false
              schema:
                type: string
        4XX:
          description: Refused; `code` says why. 429 `rate_limited` comes with `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        5XX:
          description: '503 `unavailable`: try again after `Retry-After`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer: []
      - cookie: []
      operationId: exportEntrants
  /admin/sales/{id}/entrant-groups:
    get:
      tags:
      - Administering
      summary: List the groups of entrants who may be one person
      description: |-
        Waiters and winners are grouped if they share an inbox, a phone or a delivery address,
        ignoring case, spacing and punctuation. This only flags: flatmates share an address, and
        anyone can type a rival's. It reads the whole sale, so do not ask on a timer.
      parameters:
      - name: id
        schema:
          type: string
          format: uuid
        in: path
        required: true
        deprecated: false
        explode: true
      - name: cursor
        schema:
          type: integer
          format: uint32
        in: query
        required: false
        deprecated: false
        explode: true
      - name: limit
        schema:
          type: integer
          default: 50
          maximum: 500.0
          minimum: 1.0
        in: query
        required: false
        deprecated: false
        explode: true
      responses:
        '200':
          description: ''
          content:
            application/json; charset=utf-8:
              schema:
                $ref: '#/components/schemas/Page_EntrantGroup'
        4XX:
          description: Refused; `code` says why. 429 `rate_limited` comes with `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        5XX:
          description: '503 `unavailable`: try again after `Retry-After`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer: []
      - cookie: []
      operationId: listEntrantGroups
  /admin/sales/{id}/exclusions:
    post:
      tags:
      - Administering
      summary: Exclude purchases from a sale
      description: |-
        One that waits becomes `lost` with the reason `excluded`. One that was won stays `won`, and
        its order is cancelled or, if paid, refunded. The units go down the line, and the buyer gets
        nothing more in this sale. An entry to a draw keeps its public rank, marked as excluded.

        This cannot be undone. A purchase that neither waits nor holds units is left as it is. 409
        `wrong_status`, and nothing changes, if one's order has shipped or was refunded without restock.
      parameters:
      - name: id
        schema:
          type: string
          format: uuid
        in: path
        required: true
        deprecated: false
        explode: true
      - name: Idempotency-Key
        schema:
          type: string
          maxLength: 255
          minLength: 1
        in: header
        description: 'Makes this request safe to repeat: the same key gets the first answer again, for 24 hours (60 s for a pass). 409 `request_in_flight` while the first has not been answered, 422 `idempotency_mismatch` if it was a different request, and 409 `duplicate_request` if it came from another of the account''s sessions or, with the reason `answer_lost`, if it took effect but a failure lost its answer.'
        required: false
        deprecated: false
        explode: false
      requestBody:
        content:
          application/json; charset=utf-8:
            schema:
              $ref: '#/components/schemas/NewExclusions'
        required: true
      responses:
        '200':
          description: ''
          content:
            application/json; charset=utf-8:
              schema:
                $ref: '#/components/schemas/Excluded'
        4XX:
          description: Refused; `code` says why. 429 `rate_limited` comes with `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        5XX:
          description: '503 `unavailable`: try again after `Retry-After`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer: []
      - cookie: []
      operationId: excludePurchases
  /admin/sales/{id}/audit:
    get:
      tags:
      - Administering
      summary: Audit a sale
      description: |-
        Recounts its stock, limits, orders, line and money from the stored rows. It reads the whole
        sale, so ask when you want to know rather than on a timer.
      parameters:
      - name: id
        schema:
          type: string
          format: uuid
        in: path
        required: true
        deprecated: false
        explode: true
      responses:
        '200':
          description: ''
          content:
            application/json; charset=utf-8:
              schema:
                $ref: '#/components/schemas/Audit'
        4XX:
          description: Refused; `code` says why. 429 `rate_limited` comes with `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        5XX:
          description: '503 `unavailable`: try again after `Retry-After`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer: []
      - cookie: []
      operationId: auditSale
  /accounts:
    post:
      tags:
      - Accounts
      summary: Register
      description: |-
        With a code sent to the login, the account is verified from the start. If an unverified
        account had the login, that one is taken over, as in signing in with a code.

        409 `login_taken`; 403 `registration_closed`, `wrong_code`, `code_expired`.
      requestBody:
        content:
          application/json; charset=utf-8:
            schema:
              $ref: '#/components/schemas/NewAccount'
        required: true
      responses:
        '201':
          description: ''
          content:
            application/json; charset=utf-8:
              schema:
                $ref: '#/components/schemas/Registered'
        4XX:
          description: Refused; `code` says why. 429 `rate_limited` comes with `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        5XX:
          description: '503 `unavailable`: try again after `Retry-After`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      operationId: register
  /sessions:
    post:
      tags:
      - Accounts
      summary: Sign in
      description: |-
        Also sets the session cookie. A session lasts 30 days.

        A code opens the account that has its login, or makes one, verified. If that account was
        unverified, its sessions, links and password end, and its addresses are hidden unless this
        request also has one of those sessions or that password.

        401 `bad_credentials`, alike for an unknown login and a wrong password; 403 `account_blocked`;
        403 `second_factor_needed`, after which send the request again with `second_factor`.
        With a code: 403 `wrong_code`, `code_expired`, `registration_closed`, and `forbidden` for an
        administrator's login; 409 `login_taken` if another spelling of the address has an account.
      requestBody:
        content:
          application/json; charset=utf-8:
            schema:
              $ref: '#/components/schemas/SignIn'
        required: false
      responses:
        '201':
          description: ''
          content:
            application/json; charset=utf-8:
              schema:
                $ref: '#/components/schemas/Session'
        4XX:
          description: Refused; `code` says why. 429 `rate_limited` comes with `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        5XX:
          description: '503 `unavailable`: try again after `Retry-After`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      operationId: signIn
  /owner:
    post:
      tags:
      - Accounts
      summary: Become the owner of a new shop
      description: |-
        The token is from the link that `flashsale up` or `flashsale admin owner-link` prints. This
        makes the first administrator, signs them in and sets the session cookie.

        403 `link_expired` after an hour, or once the shop has had an administrator.
      requestBody:
        content:
          application/json; charset=utf-8:
            schema:
              $ref: '#/components/schemas/NewOwner'
        required: true
      responses:
        '201':
          description: ''
          content:
            application/json; charset=utf-8:
              schema:
                $ref: '#/components/schemas/Session'
        4XX:
          description: Refused; `code` says why. 429 `rate_limited` comes with `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        5XX:
          description: '503 `unavailable`: try again after `Retry-After`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      operationId: createOwner
  /sessions/current:
    delete:
      tags:
      - Accounts
      summary: Sign out
      responses:
        '204':
          description: Done.
        4XX:
          description: Refused; `code` says why. 429 `rate_limited` comes with `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        5XX:
          description: '503 `unavailable`: try again after `Retry-After`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer: []
      - cookie: []
      operationId: signOut
  /me/handoff-links:
    post:
      tags:
      - Accounts
      summary: Make a link that signs this buyer in to the storefront
      description: It works once, within 2 minutes. Append `&next=` and a path to choose the page that it opens.
      parameters:
      - name: Idempotency-Key
        schema:
          type: string
          maxLength: 255
          minLength: 1
        in: header
        description: 'Makes this request safe to repeat: the same key gets the first answer again, for 24 hours (60 s for a pass). 409 `request_in_flight` while the first has not been answered, 422 `idempotency_mismatch` if it was a different request, and 409 `duplicate_request` if it came from another of the account''s sessions or, with the reason `answer_lost`, if it took effect but a failure lost its answer.'
        required: false
        deprecated: false
        explode: false
      responses:
        '201':
          description: ''
          content:
            application/json; charset=utf-8:
              schema:
                $ref: '#/components/schemas/Link'
        4XX:
          description: Refused; `code` says why. 429 `rate_limited` comes with `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        5XX:
          description: '503 `unavailable`: try again after `Retry-After`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer: []
      - cookie: []
      operationId: createHandoffLink
  /sessions/handoff:
    post:
      tags:
      - Accounts
      summary: Sign in with a handoff link
      description: Also sets the session cookie. 403 `link_expired`.
      requestBody:
        content:
          application/json; charset=utf-8:
            schema:
              $ref: '#/components/schemas/Handoff'
        required: true
      responses:
        '201':
          description: ''
          content:
            application/json; charset=utf-8:
              schema:
                $ref: '#/components/schemas/Session'
        4XX:
          description: Refused; `code` says why. 429 `rate_limited` comes with `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        5XX:
          description: '503 `unavailable`: try again after `Retry-After`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      operationId: acceptHandoff
  /password-resets:
    post:
      tags:
      - Accounts
      summary: Set a new password with a code or a reset link
      description: |-
        Ends the account's sessions and opens a new one, with its cookie. A code opens the same
        account as in signing in. If there is none, it is 409 `login_unverified`, and the code is still good.

        403 `link_expired`, `wrong_code`, `code_expired`, `account_blocked`, and `forbidden` for a
        code to an administrator's login.
      requestBody:
        content:
          application/json; charset=utf-8:
            schema:
              $ref: '#/components/schemas/PasswordReset'
        required: true
      responses:
        '201':
          description: ''
          content:
            application/json; charset=utf-8:
              schema:
                $ref: '#/components/schemas/Session'
        4XX:
          description: Refused; `code` says why. 429 `rate_limited` comes with `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        5XX:
          description: '503 `unavailable`: try again after `Retry-After`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      operationId: resetPassword
  /me:
    get:
      tags:
      - Accounts
      summary: Read the signed-in account
      responses:
        '200':
          description: ''
          content:
            application/json; charset=utf-8:
              schema:
                $ref: '#/components/schemas/Account'
        4XX:
          description: Refused; `code` says why. 429 `rate_limited` comes with `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        5XX:
          description: '503 `unavailable`: try again after `Retry-After`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer: []
      - cookie: []
      operationId: getMe
    patch:
      tags:
      - Accounts
      summary: Change the nickname or the language
      requestBody:
        content:
          application/json; charset=utf-8:
            schema:
              $ref: '#/components/schemas/ProfileChanges'
        required: false
      responses:
        '200':
          description: ''
          content:
            application/json; charset=utf-8:
              schema:
                $ref: '#/components/schemas/Account'
        4XX:
          description: Refused; `code` says why. 429 `rate_limited` comes with `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        5XX:
          description: '503 `unavailable`: try again after `Retry-After`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer: []
      - cookie: []
      operationId: editMe
  /me/avatar:
    put:
      tags:
      - Accounts
      summary: Upload an avatar
      description: It is cropped to a small square, and replaces the earlier one.
      requestBody:
        description: The file itself, of at most 20 MiB and 52 megapixels.
        content:
          image/jpeg:
            schema:
              type: string
              format: binary
          image/png:
            schema:
              type: string
              format: binary
          image/webp:
            schema:
              type: string
              format: binary
        required: true
      responses:
        '200':
          description: ''
          content:
            application/json; charset=utf-8:
              schema:
                $ref: '#/components/schemas/Account'
        4XX:
          description: Refused; `code` says why. 429 `rate_limited` comes with `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        5XX:
          description: '503 `unavailable`: try again after `Retry-After`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer: []
      - cookie: []
      operationId: setAvatar
    delete:
      tags:
      - Accounts
      summary: Remove the avatar
      responses:
        '200':
          description: ''
          content:
            application/json; charset=utf-8:
              schema:
                $ref: '#/components/schemas/Account'
        4XX:
          description: Refused; `code` says why. 429 `rate_limited` comes with `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        5XX:
          description: '503 `unavailable`: try again after `Retry-After`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer: []
      - cookie: []
      operationId: removeAvatar
  /me/password:
    put:
      tags:
      - Accounts
      summary: Change the password
      description: |-
        The account's other sessions end. 403 `wrong_password`. An account's first password needs a
        sign-in within the last 15 minutes, or it is 403 `forbidden` with the reason `sign_in_again`.
      requestBody:
        content:
          application/json; charset=utf-8:
            schema:
              $ref: '#/components/schemas/PasswordChange'
        required: true
      responses:
        '204':
          description: Done.
        4XX:
          description: Refused; `code` says why. 429 `rate_limited` comes with `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        5XX:
          description: '503 `unavailable`: try again after `Retry-After`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer: []
      - cookie: []
      operationId: changePassword
  /me/verification:
    post:
      tags:
      - Accounts
      summary: Verify the login with a code
      description: 403 `wrong_code`, `code_expired`; 409 `login_taken` if another spelling of the address has an account.
      parameters:
      - name: Idempotency-Key
        schema:
          type: string
          maxLength: 255
          minLength: 1
        in: header
        description: 'Makes this request safe to repeat: the same key gets the first answer again, for 24 hours (60 s for a pass). 409 `request_in_flight` while the first has not been answered, 422 `idempotency_mismatch` if it was a different request, and 409 `duplicate_request` if it came from another of the account''s sessions or, with the reason `answer_lost`, if it took effect but a failure lost its answer.'
        required: false
        deprecated: false
        explode: false
      requestBody:
        content:
          application/json; charset=utf-8:
            schema:
              $ref: '#/components/schemas/Verification'
        required: true
      responses:
        '200':
          description: ''
          content:
            application/json; charset=utf-8:
              schema:
                $ref: '#/components/schemas/Account'
        4XX:
          description: Refused; `code` says why. 429 `rate_limited` comes with `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        5XX:
          description: '503 `unavailable`: try again after `Retry-After`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer: []
      - cookie: []
      operationId: verifyLogin
  /me/login:
    put:
      tags:
      - Accounts
      summary: Change the login to the one that a code was sent to
      description: |-
        The account's other sessions end. The old login gets no new account until the sales in which
        this one took part have ended.

        403 `forbidden` with the reason `sign_in_again` unless this session was opened with a password or
        a code in the last 15 minutes; 403 `wrong_code`, `code_expired`; 409 `login_taken`.
      requestBody:
        content:
          application/json; charset=utf-8:
            schema:
              $ref: '#/components/schemas/Verification'
        required: true
      responses:
        '200':
          description: ''
          content:
            application/json; charset=utf-8:
              schema:
                $ref: '#/components/schemas/Account'
        4XX:
          description: Refused; `code` says why. 429 `rate_limited` comes with `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        5XX:
          description: '503 `unavailable`: try again after `Retry-After`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer: []
      - cookie: []
      operationId: changeLogin
  /me/data:
    get:
      tags:
      - Accounts
      summary: Download all that the shop stores about the account
      description: Secrets, such as the password's hash, are left out, as are the staff's notes.
      responses:
        '200':
          description: ''
          content:
            application/json; charset=utf-8:
              schema:
                $ref: '#/components/schemas/OwnData'
        4XX:
          description: Refused; `code` says why. 429 `rate_limited` comes with `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        5XX:
          description: '503 `unavailable`: try again after `Retry-After`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer: []
      - cookie: []
      operationId: downloadMyData
  /me/deletion:
    post:
      tags:
      - Accounts
      summary: Delete the account
      description: |-
        This cannot be undone. Its orders stay, without personal data.

        403 `wrong_password`; 409 `account_in_use` while it takes part in a sale that has not ended,
        or has an order still to be paid or delivered.
      parameters:
      - name: Idempotency-Key
        schema:
          type: string
          maxLength: 255
          minLength: 1
        in: header
        description: 'Makes this request safe to repeat: the same key gets the first answer again, for 24 hours (60 s for a pass). 409 `request_in_flight` while the first has not been answered, 422 `idempotency_mismatch` if it was a different request, and 409 `duplicate_request` if it came from another of the account''s sessions or, with the reason `answer_lost`, if it took effect but a failure lost its answer.'
        required: false
        deprecated: false
        explode: false
      requestBody:
        content:
          application/json; charset=utf-8:
            schema:
              $ref: '#/components/schemas/Deletion'
        required: false
      responses:
        '204':
          description: Done.
        4XX:
          description: Refused; `code` says why. 429 `rate_limited` comes with `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        5XX:
          description: '503 `unavailable`: try again after `Retry-After`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer: []
      - cookie: []
      operationId: deleteMe
  /codes:
    post:
      tags:
      - Accounts
      summary: Send a code to a login
      description: |-
        For signing in, registering, resetting a password or changing a login. A throwaway address with
        no account is 400. It works once, within 10 minutes and
        5 tries. The answer does not say whether the login has an account, unless registration is open
        and the day's SMS for new numbers are used up.

        409 `cannot_deliver` if the shop is not set up for this kind of login, or, with the reason
        `sms_country`, for this number's country. 429 with the reason `sms_ceiling` lasts until the next day.
      requestBody:
        content:
          application/json; charset=utf-8:
            schema:
              $ref: '#/components/schemas/CodeRequest'
        required: true
      responses:
        '201':
          description: ''
          content:
            application/json; charset=utf-8:
              schema:
                $ref: '#/components/schemas/SentCode'
        4XX:
          description: Refused; `code` says why. 429 `rate_limited` comes with `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        5XX:
          description: '503 `unavailable`: try again after `Retry-After`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      operationId: sendCode
  /me/codes:
    post:
      tags:
      - Accounts
      summary: Send a code to the signed-in account's login
      description: For `POST /me/verification`. 409 `cannot_deliver`.
      parameters:
      - name: Idempotency-Key
        schema:
          type: string
          maxLength: 255
          minLength: 1
        in: header
        description: 'Makes this request safe to repeat: the same key gets the first answer again, for 24 hours (60 s for a pass). 409 `request_in_flight` while the first has not been answered, 422 `idempotency_mismatch` if it was a different request, and 409 `duplicate_request` if it came from another of the account''s sessions or, with the reason `answer_lost`, if it took effect but a failure lost its answer.'
        required: false
        deprecated: false
        explode: false
      responses:
        '201':
          description: ''
          content:
            application/json; charset=utf-8:
              schema:
                $ref: '#/components/schemas/SentCode'
        4XX:
          description: Refused; `code` says why. 429 `rate_limited` comes with `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        5XX:
          description: '503 `unavailable`: try again after `Retry-After`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer: []
      - cookie: []
      operationId: sendMyCode
  /sales/{id}/reminder:
    get:
      tags:
      - Accounts
      summary: Read whether the buyer asked to be reminded of a sale
      parameters:
      - name: id
        schema:
          type: string
          format: uuid
        in: path
        required: true
        deprecated: false
        explode: true
      responses:
        '200':
          description: ''
          content:
            application/json; charset=utf-8:
              schema:
                $ref: '#/components/schemas/Reminder'
        4XX:
          description: Refused; `code` says why. 429 `rate_limited` comes with `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        5XX:
          description: '503 `unavailable`: try again after `Retry-After`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer: []
      - cookie: []
      operationId: getReminder
    put:
      tags:
      - Accounts
      summary: Ask to be reminded shortly before a sale
      description: |-
        The buyer is also told if the sale is moved or called off.

        403 `not_eligible` until the login is verified; 409 `cannot_deliver`, and `wrong_status` once
        the sale has started.
      parameters:
      - name: id
        schema:
          type: string
          format: uuid
        in: path
        required: true
        deprecated: false
        explode: true
      responses:
        '200':
          description: ''
          content:
            application/json; charset=utf-8:
              schema:
                $ref: '#/components/schemas/Reminder'
        4XX:
          description: Refused; `code` says why. 429 `rate_limited` comes with `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        5XX:
          description: '503 `unavailable`: try again after `Retry-After`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer: []
      - cookie: []
      operationId: requestReminder
    delete:
      tags:
      - Accounts
      summary: Cancel a reminder
      parameters:
      - name: id
        schema:
          type: string
          format: uuid
        in: path
        required: true
        deprecated: false
        explode: true
      responses:
        '200':
          description: ''
          content:
            application/json; charset=utf-8:
              schema:
                $ref: '#/components/schemas/Reminder'
        4XX:
          description: Refused; `code` says why. 429 `rate_limited` comes with `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        5XX:
          description: '503 `unavailable`: try again after `Retry-After`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer: []
      - cookie: []
      operationId: cancelReminder
  /unsubscribe/{token}:
    post:
      tags:
      - Accounts
      summary: Cancel all of a buyer's reminders, with the token from a reminder's mail
      description: |-
        This is the one-click link of RFC 8058, so it needs no session and ignores any body. 404 for
        a token that the shop did not make.
      parameters:
      - name: token
        schema:
          type: string
        in: path
        required: true
        deprecated: false
        explode: true
      responses:
        '204':
          description: Done.
        4XX:
          description: Refused; `code` says why. 429 `rate_limited` comes with `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        5XX:
          description: '503 `unavailable`: try again after `Retry-After`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      operationId: unsubscribe
    get:
      tags:
      - Accounts
      summary: Open the unsubscribe link in a browser
      description: It changes nothing, because mail scanners open every link.
      parameters:
      - name: token
        schema:
          type: string
        in: path
        required: true
        deprecated: false
        explode: true
      responses:
        '303':
          description: The storefront's page for unsubscribing.
          headers:
            LOCATION:
              required: true
              deprecated: false
              schema:
                type: string
        4XX:
          description: Refused; `code` says why. 429 `rate_limited` comes with `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        5XX:
          description: '503 `unavailable`: try again after `Retry-After`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      operationId: openUnsubscribeLink
  /admin/shop/test-message:
    post:
      tags:
      - Administering
      summary: Send a test mail
      description: |-
        It is sent now and only once, and the answer is the mail server's verdict, within 20 s. A mail
        that was not accepted is also answered with 200. Scope `catalog`.
      parameters:
      - name: Idempotency-Key
        schema:
          type: string
          maxLength: 255
          minLength: 1
        in: header
        description: 'Makes this request safe to repeat: the same key gets the first answer again, for 24 hours (60 s for a pass). 409 `request_in_flight` while the first has not been answered, 422 `idempotency_mismatch` if it was a different request, and 409 `duplicate_request` if it came from another of the account''s sessions or, with the reason `answer_lost`, if it took effect but a failure lost its answer.'
        required: false
        deprecated: false
        explode: false
      requestBody:
        content:
          application/json; charset=utf-8:
            schema:
              $ref: '#/components/schemas/TestMessage'
        required: true
      responses:
        '200':
          description: ''
          content:
            application/json; charset=utf-8:
              schema:
                $ref: '#/components/schemas/MailVerdict'
        4XX:
          description: Refused; `code` says why. 429 `rate_limited` comes with `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        5XX:
          description: '503 `unavailable`: try again after `Retry-After`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer: []
      - cookie: []
      operationId: sendTestMessage
  /admin/accounts:
    get:
      tags:
      - Administering
      summary: Search accounts
      description: The newest comes first.
      parameters:
      - name: q
        schema:
          type: string
          default: ''
          maxLength: 254
        in: query
        description: |-
          An id, the start of an external id, or any parts of a login or a nickname, with or without
          accents. It finds up to 1,000 accounts by the start of a login or an external id.
        required: false
        deprecated: false
        explode: true
      - name: cursor
        schema:
          type: string
          format: uuid
        in: query
        required: false
        deprecated: false
        explode: true
      - name: limit
        schema:
          type: integer
          default: 50
          maximum: 500.0
          minimum: 1.0
        in: query
        required: false
        deprecated: false
        explode: true
      responses:
        '200':
          description: ''
          content:
            application/json; charset=utf-8:
              schema:
                $ref: '#/components/schemas/Page_Account'
        4XX:
          description: Refused; `code` says why. 429 `rate_limited` comes with `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        5XX:
          description: '503 `unavailable`: try again after `Retry-After`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer: []
      - cookie: []
      operationId: listAccounts
  /admin/accounts/{id}:
    get:
      tags:
      - Administering
      summary: Read an account
      parameters:
      - name: id
        schema:
          type: string
          format: uuid
        in: path
        required: true
        deprecated: false
        explode: true
      responses:
        '200':
          description: ''
          content:
            application/json; charset=utf-8:
              schema:
                $ref: '#/components/schemas/Account'
        4XX:
          description: Refused; `code` says why. 429 `rate_limited` comes with `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        5XX:
          description: '503 `unavailable`: try again after `Retry-After`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer: []
      - cookie: []
      operationId: getAccount
    patch:
      tags:
      - Administering
      summary: Set an account's level, block it or verify it
      description: It takes effect on every node within 2 s. A member of staff's account needs the scope `owner`.
      parameters:
      - name: id
        schema:
          type: string
          format: uuid
        in: path
        required: true
        deprecated: false
        explode: true
      requestBody:
        content:
          application/json; charset=utf-8:
            schema:
              $ref: '#/components/schemas/AccountChanges'
        required: false
      responses:
        '200':
          description: ''
          content:
            application/json; charset=utf-8:
              schema:
                $ref: '#/components/schemas/Account'
        4XX:
          description: Refused; `code` says why. 429 `rate_limited` comes with `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        5XX:
          description: '503 `unavailable`: try again after `Retry-After`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer: []
      - cookie: []
      operationId: editAccount
    delete:
      tags:
      - Administering
      summary: Delete an account
      description: As `POST /me/deletion` does, with the same 409 `account_in_use`. A member of staff's account needs the scope `owner`.
      parameters:
      - name: id
        schema:
          type: string
          format: uuid
        in: path
        required: true
        deprecated: false
        explode: true
      responses:
        '204':
          description: Done.
        4XX:
          description: Refused; `code` says why. 429 `rate_limited` comes with `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        5XX:
          description: '503 `unavailable`: try again after `Retry-After`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer: []
      - cookie: []
      operationId: deleteAccount
  /admin/accounts/{id}/reset-links:
    post:
      tags:
      - Administering
      summary: Make a link that sets an account's password
      description: It works once, within 24 hours, and replaces any earlier one. A member of staff's account needs the scope `owner`. 409 `wrong_status` for an account with no login.
      parameters:
      - name: id
        schema:
          type: string
          format: uuid
        in: path
        required: true
        deprecated: false
        explode: true
      - name: Idempotency-Key
        schema:
          type: string
          maxLength: 255
          minLength: 1
        in: header
        description: 'Makes this request safe to repeat: the same key gets the first answer again, for 24 hours (60 s for a pass). 409 `request_in_flight` while the first has not been answered, 422 `idempotency_mismatch` if it was a different request, and 409 `duplicate_request` if it came from another of the account''s sessions or, with the reason `answer_lost`, if it took effect but a failure lost its answer.'
        required: false
        deprecated: false
        explode: false
      responses:
        '201':
          description: ''
          content:
            application/json; charset=utf-8:
              schema:
                $ref: '#/components/schemas/Link'
        4XX:
          description: Refused; `code` says why. 429 `rate_limited` comes with `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        5XX:
          description: '503 `unavailable`: try again after `Retry-After`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer: []
      - cookie: []
      operationId: createResetLink
  /admin/buyer-sessions:
    post:
      tags:
      - Administering
      summary: Sign in the users of your own site
      description: |-
        The same `external_id` is always the same account, and it counts as verified. Each token is a
        session of 30 days; a blocked account's is refused when it is used.
      parameters:
      - name: Idempotency-Key
        schema:
          type: string
          maxLength: 255
          minLength: 1
        in: header
        description: 'Makes this request safe to repeat: the same key gets the first answer again, for 24 hours (60 s for a pass). 409 `request_in_flight` while the first has not been answered, 422 `idempotency_mismatch` if it was a different request, and 409 `duplicate_request` if it came from another of the account''s sessions or, with the reason `answer_lost`, if it took effect but a failure lost its answer.'
        required: false
        deprecated: false
        explode: false
      requestBody:
        content:
          application/json; charset=utf-8:
            schema:
              $ref: '#/components/schemas/ExternalBuyers'
        required: true
      responses:
        '201':
          description: ''
          content:
            application/json; charset=utf-8:
              schema:
                $ref: '#/components/schemas/BuyerSessions'
        4XX:
          description: Refused; `code` says why. 429 `rate_limited` comes with `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        5XX:
          description: '503 `unavailable`: try again after `Retry-After`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer: []
      - cookie: []
      operationId: createBuyerSessions
  /admin/staff:
    get:
      tags:
      - Administering
      summary: List the staff
      description: One whose `has_password` is false has not yet used their invitation.
      responses:
        '200':
          description: ''
          content:
            application/json; charset=utf-8:
              schema:
                $ref: '#/components/schemas/Page_Account'
        4XX:
          description: Refused; `code` says why. 429 `rate_limited` comes with `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        5XX:
          description: '503 `unavailable`: try again after `Retry-After`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer: []
      - cookie: []
      operationId: listStaff
    post:
      tags:
      - Administering
      summary: Invite a colleague
      description: |-
        The link works once, within 7 days; a reset link replaces it. A buyer's account that has this
        login keeps its orders, and its sessions and password end. 409 `login_taken` for a member of staff.
      parameters:
      - name: Idempotency-Key
        schema:
          type: string
          maxLength: 255
          minLength: 1
        in: header
        description: 'Makes this request safe to repeat: the same key gets the first answer again, for 24 hours (60 s for a pass). 409 `request_in_flight` while the first has not been answered, 422 `idempotency_mismatch` if it was a different request, and 409 `duplicate_request` if it came from another of the account''s sessions or, with the reason `answer_lost`, if it took effect but a failure lost its answer.'
        required: false
        deprecated: false
        explode: false
      requestBody:
        content:
          application/json; charset=utf-8:
            schema:
              $ref: '#/components/schemas/NewColleague'
        required: true
      responses:
        '201':
          description: ''
          content:
            application/json; charset=utf-8:
              schema:
                $ref: '#/components/schemas/InvitedColleague'
        4XX:
          description: Refused; `code` says why. 429 `rate_limited` comes with `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        5XX:
          description: '503 `unavailable`: try again after `Retry-After`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer: []
      - cookie: []
      operationId: inviteColleague
  /admin/staff/{id}:
    patch:
      tags:
      - Administering
      summary: Change a colleague's role
      description: Their tokens that can do more than the new role are revoked. 409 `account_in_use` for the last owner.
      parameters:
      - name: id
        schema:
          type: string
          format: uuid
        in: path
        required: true
        deprecated: false
        explode: true
      requestBody:
        content:
          application/json; charset=utf-8:
            schema:
              $ref: '#/components/schemas/RoleChange'
        required: true
      responses:
        '200':
          description: ''
          content:
            application/json; charset=utf-8:
              schema:
                $ref: '#/components/schemas/Account'
        4XX:
          description: Refused; `code` says why. 429 `rate_limited` comes with `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        5XX:
          description: '503 `unavailable`: try again after `Retry-After`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer: []
      - cookie: []
      operationId: changeRole
    delete:
      tags:
      - Administering
      summary: Remove a colleague from the staff
      description: Their tokens are revoked, and the account stays as a buyer's. 409 `account_in_use` for the last owner.
      parameters:
      - name: id
        schema:
          type: string
          format: uuid
        in: path
        required: true
        deprecated: false
        explode: true
      responses:
        '204':
          description: Done.
        4XX:
          description: Refused; `code` says why. 429 `rate_limited` comes with `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        5XX:
          description: '503 `unavailable`: try again after `Retry-After`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer: []
      - cookie: []
      operationId: removeColleague
  /admin/staff/{id}/second-factor:
    delete:
      tags:
      - Administering
      summary: Remove the second factor of a colleague who has lost it
      description: Their sessions end.
      parameters:
      - name: id
        schema:
          type: string
          format: uuid
        in: path
        required: true
        deprecated: false
        explode: true
      responses:
        '204':
          description: Done.
        4XX:
          description: Refused; `code` says why. 429 `rate_limited` comes with `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        5XX:
          description: '503 `unavailable`: try again after `Retry-After`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer: []
      - cookie: []
      operationId: resetSecondFactor
  /admin/staff-policy:
    get:
      tags:
      - Administering
      summary: Read what is required of the staff
      responses:
        '200':
          description: ''
          content:
            application/json; charset=utf-8:
              schema:
                $ref: '#/components/schemas/StaffPolicy'
        4XX:
          description: Refused; `code` says why. 429 `rate_limited` comes with `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        5XX:
          description: '503 `unavailable`: try again after `Retry-After`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer: []
      - cookie: []
      operationId: getStaffPolicy
    put:
      tags:
      - Administering
      summary: Set what is required of the staff
      description: An owner must have a second factor before requiring one, or it is 409 `wrong_status`.
      requestBody:
        content:
          application/json; charset=utf-8:
            schema:
              $ref: '#/components/schemas/StaffPolicy'
        required: true
      responses:
        '200':
          description: ''
          content:
            application/json; charset=utf-8:
              schema:
                $ref: '#/components/schemas/StaffPolicy'
        4XX:
          description: Refused; `code` says why. 429 `rate_limited` comes with `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        5XX:
          description: '503 `unavailable`: try again after `Retry-After`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer: []
      - cookie: []
      operationId: setStaffPolicy
  /me/second-factor:
    post:
      tags:
      - Accounts
      summary: Begin to add a second factor
      description: |-
        For staff. It takes effect once it is confirmed. 403 `wrong_password`; 409 `wrong_status` if
        the account has one.
      parameters:
      - name: Idempotency-Key
        schema:
          type: string
          maxLength: 255
          minLength: 1
        in: header
        description: 'Makes this request safe to repeat: the same key gets the first answer again, for 24 hours (60 s for a pass). 409 `request_in_flight` while the first has not been answered, 422 `idempotency_mismatch` if it was a different request, and 409 `duplicate_request` if it came from another of the account''s sessions or, with the reason `answer_lost`, if it took effect but a failure lost its answer.'
        required: false
        deprecated: false
        explode: false
      requestBody:
        content:
          application/json; charset=utf-8:
            schema:
              $ref: '#/components/schemas/NewSecondFactor'
        required: true
      responses:
        '201':
          description: ''
          content:
            application/json; charset=utf-8:
              schema:
                $ref: '#/components/schemas/SecondFactorSetup'
        4XX:
          description: Refused; `code` says why. 429 `rate_limited` comes with `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        5XX:
          description: '503 `unavailable`: try again after `Retry-After`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer: []
      - cookie: []
      operationId: beginSecondFactor
  /me/second-factor/confirmation:
    post:
      tags:
      - Accounts
      summary: Confirm the second factor with a code from the app
      description: The account's other sessions end. 403 `wrong_code`.
      parameters:
      - name: Idempotency-Key
        schema:
          type: string
          maxLength: 255
          minLength: 1
        in: header
        description: 'Makes this request safe to repeat: the same key gets the first answer again, for 24 hours (60 s for a pass). 409 `request_in_flight` while the first has not been answered, 422 `idempotency_mismatch` if it was a different request, and 409 `duplicate_request` if it came from another of the account''s sessions or, with the reason `answer_lost`, if it took effect but a failure lost its answer.'
        required: false
        deprecated: false
        explode: false
      requestBody:
        content:
          application/json; charset=utf-8:
            schema:
              $ref: '#/components/schemas/SecondFactorCode'
        required: true
      responses:
        '200':
          description: ''
          content:
            application/json; charset=utf-8:
              schema:
                $ref: '#/components/schemas/RecoveryCodes'
        4XX:
          description: Refused; `code` says why. 429 `rate_limited` comes with `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        5XX:
          description: '503 `unavailable`: try again after `Retry-After`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer: []
      - cookie: []
      operationId: confirmSecondFactor
  /me/second-factor/removal:
    post:
      tags:
      - Accounts
      summary: Remove the second factor
      description: It takes a code from the app, or a recovery code. 403 `wrong_code`.
      parameters:
      - name: Idempotency-Key
        schema:
          type: string
          maxLength: 255
          minLength: 1
        in: header
        description: 'Makes this request safe to repeat: the same key gets the first answer again, for 24 hours (60 s for a pass). 409 `request_in_flight` while the first has not been answered, 422 `idempotency_mismatch` if it was a different request, and 409 `duplicate_request` if it came from another of the account''s sessions or, with the reason `answer_lost`, if it took effect but a failure lost its answer.'
        required: false
        deprecated: false
        explode: false
      requestBody:
        content:
          application/json; charset=utf-8:
            schema:
              $ref: '#/components/schemas/SecondFactorCode'
        required: true
      responses:
        '204':
          description: Done.
        4XX:
          description: Refused; `code` says why. 429 `rate_limited` comes with `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        5XX:
          description: '503 `unavailable`: try again after `Retry-After`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer: []
      - cookie: []
      operationId: removeSecondFactor
  /admin/activity:
    get:
      tags:
      - Administering
      summary: List what staff and tokens have done
      description: Every change and every export of the last 400 days, the latest first.
      parameters:
      - name: actor
        schema:
          type: string
          maxLength: 100
        in: query
        description: Only the entries of `account:<id>` or `token:<id>`.
        required: false
        deprecated: false
        explode: true
      - name: cursor
        schema:
          type: integer
          format: int64
        in: query
        required: false
        deprecated: false
        explode: true
      - name: limit
        schema:
          type: integer
          default: 50
          maximum: 500.0
          minimum: 1.0
        in: query
        required: false
        deprecated: false
        explode: true
      responses:
        '200':
          description: ''
          content:
            application/json; charset=utf-8:
              schema:
                $ref: '#/components/schemas/Page_Activity'
        4XX:
          description: Refused; `code` says why. 429 `rate_limited` comes with `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        5XX:
          description: '503 `unavailable`: try again after `Retry-After`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer: []
      - cookie: []
      operationId: listActivity
  /admin/tokens:
    post:
      tags:
      - Administering
      summary: Make an API token
      description: |-
        403 `forbidden` for a scope that the caller lacks. The token is revoked when the member of staff
        behind it is removed, blocked, or given a role that lacks one of its scopes.
      parameters:
      - name: Idempotency-Key
        schema:
          type: string
          maxLength: 255
          minLength: 1
        in: header
        description: 'Makes this request safe to repeat: the same key gets the first answer again, for 24 hours (60 s for a pass). 409 `request_in_flight` while the first has not been answered, 422 `idempotency_mismatch` if it was a different request, and 409 `duplicate_request` if it came from another of the account''s sessions or, with the reason `answer_lost`, if it took effect but a failure lost its answer.'
        required: false
        deprecated: false
        explode: false
      requestBody:
        content:
          application/json; charset=utf-8:
            schema:
              $ref: '#/components/schemas/NewToken'
        required: true
      responses:
        '201':
          description: ''
          content:
            application/json; charset=utf-8:
              schema:
                $ref: '#/components/schemas/IssuedToken'
        4XX:
          description: Refused; `code` says why. 429 `rate_limited` comes with `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        5XX:
          description: '503 `unavailable`: try again after `Retry-After`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer: []
      - cookie: []
      operationId: createToken
    get:
      tags:
      - Administering
      summary: List API tokens
      description: The newest comes first, and revoked ones are included.
      parameters:
      - name: cursor
        schema:
          type: string
          format: uuid
        in: query
        required: false
        deprecated: false
        explode: true
      - name: limit
        schema:
          type: integer
          default: 50
          maximum: 500.0
          minimum: 1.0
        in: query
        required: false
        deprecated: false
        explode: true
      responses:
        '200':
          description: ''
          content:
            application/json; charset=utf-8:
              schema:
                $ref: '#/components/schemas/Page_ApiToken'
        4XX:
          description: Refused; `code` says why. 429 `rate_limited` comes with `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        5XX:
          description: '503 `unavailable`: try again after `Retry-After`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer: []
      - cookie: []
      operationId: listTokens
  /admin/tokens/{id}:
    delete:
      tags:
      - Administering
      summary: Revoke an API token
      description: |-
        It stops working on every node within 2 s. 403 `forbidden` if it has a scope that the caller
        lacks.
      parameters:
      - name: id
        schema:
          type: string
          format: uuid
        in: path
        required: true
        deprecated: false
        explode: true
      responses:
        '204':
          description: Done.
        4XX:
          description: Refused; `code` says why. 429 `rate_limited` comes with `Retry-After`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        5XX:
          description: '503 `unavailable`: try again after `Retry-After`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - bearer: []
      - cookie: []
      operationId: revokeToken
components:
  schemas:
    Account:
      type: object
      title: Account
      required:
      - id
      - nickname
      - language
      - level
      - verified
      - admin
      - scopes
      - has_second_factor
      - blocked
      - has_password
      - created_at
      - sign_in_count
      properties:
        id:
          type: string
          format: uuid
        login:
          type: string
          description: An e-mail address in lower case, or a mobile number in E.164.
        login_display:
          type: string
          description: 'The login to show: an address with its domain in its own script, or a number with spaces.'
        external_id:
          type: string
          description: Who this is on the merchant's own site.
        email:
          type: string
          description: Where a user of the merchant's own site is sent messages.
        nickname:
          type: string
        avatar_url:
          type: string
        language:
          $ref: '#/components/schemas/Language'
        time_zone:
          type: string
          description: The zone in which messages give times, such as `Europe/Lisbon`. Without one they use the shop's.
        level:
          type: integer
          format: int32
        verified:
          type: boolean
          description: The login was proved with a code, or the merchant vouches for the account.
        admin:
          type: boolean
          description: The account belongs to the staff, in any role.
        role:
          $ref: '#/components/schemas/StaffRole'
        scopes:
          type: array
          description: What its role lets it administer.
          items:
            $ref: '#/components/schemas/Scope'
        has_second_factor:
          type: boolean
        blocked:
          type: boolean
        has_password:
          type: boolean
        created_at:
          type: string
          format: date-time
        last_sign_in_at:
          type: string
          format: date-time
        sign_in_count:
          type: integer
          format: int64
    AccountChanges:
      type: object
      title: AccountChanges
      description: Fields left out stay as they are.
      properties:
        level:
          type: integer
          format: int32
          maximum: 1000000.0
          minimum: 0.0
        blocked:
          type: boolean
          description: |-
            Blocking ends the account's sessions. Its orders stand. A purchase that waits in line is lost
            as `not_eligible` if its turn comes while the account is blocked.
        verified:
          type: boolean
          description: Vouches for the login. 409 `login_taken` if another verified account has its inbox.
    Activity:
      type: object
      title: Activity
      description: One thing that a member of staff or a token did.
      required:
      - id
      - at
      - actor
      - operation
      - finished
      properties:
        id:
          type: string
        at:
          type: string
          format: date-time
        actor:
          type: string
          description: '`account:<id>` or `token:<id>`.'
        actor_name:
          type: string
        operation:
          type: string
          description: The `operationId` of the request, such as `refundOrder`.
        subject:
          type: string
          description: The id of what it changed or made. For an export, the sale that it was limited to.
        count:
          type: integer
          format: int64
          description: How many things a request for many changed.
        finished:
          type: boolean
          description: False if the request was cut off, and so may or may not have taken effect.
    AddedInvitations:
      type: object
      title: AddedInvitations
      required:
      - items
      properties:
        items:
          type: array
          items:
            $ref: '#/components/schemas/Invitation'
    Address:
      type: object
      title: Address
      description: 'Which parts are needed depends on the country: see `GET /countries/{code}/address-format`.'
      required:
      - name
      - phone
      - country
      - line1
      properties:
        name:
          type: string
          description: The recipient.
          maxLength: 100
          minLength: 1
        phone:
          type: string
          description: Read as a number in `country` unless it starts with `+`. It is sent back in E.164.
          maxLength: 40
          minLength: 1
        phone_display:
          type: string
          description: The number to show, with spaces. It is ignored in a request.
          readOnly: true
        country:
          type: string
          description: An ISO 3166-1 alpha-2 code, such as CN or US.
          maxLength: 100
          minLength: 1
        region:
          type: string
          description: The province or state, by any of its names. It is sent back as its country writes it.
          maxLength: 100
        city:
          type: string
          description: It may be empty or left out only in a country that needs none, such as Singapore.
          default: ''
          maxLength: 100
        district:
          type: string
          description: The part of the city, as in mainland China or Brazil. It is never required.
          maxLength: 100
        line1:
          type: string
          maxLength: 200
          minLength: 1
        line2:
          type: string
          maxLength: 200
        postal_code:
          type: string
          maxLength: 20
        confirmed:
          type: boolean
          description: |-
            In a request, the buyer stands by the address even if its country's rules doubt it. In an
            answer it is there only if they did doubt it.
      example:
        city: Washington
        country: US
        line1: 1 Example Street
        name: A. Buyer
        phone: +1 202 555 0143
        postal_code: '20001'
        region: DC
    AddressCity:
      type: object
      title: AddressCity
      required:
      - name
      - districts
      properties:
        name:
          type: string
        districts:
          type: array
          items:
            type: string
    AddressField:
      type: object
      title: AddressField
      required:
      - name
      - label
      - required
      properties:
        name:
          $ref: '#/components/schemas/AddressFieldName'
        label:
          $ref: '#/components/schemas/AddressLabel'
        required:
          type: boolean
    AddressFieldName:
      type: string
      enum:
      - line1
      - district
      - city
      - region
      - postal_code
    AddressFormat:
      type: object
      title: AddressFormat
      description: The parts of an address in one country, apart from the recipient and the phone number.
      required:
      - fields
      - regions
      properties:
        fields:
          type: array
          description: In the order that the country writes them. `line2` may always follow `line1`.
          items:
            $ref: '#/components/schemas/AddressField'
        postal_codes:
          $ref: '#/components/schemas/PostalCodes'
        regions:
          type: array
          description: Empty if the country has no list of them.
          items:
            $ref: '#/components/schemas/AddressRegion'
    AddressLabel:
      type: string
      description: What the country calls a field.
      enum:
      - street
      - neighborhood
      - suburb
      - district
      - city
      - area
      - county
      - department
      - emirate
      - island
      - parish
      - prefecture
      - province
      - state
      - postal_code
      - zip_code
      - pin_code
      - eircode
    AddressRegion:
      type: object
      title: AddressRegion
      required:
      - value
      - name
      properties:
        value:
          type: string
          description: What an address has as its `region`, such as `CA`.
        name:
          type: string
          description: In the country's own language, such as `California`.
        latin_name:
          type: string
          description: Where `name` is in another script. It can be sent as the `region` too.
        cities:
          type: array
          description: In mainland China only.
          items:
            $ref: '#/components/schemas/AddressCity'
    ApiToken:
      type: object
      title: ApiToken
      required:
      - id
      - name
      - scopes
      - created_at
      properties:
        id:
          type: string
          format: uuid
        name:
          type: string
        scopes:
          type: array
          items:
            $ref: '#/components/schemas/Scope'
        made_by:
          type: string
          description: '`account:<id>` or `token:<id>`. Absent for a token from the command line or from release 0.1.0.'
        made_by_name:
          type: string
        created_at:
          type: string
          format: date-time
        revoked_at:
          type: string
          format: date-time
    Audit:
      type: object
      title: Audit
      required:
      - ok
      - violations
      properties:
        ok:
          type: boolean
        violations:
          type: array
          description: At most 20 for each rule.
          items:
            $ref: '#/components/schemas/Violation'
    Availability:
      type: string
      description: '`held` means that none is free, but unpaid orders may yet lapse.'
      enum:
      - in_stock
      - held
      - sold_out
    Banner:
      type: object
      title: Banner
      description: Its URLs are http(s), or start with `/` for this site.
      required:
      - title
      - image_url
      properties:
        title:
          type: string
          maxLength: 100
          minLength: 1
        subtitle:
          type: string
          maxLength: 200
        image_url:
          type: string
          maxLength: 2000
          minLength: 1
        link_url:
          type: string
          maxLength: 2000
    BatchOutcome:
      type: object
      title: BatchOutcome
      required:
      - count
      - left_out
      properties:
        count:
          type: integer
          format: uint32
          description: How many orders it was done to.
        left_out:
          type: array
          items:
            $ref: '#/components/schemas/LeftOut'
    BatchRefund:
      type: object
      title: BatchRefund
      required:
      - order_ids
      properties:
        order_ids:
          type: array
          description: '`GET /admin/order-ids` gives all that match a search.'
          items:
            type: string
            format: uuid
          maxItems: 500
          minItems: 1
        restock:
          type: boolean
          description: Whether the units go back on sale.
          default: false
    BatchShipment:
      type: object
      title: BatchShipment
      required:
      - order_ids
      properties:
        order_ids:
          type: array
          description: '`GET /admin/order-ids` gives all that match a search.'
          items:
            type: string
            format: uuid
          maxItems: 500
          minItems: 1
        carrier:
          type: string
          maxLength: 100
    Brand:
      type: object
      title: Brand
      description: Its URLs are http(s), or start with `/` for this site.
      required:
      - name
      properties:
        name:
          type: string
          maxLength: 100
          minLength: 1
        logo_url:
          type: string
          maxLength: 2000
        link_url:
          type: string
          maxLength: 2000
    BuyerSession:
      type: object
      title: BuyerSession
      required:
      - external_id
      - buyer_id
      - token
      properties:
        external_id:
          type: string
        buyer_id:
          type: string
          format: uuid
        token:
          type: string
    BuyerSessions:
      type: object
      title: BuyerSessions
      required:
      - items
      properties:
        items:
          type: array
          description: In the order of the request.
          items:
            $ref: '#/components/schemas/BuyerSession'
    Challenge:
      type: object
      title: Challenge
      description: A question that is good for one guess.
      required:
      - id
      - kind
      - media
      - expires_at
      properties:
        id:
          type: string
          format: uuid
        kind:
          $ref: '#/components/schemas/ChallengeKind'
        media:
          type: string
          description: 'A data URL: a PNG of a sum to work out, or a WAV of four digits spoken in English.'
        expires_at:
          type: string
          format: date-time
    ChallengeKind:
      type: string
      enum:
      - picture
      - audio
    ChallengePolicy:
      type: string
      description: |-
        When a pass needs the answer to a challenge. `when_suspicious` asks only an address that
        sends unusually many buyers or requests.
      enum:
      - always
      - when_suspicious
      - never
    ChallengeRequest:
      type: object
      title: ChallengeRequest
      properties:
        kind:
          description: Default `picture`.
          allOf:
          - $ref: '#/components/schemas/ChallengeKind'
    Channel:
      type: string
      description: Where a buyer signed in from. Their orders record it.
      enum:
      - web
      - android
      - ios
      - api
    Charge:
      type: object
      title: Charge
      description: Money taken for an order. One that does not pay it is refunded.
      required:
      - id
      - method
      - reference
      - amount
      - currency
      - pays
      - refunded_amount
      - created_at
      properties:
        id:
          type: string
          format: uuid
        method:
          $ref: '#/components/schemas/PaymentMethod'
        reference:
          type: string
          description: The provider's name for it, such as the id of a Stripe PaymentIntent.
        amount:
          type: integer
          format: int64
        currency:
          type: string
          format: currency
        pays:
          type: boolean
          description: Whether this is the charge that paid the order.
        refunded_amount:
          type: integer
          format: int64
        refund_status:
          $ref: '#/components/schemas/RefundStatus'
        refund_error:
          type: string
          description: Why a refund failed.
        created_at:
          type: string
          format: date-time
    Checklist:
      type: object
      title: Checklist
      required:
      - missing
      properties:
        missing:
          type: array
          description: It is empty when the shop is ready. New values may be added.
          items:
            $ref: '#/components/schemas/SetupItem'
    CodeRequest:
      type: object
      title: CodeRequest
      required:
      - login
      properties:
        login:
          type: string
          maxLength: 254
          minLength: 1
        phone_country:
          type: string
          format: country
          description: 'The country in which a number without `+` is read, such as `DE`. Default: the shop''s.'
        language:
          description: Default `en`.
          allOf:
          - $ref: '#/components/schemas/Language'
    Colors:
      type: object
      title: Colors
      description: Shades of the accent colour for light and for dark pages.
      required:
      - light
      - dark
      properties:
        light:
          $ref: '#/components/schemas/Shades'
        dark:
          $ref: '#/components/schemas/Shades'
    Copies:
      type: object
      title: Copies
      required:
      - sale_ids
      properties:
        sale_ids:
          type: array
          description: By day. The copy of the sale that was named comes first in each.
          items:
            type: string
            format: uuid
    Countries:
      type: object
      title: Countries
      required:
      - items
      properties:
        items:
          type: array
          items:
            $ref: '#/components/schemas/Country'
    Country:
      type: object
      title: Country
      required:
      - code
      - calling_code
      properties:
        code:
          type: string
          format: country
          description: ISO 3166-1 alpha-2, such as `DE`.
        calling_code:
          type: integer
          format: int32
          description: What follows the `+` in its phone numbers, such as 49.
    DeletedSale:
      type: object
      title: DeletedSale
      description: All that is left of a sale that has been deleted.
      required:
      - id
      properties:
        id:
          type: string
          format: uuid
    Deletion:
      type: object
      title: Deletion
      properties:
        password:
          type: string
          format: password
          description: Required if the account has one.
          maxLength: 256
    DemoOutcome:
      type: string
      enum:
      - pay
      - decline
    DemoPayment:
      type: object
      title: DemoPayment
      required:
      - outcome
      properties:
        outcome:
          $ref: '#/components/schemas/DemoOutcome'
    DescriptionFormat:
      type: string
      description: Descriptions written before release 0.2.0 are `plain` until they are given another format.
      enum:
      - plain
      - markdown
    DisputeStatus:
      type: string
      description: Of a payment that the buyer has disputed with their bank. `lost` means that the bank took the money back.
      enum:
      - open
      - won
      - lost
    Draw:
      type: object
      title: Draw
      required:
      - commitment
      properties:
        commitment:
          type: string
          description: The hex SHA-256 of `seed`, public from the sale's publication.
        seed:
          type: string
          description: Public once the draw has been held.
    DrawEntry:
      type: object
      title: DrawEntry
      required:
      - purchase_id
      - rank
      properties:
        purchase_id:
          type: string
          format: purchase-id
        rank:
          type: integer
          format: uint32
          description: From 1. Ranks ascend by the hex SHA-256 of `seed + ":" + purchase_id`.
        excluded:
          description: The shop shut this entry out, or had blocked its buyer when its turn came.
          allOf:
          - $ref: '#/components/schemas/Exclusion'
    Entrant:
      type: object
      title: Entrant
      description: |-
        A purchase that has been decided or is waiting, and its buyer. It never shows a rank or a place,
        which before a draw would give the result away.
      required:
      - purchase_id
      - buyer_id
      - buyer_nickname
      - variant_id
      - variant_name
      - quantity
      - status
      - in_draw
      - entered_at
      properties:
        purchase_id:
          type: string
          format: purchase-id
        buyer_id:
          type: string
          format: uuid
        buyer_login:
          type: string
        buyer_external_id:
          type: string
        buyer_nickname:
          type: string
        variant_id:
          type: string
          format: uuid
        variant_name:
          type: string
        quantity:
          type: integer
          format: int32
        status:
          $ref: '#/components/schemas/PurchaseStatus'
        reason:
          $ref: '#/components/schemas/LossReason'
        excluded:
          $ref: '#/components/schemas/Exclusion'
        order_id:
          type: string
          format: uuid
        order_status:
          $ref: '#/components/schemas/OrderStatus'
        in_draw:
          type: boolean
          description: It came in time for the draw. Any other waiter is behind all of those.
        entered_at:
          type: string
          format: date-time
    EntrantGroup:
      type: object
      title: EntrantGroup
      required:
      - number
      - shared
      - size
      - entrants
      properties:
        number:
          type: integer
          format: int64
          description: The largest group is number 1.
        shared:
          type: array
          description: Why they are grouped.
          items:
            $ref: '#/components/schemas/SharedDetail'
        size:
          type: integer
          format: int32
          description: How many purchases the group has.
        entrants:
          type: array
          description: The first 200 of them.
          items:
            $ref: '#/components/schemas/Entrant'
    ErrorCode:
      type: string
      description: Why a request was refused. Codes are stable, and new ones may be added.
      enum:
      - invalid_request
      - unauthenticated
      - forbidden
      - not_found
      - method_not_allowed
      - request_timeout
      - too_large
      - unsupported_media_type
      - rate_limited
      - internal
      - unavailable
      - request_in_flight
      - idempotency_mismatch
      - duplicate_request
      - in_use
      - bad_credentials
      - login_taken
      - registration_closed
      - account_blocked
      - account_in_use
      - wrong_password
      - second_factor_needed
      - link_expired
      - wrong_code
      - code_expired
      - login_unverified
      - cannot_deliver
      - not_started
      - ended
      - paused
      - sold_out
      - insufficient_stock
      - buyer_limit_reached
      - price_changed
      - not_eligible
      - challenge_required
      - challenge_expired
      - wrong_answer
      - bad_pass
      - pass_expired
      - wrong_status
      - address_required
      - payments_not_configured
      - amount_mismatch
    ErrorReason:
      type: string
      description: |-
        Which of a code's several causes applies. Reasons are stable, and new ones may be added:
        show `detail` for one that you do not know.
      enum:
      - cross_origin
      - needs_session
      - missing_scope
      - administrator_account
      - second_factor_required
      - own_second_factor_first
      - has_second_factor
      - wrong_second_factor
      - already_staff
      - last_owner
      - code_for_administrator
      - code_for_another_login
      - sms_country
      - sms_ceiling
      - answer_lost
      - product_has_sales
      - currency_fixed
      - inbox_taken
      - inbox_in_sale
      - sign_in_again
      - address_hidden
      - in_running_sale
      - open_order
      - level_too_low
      - not_verified
      - invitation_required
      - excluded
      - verify_to_wait
      - unknown_invitation
      - invitation_used
      - lobby_open
      - over_limit
      - too_many_lapses
      - already_entered
      - too_many_tries
      - provider_refused
      - page_changed
      - no_login
      - not_waiting
      - sale_is_draft
      - sale_started
      - sale_ended
      - start_fixed
      - mode_fixed
      - cannot_unpublish
      - stock_fixed
      - end_fixed
      - draw_fixed
      - line_not_empty
      - order_unpaid
      - order_paid
      - order_shipped
      - order_received
      - order_completed
      - order_expired
      - order_cancelled
      - order_refunded
      - address_doubted
      - shipping_fee_would_rise
      - total_changed
      - time_to_pay_over
      - cannot_revive
      - reference_used
      - refunded_without_restock
      - no_failed_refund
      - refund_too_large
      - order_disputed
      - order_is_test
      - order_has_no_address
      - sale_has_purchases
      - sale_not_over
      - variants_fixed
      - variant_unnamed
      - too_many_endpoints
      - waiting_to_pay
      - not_in_this_browser
      - not_in_this_currency
    Event:
      type: object
      title: Event
      description: Something that happened. A webhook's body is the same, with `id` in its `webhook-id` header instead.
      required:
      - id
      - type
      - timestamp
      - data
      properties:
        id:
          type: string
          format: uuid
        type:
          $ref: '#/components/schemas/EventType'
        timestamp:
          type: string
          format: date-time
        data:
          $ref: '#/components/schemas/EventData'
    EventData:
      type: object
      description: |-
        The order or the sale as it is now. For `order.created` and `order.<status>`, the order's `status`
        and `status_at` are the event's.
      anyOf:
      - $ref: '#/components/schemas/Order'
      - $ref: '#/components/schemas/Sale'
      - $ref: '#/components/schemas/DeletedSale'
    EventPage:
      type: object
      title: EventPage
      required:
      - items
      - next_cursor
      properties:
        items:
          type: array
          items:
            $ref: '#/components/schemas/Event'
        next_cursor:
          type: string
          format: cursor
          description: Keep it, and pass it as `cursor` next time. You have caught up when `items` is empty.
    EventType:
      type: string
      description: 'New types may be added: ignore those that you do not know.'
      enum:
      - order.created
      - order.paid
      - order.shipped
      - order.received
      - order.completed
      - order.expired
      - order.cancelled
      - order.refunded
      - order.partly_refunded
      - order.address_changed
      - order.tracking_changed
      - order.shipment_undone
      - order.pay_by_changed
      - order.dispute_changed
      - sale.started
      - sale.drawn
      - sale.ended
    Excluded:
      type: object
      title: Excluded
      required:
      - items
      properties:
        items:
          type: array
          description: The purchases as they now stand.
          items:
            $ref: '#/components/schemas/Entrant'
    Exclusion:
      type: string
      description: When the merchant shut a purchase out.
      enum:
      - before_draw
      - after_draw
    Extension:
      type: object
      title: Extension
      required:
      - pay_by
      properties:
        pay_by:
          type: string
          format: date-time
          description: Later than it is now, and within 30 days.
    ExternalBuyer:
      type: object
      title: ExternalBuyer
      description: Fields left out stay as they are.
      required:
      - external_id
      properties:
        external_id:
          type: string
          maxLength: 200
          minLength: 1
        nickname:
          type: string
          description: A new account's default is its `external_id`.
          maxLength: 100
          minLength: 1
        level:
          type: integer
          format: int32
          maximum: 1000000.0
          minimum: 0.0
        language:
          $ref: '#/components/schemas/Language'
        email:
          type: string
          description: Where the buyer is sent messages. You vouch that it is theirs. Null or an empty string removes it.
          maxLength: 254
        time_zone:
          type: string
          format: time-zone
    ExternalBuyers:
      type: object
      title: ExternalBuyers
      required:
      - buyers
      properties:
        buyers:
          type: array
          items:
            $ref: '#/components/schemas/ExternalBuyer'
          maxItems: 1000
          minItems: 1
      example:
        buyers:
        - external_id: customer-1042
          level: 2
    ExternalPayment:
      type: object
      title: ExternalPayment
      required:
      - reference
      - amount
      - currency
      properties:
        reference:
          type: string
          description: Your own name for the payment, such as the bank's transaction number. It can pay one order.
          maxLength: 255
          minLength: 1
        amount:
          type: integer
          format: int64
          description: In minor units. It must be the order's total.
        currency:
          type: string
          format: currency
      example:
        amount: 4900
        currency: USD
        reference: wire-1042
    FailedWebhook:
      type: object
      title: FailedWebhook
      description: An event that the receiver has not accepted.
      required:
      - id
      - event_id
      - type
      - timestamp
      - attempts
      - error
      properties:
        id:
          type: string
          format: uuid
          description: For `FLASHSALE_WEBHOOK_URL` it is the same as `event_id`.
        event_id:
          type: string
          format: uuid
          description: The `webhook-id` header.
        endpoint_id:
          type: string
          format: uuid
          description: Absent for `FLASHSALE_WEBHOOK_URL`.
        type:
          type: string
          description: Such as `order.paid`.
        order_id:
          type: string
          format: uuid
        sale_id:
          type: string
          format: uuid
          description: In place of `order_id`, for a sale's event.
        timestamp:
          type: string
          format: date-time
        attempts:
          type: integer
          format: int32
        error:
          type: string
          description: Why the last attempt failed.
        next_attempt_at:
          type: string
          format: date-time
          description: Absent once it has been given up.
    FieldError:
      type: object
      title: FieldError
      required:
      - pointer
      - code
      - detail
      properties:
        pointer:
          type: string
          description: A JSON Pointer into the body, or a slash and the name of a parameter.
        code:
          $ref: '#/components/schemas/FieldErrorCode'
        detail:
          type: string
          description: In English. It completes a sentence that starts with the field's name.
        minimum:
          type: integer
          format: int64
          description: 'With `too_short`, `too_few` and `out_of_range`: the least that is allowed.'
        maximum:
          type: integer
          format: int64
          description: 'With `too_long`, `too_many` and `out_of_range`: the most that is allowed.'
        sheet:
          type: string
          description: 'In a workbook: the sheet''s name.'
        row:
          type: integer
          format: uint32
          description: 'In a spreadsheet: the row, counted from 1 as a spreadsheet shows it.'
        column:
          type: string
          description: 'In a spreadsheet: the column''s heading, as the file has it.'
    FieldErrorCode:
      type: string
      description: |-
        Why a field was refused, for a client that words the error in its own language. Codes are
        stable, and new ones may be added: show `detail` for one that you do not know.
      enum:
      - required
      - unknown_field
      - wrong_type
      - malformed
      - too_short
      - too_long
      - too_few
      - too_many
      - out_of_range
      - unknown_value
      - unknown_id
      - duplicate
      - not_allowed
      - invalid_characters
      - invalid_time
      - invalid_currency
      - invalid_url
      - invalid_picture_url
      - invalid_picture
      - invalid_login
      - invalid_email
      - throwaway_email
      - invalid_phone
      - not_mobile
      - country_required
      - invalid_country
      - country_not_served
      - unknown_place
      - invalid_postal_code
      - postal_code_elsewhere
      - invalid_code
      - must_not_be_zero
      - must_follow_start
      - must_be_during_sale
      - must_match_variants
      - not_chargeable
      - in_past
      - private_address
      - wrong_encoding
      - not_a_spreadsheet
      - missing_column
      - ambiguous_number
      - damaged_number
      - invalid_number
      - too_many_decimals
      - ambiguous_date
      - invalid_date
      - no_time_of_day
      - clocks_change
      - conflicting
      - unknown_order
      - order_not_paid
      - order_closed
    FlaggedField:
      type: string
      enum:
      - name
      - country
      - time_zone
      - public_url
    Handoff:
      type: object
      title: Handoff
      required:
      - token
      properties:
        token:
          type: string
          description: From the link's fragment.
          maxLength: 100
        time_zone:
          type: string
          description: The device's zone, such as `Europe/Lisbon`, for the times in messages. An unknown one is ignored.
          maxLength: 100
    HomePage:
      type: object
      title: HomePage
      required:
      - banners
      - brands
      - featured
      - version
      - newest
      - sales
      - slots
      properties:
        banners:
          type: array
          items:
            $ref: '#/components/schemas/Banner'
        brands:
          type: array
          items:
            $ref: '#/components/schemas/Brand'
        featured:
          type: array
          description: One of these may have no current sale.
          items:
            $ref: '#/components/schemas/Product'
        version:
          type: integer
          format: int32
          description: It goes up with each change to these lists.
        newest:
          type: array
          description: The most recently added of the products in `sales`.
          items:
            $ref: '#/components/schemas/Product'
        sales:
          type: array
          description: Up to 48 sales that have not ended, by their start.
          items:
            $ref: '#/components/schemas/Sale'
        slots:
          type: array
          description: The first 200 instants at which sales that have not ended start, the earliest first.
          items:
            $ref: '#/components/schemas/TimeSlot'
    ImportKind:
      type: string
      enum:
      - shipments
      - sales
    ImportProgress:
      type: object
      title: ImportProgress
      required:
      - done
      - total
      properties:
        done:
          type: integer
          format: uint32
          description: Rows. None of them counts until the import's own answer has come.
        total:
          type: integer
          format: uint32
    ImportedSale:
      type: object
      title: ImportedSale
      required:
      - row
      - outcome
      - product_name
      - price
      - currency
      - starts_at
      - ends_at
      - mode
      - published
      - total_stock
      - variant_names
      properties:
        sheet:
          type: string
        row:
          type: integer
          format: uint32
        outcome:
          $ref: '#/components/schemas/SaleOutcome'
        id:
          type: string
          format: uuid
          description: A preview's new sales have none.
        product_name:
          type: string
        price:
          type: integer
          format: int64
        currency:
          type: string
          format: currency
        starts_at:
          type: string
          format: date-time
        ends_at:
          type: string
          format: date-time
        mode:
          $ref: '#/components/schemas/Mode'
        published:
          type: boolean
        total_stock:
          type: integer
          format: int32
        variant_names:
          type: array
          items:
            type: string
    ImportedShipment:
      type: object
      title: ImportedShipment
      required:
      - row
      - outcome
      - order_id
      - number
      properties:
        row:
          type: integer
          format: uint32
        outcome:
          $ref: '#/components/schemas/ShipmentOutcome'
        reason:
          description: Why it is left out.
          allOf:
          - $ref: '#/components/schemas/ErrorReason'
        order_id:
          type: string
          format: uuid
        number:
          type: string
          format: order-number
        recipient:
          type: string
        carrier:
          type: string
        tracking_number:
          type: string
    Invitation:
      type: object
      title: Invitation
      required:
      - code
      - path
      - single_use
      - uses
      properties:
        code:
          type: string
        path:
          type: string
          description: The path of a link to the sale's page that gives the code by itself.
        single_use:
          type: boolean
        uses:
          type: integer
          format: int64
          description: How many accounts have given it.
    InvitationCode:
      type: object
      title: InvitationCode
      required:
      - code
      properties:
        code:
          type: string
          description: As the buyer typed it.
          maxLength: 200
          minLength: 1
    InvitationStatus:
      type: object
      title: InvitationStatus
      required:
      - invited
      properties:
        invited:
          type: boolean
    InvitedColleague:
      type: object
      title: InvitedColleague
      required:
      - id
      - nickname
      - language
      - level
      - verified
      - admin
      - scopes
      - has_second_factor
      - blocked
      - has_password
      - created_at
      - sign_in_count
      - link
      properties:
        id:
          type: string
          format: uuid
        login:
          type: string
          description: An e-mail address in lower case, or a mobile number in E.164.
        login_display:
          type: string
          description: 'The login to show: an address with its domain in its own script, or a number with spaces.'
        external_id:
          type: string
          description: Who this is on the merchant's own site.
        email:
          type: string
          description: Where a user of the merchant's own site is sent messages.
        nickname:
          type: string
        avatar_url:
          type: string
        language:
          $ref: '#/components/schemas/Language'
        time_zone:
          type: string
          description: The zone in which messages give times, such as `Europe/Lisbon`. Without one they use the shop's.
        level:
          type: integer
          format: int32
        verified:
          type: boolean
          description: The login was proved with a code, or the merchant vouches for the account.
        admin:
          type: boolean
          description: The account belongs to the staff, in any role.
        role:
          $ref: '#/components/schemas/StaffRole'
        scopes:
          type: array
          description: What its role lets it administer.
          items:
            $ref: '#/components/schemas/Scope'
        has_second_factor:
          type: boolean
        blocked:
          type: boolean
        has_password:
          type: boolean
        created_at:
          type: string
          format: date-time
        last_sign_in_at:
          type: string
          format: date-time
        sign_in_count:
          type: integer
          format: int64
        link:
          description: Send it to them. It sets their password and signs them in.
          allOf:
          - $ref: '#/components/schemas/Link'
    IssuedToken:
      type: object
      title: IssuedToken
      required:
      - id
      - name
      - scopes
      - created_at
      - token
      properties:
        id:
          type: string
          format: uuid
        name:
          type: string
        scopes:
          type: array
          items:
            $ref: '#/components/schemas/Scope'
        made_by:
          type: string
          description: '`account:<id>` or `token:<id>`. Absent for a token from the command line or from release 0.1.0.'
        made_by_name:
          type: string
        created_at:
          type: string
          format: date-time
        revoked_at:
          type: string
          format: date-time
        token:
          type: string
          description: 'Send it as `Authorization: Bearer`. It is shown this once.'
    Language:
      type: string
      description: The language of the messages that an account is sent.
      enum:
      - en
      - zh-CN
    LeftOut:
      type: object
      title: LeftOut
      required:
      - order_id
      - number
      - reason
      properties:
        order_id:
          type: string
          format: uuid
        number:
          type: string
          format: order-number
        reason:
          $ref: '#/components/schemas/ErrorReason'
    LegalPage:
      type: object
      title: LegalPage
      description: One version of a page.
      required:
      - kind
      - version
      - published_at
      - markdown
      - html
      properties:
        kind:
          $ref: '#/components/schemas/LegalPageKind'
        version:
          type: integer
          format: int32
          description: It rises with each edit.
        published_at:
          type: string
          format: date-time
        markdown:
          type: string
        html:
          type: string
          description: Sanitised, so it can be put in a page as it is.
    LegalPageKind:
      type: string
      enum:
      - terms
      - privacy
      - returns
      - imprint
    LegalPageList:
      type: object
      title: LegalPageList
      required:
      - items
      properties:
        items:
          type: array
          items:
            $ref: '#/components/schemas/LegalPage'
    LegalPageText:
      type: object
      title: LegalPageText
      required:
      - markdown
      properties:
        markdown:
          type: string
          maxLength: 100000
          minLength: 1
        replaces_version:
          type: integer
          format: int32
          description: |-
            The version that this text was edited from, or 0 if there was no page. If the page has changed
            since, the answer is 409 `wrong_status`.
    Link:
      type: object
      title: Link
      required:
      - url
      - expires_at
      properties:
        url:
          type: string
        expires_at:
          type: string
          format: date-time
    LiveSecond:
      type: object
      title: LiveSecond
      required:
      - at
      - requests
      - refusals
      - orders
      properties:
        at:
          type: string
          format: date-time
        requests:
          type: integer
          format: int64
          description: For challenges, for passes and to buy, at all nodes, refused or not.
        refusals:
          type: array
          items:
            $ref: '#/components/schemas/RefusalCount'
        orders:
          type: integer
          format: int32
    LiveView:
      type: object
      title: LiveView
      required:
      - status
      - total_stock
      - free
      - held
      - paid
      - refunded
      - waiters
      - revenue
      - currency
      - series
      properties:
        status:
          $ref: '#/components/schemas/SaleStatus'
        total_stock:
          type: integer
          format: int64
        free:
          type: integer
          format: int64
          description: Units that no order holds.
        held:
          type: integer
          format: int64
          description: Units of unpaid orders.
        paid:
          type: integer
          format: int64
          description: Units of orders that were paid, unless a refund put them back on sale.
        refunded:
          type: integer
          format: int32
          description: Those of `paid` whose orders were refunded.
        waiters:
          type: integer
          format: int64
          description: Purchases in the line.
        revenue:
          type: integer
          format: int64
          description: The total of paid orders, less refunds, lost disputes and payments in a provider's test mode.
        currency:
          type: string
          format: currency
        queued:
          type: integer
          format: int64
          description: |-
            Purchases accepted and not yet decided. Absent while Redis is down, when `series` shows
            orders alone.
        series:
          type: array
          description: One for each whole second, the oldest first. The last may still grow.
          items:
            $ref: '#/components/schemas/LiveSecond'
    LoginKind:
      type: string
      enum:
      - email
      - phone
    LossReason:
      type: string
      description: Why a purchase was lost.
      enum:
      - sold_out
      - buyer_limit_reached
      - not_eligible
      - ended
      - withdrawn
      - excluded
    MailOutcome:
      type: string
      enum:
      - accepted
      - not_set_up
      - cannot_connect
      - tls_failed
      - sign_in_refused
      - put_off
      - refused
      - no_answer
    MailVerdict:
      type: object
      title: MailVerdict
      required:
      - accepted
      - outcome
      - detail
      properties:
        accepted:
          type: boolean
          description: Whether the mail server took the mail. It may still end in a spam folder.
        outcome:
          $ref: '#/components/schemas/MailOutcome'
        detail:
          type: string
          description: The outcome in plain English.
        server_reply:
          type: string
          description: The server's own words, or the network's error.
    MarkdownPreview:
      type: object
      title: MarkdownPreview
      required:
      - html
      properties:
        html:
          type: string
    MarkdownText:
      type: object
      title: MarkdownText
      required:
      - markdown
      properties:
        markdown:
          type: string
          maxLength: 100000
    Mode:
      type: string
      description: |-
        How units are given out. `first_come` goes by order of arrival. `draw` shuffles all who enter
        between `starts_at` and `draw_at`. `fair_start` shuffles all who are in the lobby at
        `starts_at`, and sells as `first_come` does once nobody waits.
      enum:
      - first_come
      - draw
      - fair_start
    NewAccount:
      type: object
      title: NewAccount
      required:
      - login
      - password
      properties:
        login:
          type: string
          description: An e-mail address or a mobile number, however it is typed.
          maxLength: 254
          minLength: 1
        phone_country:
          type: string
          format: country
          description: 'The country in which a number without `+` is read, such as `DE`. Default: the shop''s.'
        password:
          type: string
          format: password
          maxLength: 256
          minLength: 8
        nickname:
          type: string
          description: 'Default: the number, or the part of the address before the `@`.'
          maxLength: 100
          minLength: 1
        sign_in:
          type: boolean
          description: Also signs in, which saves checking the password again.
          default: false
        channel:
          description: The channel of that session. Default `web`.
          allOf:
          - $ref: '#/components/schemas/Channel'
        language:
          description: Default `en`.
          allOf:
          - $ref: '#/components/schemas/Language'
        time_zone:
          type: string
          description: The device's zone, such as `Europe/Lisbon`, for the times in messages. An unknown one is ignored.
          maxLength: 100
        code_id:
          type: string
          format: uuid
          description: From `POST /codes`.
        code:
          type: string
          maxLength: 32
      example:
        login: buyer@example.com
        nickname: Buyer
        password: a long passphrase
    NewColleague:
      type: object
      title: NewColleague
      required:
      - login
      - nickname
      - role
      properties:
        login:
          type: string
          description: An e-mail address or a mobile number.
          maxLength: 254
          minLength: 1
        phone_country:
          type: string
          format: country
          description: 'The country in which a number without `+` is read. Default: the shop''s.'
        nickname:
          type: string
          description: The name that histories and the log show.
          maxLength: 100
          minLength: 1
        role:
          $ref: '#/components/schemas/StaffRole'
    NewCopies:
      type: object
      title: NewCopies
      required:
      - starts_at
      properties:
        starts_at:
          type: string
          format: date-time
          description: When the first copy starts. Its other times keep their distance from that.
        whole_slot:
          type: boolean
          description: Also copy every sale that starts at the same instant as this one, archived ones aside.
          default: false
        days:
          type: integer
          format: uint8
          description: On how many days in a row, at the same time on the shop's clock. Default 1.
          maximum: 90.0
          minimum: 1.0
        published:
          type: boolean
          description: By default the copies are drafts.
          default: false
    NewExclusions:
      type: object
      title: NewExclusions
      required:
      - purchase_ids
      properties:
        purchase_ids:
          type: array
          items:
            type: string
            format: purchase-id
          maxItems: 200
          minItems: 1
    NewInvitations:
      type: object
      title: NewInvitations
      description: Give either `count` or `codes`.
      required:
      - single_use
      properties:
        count:
          type: integer
          format: int32
          description: How many codes to make up.
          maximum: 10000.0
          minimum: 1.0
        codes:
          type: array
          description: |-
            Your own codes, each with 6 to 64 letters and digits. Letter case, spaces and punctuation make
            no difference. Empty lines, repeats and codes that the sale has already are left out.
          items:
            type: string
          maxItems: 10000
        single_use:
          type: boolean
          description: Whether each code lets in only the first account that gives it.
    NewNote:
      type: object
      title: NewNote
      required:
      - text
      properties:
        text:
          type: string
          maxLength: 2000
          minLength: 1
    NewOwner:
      type: object
      title: NewOwner
      required:
      - token
      - login
      - password
      - nickname
      properties:
        token:
          type: string
          description: From the link's fragment.
          maxLength: 100
        login:
          type: string
          description: An e-mail address or a mobile number.
          maxLength: 254
          minLength: 1
        phone_country:
          type: string
          format: country
          description: 'The country in which a number without `+` is read. Default: the shop''s.'
        password:
          type: string
          format: password
          maxLength: 256
          minLength: 8
        nickname:
          type: string
          maxLength: 100
          minLength: 1
        language:
          description: Default `en`.
          allOf:
          - $ref: '#/components/schemas/Language'
    NewPayment:
      type: object
      title: NewPayment
      properties:
        method:
          description: By default `external` if the sale has a `checkout_url`, and else the first that can work.
          allOf:
          - $ref: '#/components/schemas/PaymentMethod'
        return_url:
          type: string
          description: |-
            Where the buyer lands afterwards, paid or not: a path, or a URL at this shop or one of its
            CORS origins, or with an app's scheme that the operator allows. By default `/orders/{id}`.
          maxLength: 2000
        device:
          description: By default it is told from `User-Agent`.
          allOf:
          - $ref: '#/components/schemas/PaymentDevice'
        wechat_code:
          type: string
          description: |-
            Inside WeChat, the first request redirects the buyer through WeChat and back to the order's
            page, with `code` in its query. Ask again with that.
          maxLength: 200
    NewProduct:
      type: object
      title: NewProduct
      required:
      - name
      - list_price
      - currency
      properties:
        name:
          type: string
          maxLength: 200
          minLength: 1
        list_price:
          type: integer
          format: int64
          maximum: 1000000000000.0
          minimum: 0.0
        currency:
          type: string
          format: currency
        title:
          type: string
          description: One line under the name.
          maxLength: 300
        description:
          type: string
          maxLength: 5000
        description_format:
          description: '`markdown` for a new product. It stays as it is when only the description changes.'
          allOf:
          - $ref: '#/components/schemas/DescriptionFormat'
        brand:
          type: string
          maxLength: 100
        image_url:
          type: string
          description: Replaces the first photo. Removing it makes the next one the first.
          maxLength: 2000
        image_urls:
          type: array
          description: Replaces all the photos. Each is the URL of an uploaded picture, or an https URL.
          items:
            type: string
            maxLength: 2000
          maxItems: 12
      example:
        currency: USD
        list_price: 12000
        name: Trail jacket
    NewSale:
      type: object
      title: NewSale
      required:
      - product_id
      - price
      - starts_at
      - ends_at
      properties:
        product_id:
          type: string
          format: uuid
        price:
          type: integer
          format: int64
          description: In minor units of the product's currency.
          maximum: 1000000000000.0
          minimum: 0.0
        starts_at:
          type: string
          format: date-time
        ends_at:
          type: string
          format: date-time
        total_stock:
          type: integer
          format: int32
          description: |-
            The stock of a plain sale. A new sale needs this or `variants`. Once it has started, use a
            stock adjustment.
          maximum: 10000000.0
          minimum: 0.0
        variants:
          type: array
          description: An empty list, with `total_stock`, makes it a plain sale again.
          items:
            $ref: '#/components/schemas/VariantInput'
          maxItems: 100
        published:
          type: boolean
          description: A sale is a draft until this is true, and cannot be one again once it has started.
        per_buyer_limit:
          type: integer
          format: int32
          description: Units, over all of a buyer's orders in the sale. Default 1.
          maximum: 1000.0
          minimum: 1.0
        payment_window_seconds:
          type: integer
          format: int32
          description: Default 900.
          maximum: 2592000.0
          minimum: 1.0
        offer_window_seconds:
          type: integer
          format: int32
          description: Time to pay for an order won from the line. Default 21600.
          maximum: 2592000.0
          minimum: 1.0
        requires_shipping:
          type: boolean
          description: Default true. If false, the sale has no shipping fee and no rates, whatever is sent for them.
        shipping_fee:
          type: integer
          format: int64
          description: Per order, to any country, if the sale has no `shipping_rates`. Default 0.
          maximum: 1000000000000.0
          minimum: 0.0
        shipping_rates:
          type: array
          description: |-
            The only countries that the sale ships to, and the fee for each. Null or an empty list
            removes them. Orders keep the rates that they were won at.
          items:
            $ref: '#/components/schemas/ShippingRate'
          maxItems: 250
        challenge_policy:
          $ref: '#/components/schemas/ChallengePolicy'
        min_level:
          type: integer
          format: int32
          description: The lowest account level that may take part. Default 0.
          minimum: 0.0
        require_verified:
          type: boolean
          description: Default false, but true for a draw or a fair start.
        checkout_url:
          type: string
          description: Hands payment to the merchant's own checkout. Null or an empty string removes it.
          maxLength: 2000
        mode:
          $ref: '#/components/schemas/Mode'
        draw_at:
          type: string
          format: date-time
          description: 'When a draw''s entries close: after `starts_at` and before `ends_at`.'
        waiting_list:
          type: boolean
          description: Default false, and always on in a draw or a fair start.
        lobby_seconds:
          type: integer
          format: int32
          description: 'For a fair start: how long before `starts_at` its lobby opens. Default 600.'
          maximum: 2592000.0
          minimum: 1.0
        invitation_only:
          type: boolean
          description: Only buyers who have given an invitation code may take part. Default false.
        open_to_all_at:
          type: string
          format: date-time
          description: From then on neither an invitation nor `min_level` is asked for. Null removes it.
      example:
        ends_at: 2030-06-18T22:00:00+08:00
        price: 4900
        product_id: 01bc4f6e-2a00-7d31-8c55-3f1e9a7b6c20
        published: true
        starts_at: 2030-06-18T20:00:00+08:00
        variants:
        - name: M
          total_stock: 60
        - name: L
          sku: TJ-L
          total_stock: 40
    NewSecondFactor:
      type: object
      title: NewSecondFactor
      required:
      - password
      properties:
        password:
          type: string
          format: password
          maxLength: 256
    NewToken:
      type: object
      title: NewToken
      required:
      - name
      - scopes
      properties:
        name:
          type: string
          description: What it is for, as lists and histories will show it.
          maxLength: 100
          minLength: 1
        scopes:
          type: array
          items:
            $ref: '#/components/schemas/Scope'
          maxItems: 50
          minItems: 1
      example:
        name: warehouse
        scopes:
        - orders
    NewWebhookEndpoint:
      type: object
      title: NewWebhookEndpoint
      required:
      - url
      properties:
        url:
          type: string
          description: It may not lead to a private address, unless the operator allows that.
          maxLength: 2000
          minLength: 1
        event_types:
          type: array
          description: By default, or if it is empty, every type.
          default: []
          items:
            $ref: '#/components/schemas/EventType'
          maxItems: 100
    Order:
      type: object
      title: Order
      description: What a won purchase becomes. It keeps the name and the price that it was made with.
      required:
      - id
      - number
      - sale_id
      - purchase_id
      - buyer_id
      - buyer_nickname
      - product_name
      - variant_id
      - variant_name
      - quantity
      - unit_price
      - shipping_fee
      - total
      - currency
      - status
      - status_at
      - refunded_amount
      - test_payment
      - channel
      - requires_shipping
      - address_hidden
      - pay_by
      - created_at
      properties:
        id:
          type: string
          format: uuid
        number:
          type: string
          format: order-number
          description: |-
            For people to quote: ten digits, such as `48271-93056`. It is unique in the shop, and says
            nothing of how many orders there are.
        sale_id:
          type: string
          format: uuid
        purchase_id:
          type: string
          format: purchase-id
        buyer_id:
          type: string
          format: uuid
        buyer_external_id:
          type: string
        buyer_login:
          type: string
        buyer_login_display:
          type: string
          description: The login to show, as an account's `login_display`.
        buyer_nickname:
          type: string
        product_name:
          type: string
        image_url:
          type: string
          description: The product's picture as it is now.
        variant_id:
          type: string
          format: uuid
        variant_name:
          type: string
          description: Empty in a plain sale.
        sku:
          type: string
        quantity:
          type: integer
          format: int32
        unit_price:
          type: integer
          format: int64
        shipping_fee:
          type: integer
          format: int64
          description: |-
            With `shipping_rates` it is the lowest of their fees until there is an address, then follows
            the address, and is fixed by payment.
        shipping_rates:
          type: array
          description: The sale's rates at the win, if it had any. The order can go to their countries only.
          items:
            $ref: '#/components/schemas/ShippingRate'
        total:
          type: integer
          format: int64
          description: '`unit_price * quantity + shipping_fee`.'
        currency:
          type: string
          format: currency
        status:
          $ref: '#/components/schemas/OrderStatus'
        status_at:
          type: string
          format: date-time
          description: When it came to this status.
        refund_status:
          description: |-
            Of the charge that paid it or, if none did, of the latest charge that was returned. Of several
            refunds, it is the first that any has of `failed`, `pending`, `manual` and `succeeded`.
          allOf:
          - $ref: '#/components/schemas/RefundStatus'
        refunded_amount:
          type: integer
          format: int64
          description: How much of `total` has gone back or is owed back.
        test_payment:
          type: boolean
          description: 'No real money moved: it was paid in a provider''s test mode, or in the demo.'
        dispute_status:
          $ref: '#/components/schemas/DisputeStatus'
        restocked:
          type: boolean
          description: 'For a refunded order: whether its units went back on sale.'
        payment_method:
          description: How it was paid. A free order has none.
          allOf:
          - $ref: '#/components/schemas/PaymentMethod'
        payment_reference:
          type: string
        channel:
          $ref: '#/components/schemas/Channel'
        requires_shipping:
          type: boolean
          description: If true, it needs an address before the buyer can pay.
        address:
          $ref: '#/components/schemas/Address'
        address_hidden:
          type: boolean
          description: |-
            The address was given before the account's login was proved, perhaps by someone else. Only
            staff see it and its tracking number, and only they can change it.
        carrier:
          type: string
        tracking_number:
          type: string
        pay_by:
          type: string
          format: date-time
          description: When it expires if still unpaid. Only staff move it, or once a wait for the payment provider.
        created_at:
          type: string
          format: date-time
    OrderEvent:
      type: object
      title: OrderEvent
      required:
      - at
      - action
      - automatic
      properties:
        at:
          type: string
          format: date-time
        action:
          type: string
          description: |-
            `created`, a status that the order came to, or one of `address_set`, `tracking_changed`,
            `shipment_undone`, `pay_by_changed`, `payment_declined`, `charge_returned`, `partly_refunded`,
            `refund_` or `dispute_` followed by a status, and, for staff only, `note`.
        automatic:
          type: boolean
          description: Time alone caused it, as when an order expires or counts as received.
        actor:
          type: string
          description: 'For administrators: `account:<id>`, `token:<id>`, a payment method or `system`.'
        actor_name:
          type: string
          description: 'For administrators: the account''s nickname or the token''s name.'
        note:
          type: string
          description: For administrators. With `partly_refunded` it is the amount, and with `pay_by_changed` the new time.
    OrderIds:
      type: object
      title: OrderIds
      required:
      - items
      properties:
        items:
          type: array
          items:
            type: string
            format: uuid
        next_cursor:
          type: string
          format: uuid
          description: Pass it as `cursor` for the next page. Absent on the last.
    OrderInFull:
      type: object
      title: OrderInFull
      required:
      - id
      - number
      - sale_id
      - purchase_id
      - buyer_id
      - buyer_nickname
      - product_name
      - variant_id
      - variant_name
      - quantity
      - unit_price
      - shipping_fee
      - total
      - currency
      - status
      - status_at
      - refunded_amount
      - test_payment
      - channel
      - requires_shipping
      - address_hidden
      - pay_by
      - created_at
      - history
      - charges
      properties:
        id:
          type: string
          format: uuid
        number:
          type: string
          format: order-number
          description: |-
            For people to quote: ten digits, such as `48271-93056`. It is unique in the shop, and says
            nothing of how many orders there are.
        sale_id:
          type: string
          format: uuid
        purchase_id:
          type: string
          format: purchase-id
        buyer_id:
          type: string
          format: uuid
        buyer_external_id:
          type: string
        buyer_login:
          type: string
        buyer_login_display:
          type: string
          description: The login to show, as an account's `login_display`.
        buyer_nickname:
          type: string
        product_name:
          type: string
        image_url:
          type: string
          description: The product's picture as it is now.
        variant_id:
          type: string
          format: uuid
        variant_name:
          type: string
          description: Empty in a plain sale.
        sku:
          type: string
        quantity:
          type: integer
          format: int32
        unit_price:
          type: integer
          format: int64
        shipping_fee:
          type: integer
          format: int64
          description: |-
            With `shipping_rates` it is the lowest of their fees until there is an address, then follows
            the address, and is fixed by payment.
        shipping_rates:
          type: array
          description: The sale's rates at the win, if it had any. The order can go to their countries only.
          items:
            $ref: '#/components/schemas/ShippingRate'
        total:
          type: integer
          format: int64
          description: '`unit_price * quantity + shipping_fee`.'
        currency:
          type: string
          format: currency
        status:
          $ref: '#/components/schemas/OrderStatus'
        status_at:
          type: string
          format: date-time
          description: When it came to this status.
        refund_status:
          description: |-
            Of the charge that paid it or, if none did, of the latest charge that was returned. Of several
            refunds, it is the first that any has of `failed`, `pending`, `manual` and `succeeded`.
          allOf:
          - $ref: '#/components/schemas/RefundStatus'
        refunded_amount:
          type: integer
          format: int64
          description: How much of `total` has gone back or is owed back.
        test_payment:
          type: boolean
          description: 'No real money moved: it was paid in a provider''s test mode, or in the demo.'
        dispute_status:
          $ref: '#/components/schemas/DisputeStatus'
        restocked:
          type: boolean
          description: 'For a refunded order: whether its units went back on sale.'
        payment_method:
          description: How it was paid. A free order has none.
          allOf:
          - $ref: '#/components/schemas/PaymentMethod'
        payment_reference:
          type: string
        channel:
          $ref: '#/components/schemas/Channel'
        requires_shipping:
          type: boolean
          description: If true, it needs an address before the buyer can pay.
        address:
          $ref: '#/components/schemas/Address'
        address_hidden:
          type: boolean
          description: |-
            The address was given before the account's login was proved, perhaps by someone else. Only
            staff see it and its tracking number, and only they can change it.
        carrier:
          type: string
        tracking_number:
          type: string
        pay_by:
          type: string
          format: date-time
          description: When it expires if still unpaid. Only staff move it, or once a wait for the payment provider.
        created_at:
          type: string
          format: date-time
        history:
          type: array
          description: The oldest comes first.
          items:
            $ref: '#/components/schemas/OrderEvent'
        charges:
          type: array
          items:
            $ref: '#/components/schemas/Charge'
    OrderStatus:
      type: string
      enum:
      - unpaid
      - paid
      - shipped
      - received
      - completed
      - expired
      - cancelled
      - refunded
    OrderTerms:
      type: object
      title: OrderTerms
      properties:
        version:
          type: integer
          format: int32
          description: Read it at `/pages/terms?version=`. It is absent if the shop had no terms at the time.
    OrderWithHistory:
      type: object
      title: OrderWithHistory
      required:
      - id
      - number
      - sale_id
      - purchase_id
      - buyer_id
      - buyer_nickname
      - product_name
      - variant_id
      - variant_name
      - quantity
      - unit_price
      - shipping_fee
      - total
      - currency
      - status
      - status_at
      - refunded_amount
      - test_payment
      - channel
      - requires_shipping
      - address_hidden
      - pay_by
      - created_at
      - history
      properties:
        id:
          type: string
          format: uuid
        number:
          type: string
          format: order-number
          description: |-
            For people to quote: ten digits, such as `48271-93056`. It is unique in the shop, and says
            nothing of how many orders there are.
        sale_id:
          type: string
          format: uuid
        purchase_id:
          type: string
          format: purchase-id
        buyer_id:
          type: string
          format: uuid
        buyer_external_id:
          type: string
        buyer_login:
          type: string
        buyer_login_display:
          type: string
          description: The login to show, as an account's `login_display`.
        buyer_nickname:
          type: string
        product_name:
          type: string
        image_url:
          type: string
          description: The product's picture as it is now.
        variant_id:
          type: string
          format: uuid
        variant_name:
          type: string
          description: Empty in a plain sale.
        sku:
          type: string
        quantity:
          type: integer
          format: int32
        unit_price:
          type: integer
          format: int64
        shipping_fee:
          type: integer
          format: int64
          description: |-
            With `shipping_rates` it is the lowest of their fees until there is an address, then follows
            the address, and is fixed by payment.
        shipping_rates:
          type: array
          description: The sale's rates at the win, if it had any. The order can go to their countries only.
          items:
            $ref: '#/components/schemas/ShippingRate'
        total:
          type: integer
          format: int64
          description: '`unit_price * quantity + shipping_fee`.'
        currency:
          type: string
          format: currency
        status:
          $ref: '#/components/schemas/OrderStatus'
        status_at:
          type: string
          format: date-time
          description: When it came to this status.
        refund_status:
          description: |-
            Of the charge that paid it or, if none did, of the latest charge that was returned. Of several
            refunds, it is the first that any has of `failed`, `pending`, `manual` and `succeeded`.
          allOf:
          - $ref: '#/components/schemas/RefundStatus'
        refunded_amount:
          type: integer
          format: int64
          description: How much of `total` has gone back or is owed back.
        test_payment:
          type: boolean
          description: 'No real money moved: it was paid in a provider''s test mode, or in the demo.'
        dispute_status:
          $ref: '#/components/schemas/DisputeStatus'
        restocked:
          type: boolean
          description: 'For a refunded order: whether its units went back on sale.'
        payment_method:
          description: How it was paid. A free order has none.
          allOf:
          - $ref: '#/components/schemas/PaymentMethod'
        payment_reference:
          type: string
        channel:
          $ref: '#/components/schemas/Channel'
        requires_shipping:
          type: boolean
          description: If true, it needs an address before the buyer can pay.
        address:
          $ref: '#/components/schemas/Address'
        address_hidden:
          type: boolean
          description: |-
            The address was given before the account's login was proved, perhaps by someone else. Only
            staff see it and its tracking number, and only they can change it.
        carrier:
          type: string
        tracking_number:
          type: string
        pay_by:
          type: string
          format: date-time
          description: When it expires if still unpaid. Only staff move it, or once a wait for the payment provider.
        created_at:
          type: string
          format: date-time
        history:
          type: array
          description: The oldest comes first.
          items:
            $ref: '#/components/schemas/OrderEvent'
    OwnData:
      type: object
      title: OwnData
      required:
      - created_at
      - tables
      properties:
        created_at:
          type: string
          format: date-time
        tables:
          description: Each table's name, with the account's rows in it. The layout is the database's, and may change.
    PackingSlips:
      type: object
      title: PackingSlips
      required:
      - items
      - count
      - left_out
      properties:
        items:
          type: array
          items:
            $ref: '#/components/schemas/Order'
        count:
          type: integer
          format: uint32
          description: How many orders it was done to.
        left_out:
          type: array
          items:
            $ref: '#/components/schemas/LeftOut'
    Page_Account:
      type: object
      title: Page_Account
      required:
      - items
      properties:
        items:
          type: array
          items:
            $ref: '#/components/schemas/Account'
        next_cursor:
          type: string
          description: Pass it as `cursor` for the next page. Absent on the last.
    Page_Activity:
      type: object
      title: Page_Activity
      required:
      - items
      properties:
        items:
          type: array
          items:
            $ref: '#/components/schemas/Activity'
        next_cursor:
          type: string
          description: Pass it as `cursor` for the next page. Absent on the last.
    Page_ApiToken:
      type: object
      title: Page_ApiToken
      required:
      - items
      properties:
        items:
          type: array
          items:
            $ref: '#/components/schemas/ApiToken'
        next_cursor:
          type: string
          description: Pass it as `cursor` for the next page. Absent on the last.
    Page_DrawEntry:
      type: object
      title: Page_DrawEntry
      required:
      - items
      properties:
        items:
          type: array
          items:
            $ref: '#/components/schemas/DrawEntry'
        next_cursor:
          type: string
          description: Pass it as `cursor` for the next page. Absent on the last.
    Page_Entrant:
      type: object
      title: Page_Entrant
      required:
      - items
      properties:
        items:
          type: array
          items:
            $ref: '#/components/schemas/Entrant'
        next_cursor:
          type: string
          description: Pass it as `cursor` for the next page. Absent on the last.
    Page_EntrantGroup:
      type: object
      title: Page_EntrantGroup
      required:
      - items
      properties:
        items:
          type: array
          items:
            $ref: '#/components/schemas/EntrantGroup'
        next_cursor:
          type: string
          description: Pass it as `cursor` for the next page. Absent on the last.
    Page_FailedWebhook:
      type: object
      title: Page_FailedWebhook
      required:
      - items
      properties:
        items:
          type: array
          items:
            $ref: '#/components/schemas/FailedWebhook'
        next_cursor:
          type: string
          description: Pass it as `cursor` for the next page. Absent on the last.
    Page_Invitation:
      type: object
      title: Page_Invitation
      required:
      - items
      properties:
        items:
          type: array
          items:
            $ref: '#/components/schemas/Invitation'
        next_cursor:
          type: string
          description: Pass it as `cursor` for the next page. Absent on the last.
    Page_Order:
      type: object
      title: Page_Order
      required:
      - items
      properties:
        items:
          type: array
          items:
            $ref: '#/components/schemas/Order'
        next_cursor:
          type: string
          description: Pass it as `cursor` for the next page. Absent on the last.
    Page_PaymentOption:
      type: object
      title: Page_PaymentOption
      required:
      - items
      properties:
        items:
          type: array
          items:
            $ref: '#/components/schemas/PaymentOption'
        next_cursor:
          type: string
          description: Pass it as `cursor` for the next page. Absent on the last.
    Page_Product:
      type: object
      title: Page_Product
      required:
      - items
      properties:
        items:
          type: array
          items:
            $ref: '#/components/schemas/Product'
        next_cursor:
          type: string
          description: Pass it as `cursor` for the next page. Absent on the last.
    Page_ProviderStatus:
      type: object
      title: Page_ProviderStatus
      required:
      - items
      properties:
        items:
          type: array
          items:
            $ref: '#/components/schemas/ProviderStatus'
        next_cursor:
          type: string
          description: Pass it as `cursor` for the next page. Absent on the last.
    Page_Purchase:
      type: object
      title: Page_Purchase
      required:
      - items
      properties:
        items:
          type: array
          items:
            $ref: '#/components/schemas/Purchase'
        next_cursor:
          type: string
          description: Pass it as `cursor` for the next page. Absent on the last.
    Page_Sale:
      type: object
      title: Page_Sale
      required:
      - items
      properties:
        items:
          type: array
          items:
            $ref: '#/components/schemas/Sale'
        next_cursor:
          type: string
          description: Pass it as `cursor` for the next page. Absent on the last.
    Page_SaleEvent:
      type: object
      title: Page_SaleEvent
      required:
      - items
      properties:
        items:
          type: array
          items:
            $ref: '#/components/schemas/SaleEvent'
        next_cursor:
          type: string
          description: Pass it as `cursor` for the next page. Absent on the last.
    Page_WebhookEndpoint:
      type: object
      title: Page_WebhookEndpoint
      required:
      - items
      properties:
        items:
          type: array
          items:
            $ref: '#/components/schemas/WebhookEndpoint'
        next_cursor:
          type: string
          description: Pass it as `cursor` for the next page. Absent on the last.
    Pass:
      type: object
      title: Pass
      description: A signed right to try once.
      required:
      - pass
      - purchase_id
      - expires_at
      properties:
        pass:
          type: string
          description: Send it to `POST /sales/{id}/buy/{pass}`.
        purchase_id:
          type: string
          format: purchase-id
          description: The purchase that it will become. Keep it, to find that purchase after a lost connection.
        expires_at:
          type: string
          format: date-time
    PassRequest:
      type: object
      title: PassRequest
      properties:
        quantity:
          type: integer
          format: int32
          description: Default 1.
          maximum: 1000.0
          minimum: 1.0
        variant_id:
          type: string
          format: uuid
          description: Needed where the sale has several variants.
        max_price:
          type: integer
          format: int64
          description: |-
            The unit price that the buyer was shown. If the price is now higher, the pass is refused with
            `price_changed`.
          minimum: 0.0
        join_line:
          type: boolean
          description: |-
            Wait in line if the sale is sold out. The sale must have a waiting list. In a fair start the
            default is to wait if others do and unpaid units may still come back.
        challenge_id:
          type: string
          format: uuid
          description: Needed, with `answer`, where the sale's `challenge_policy` asks for one.
        answer:
          type: string
          description: As the buyer typed it.
          maxLength: 100
      example:
        quantity: 1
    PasswordChange:
      type: object
      title: PasswordChange
      required:
      - new_password
      properties:
        current_password:
          type: string
          format: password
          description: Required if the account has one.
          maxLength: 256
        new_password:
          type: string
          format: password
          maxLength: 256
          minLength: 8
    PasswordReset:
      type: object
      title: PasswordReset
      description: Give either `token`, or `code_id` and `code`.
      required:
      - new_password
      properties:
        token:
          type: string
          description: From a reset link.
          maxLength: 100
        code_id:
          type: string
          format: uuid
          description: From `POST /codes`.
        code:
          type: string
          maxLength: 32
        new_password:
          type: string
          format: password
          maxLength: 256
          minLength: 8
        second_factor:
          type: string
          description: 'For staff who have a second factor: the code that their app shows, or a recovery code.'
          maxLength: 64
        channel:
          description: Default `web`.
          allOf:
          - $ref: '#/components/schemas/Channel'
    Payment:
      type: object
      title: Payment
      description: An attempt to pay. Asking again for one that is still open gives the same `id`.
      required:
      - id
      - method
      - action
      properties:
        id:
          type: string
          format: uuid
        method:
          $ref: '#/components/schemas/PaymentMethod'
        action:
          $ref: '#/components/schemas/PaymentAction'
    PaymentAction:
      type: object
      title: PaymentAction
      description: What the client does next.
      required:
      - type
      - url
      properties:
        type:
          $ref: '#/components/schemas/PaymentActionType'
        url:
          type: string
        qr_code:
          type: string
          description: 'With `qr_code`: `url` as a picture, in a `data:` URL.'
        parameters:
          description: With `wechat_jsapi`.
          allOf:
          - $ref: '#/components/schemas/WechatParameters'
    PaymentActionType:
      type: string
      description: |-
        `redirect`: send the buyer to `url`, with the shop's origin as the Referer. `qr_code`: show the
        code for the buyer to scan. `wechat_jsapi`: give `parameters` to WeChat's `getBrandWCPayRequest`,
        and then go to `url`.
      enum:
      - redirect
      - qr_code
      - wechat_jsapi
    PaymentDevice:
      type: string
      description: What a buyer pays on. `wechat` is the browser inside that app.
      enum:
      - desktop
      - phone
      - wechat
    PaymentMethod:
      type: string
      description: '`external` is the merchant''s own checkout or a bank transfer. `demo` takes no money.'
      enum:
      - stripe
      - external
      - demo
      - alipay
      - wechat_pay
    PaymentOption:
      type: object
      title: PaymentOption
      description: A way to pay one order.
      required:
      - method
      - works_here
      - test_mode
      properties:
        method:
          $ref: '#/components/schemas/PaymentMethod'
        works_here:
          type: boolean
          description: False if it needs another browser, as Alipay does inside WeChat.
        test_mode:
          type: boolean
          description: The provider is in test mode, so paying takes no real money.
    Picture:
      type: object
      title: Picture
      required:
      - url
      - width
      - height
      properties:
        url:
          type: string
          description: Relative to the shop's origin. Use it wherever a picture's URL is asked for.
        width:
          type: integer
          format: uint32
        height:
          type: integer
          format: uint32
    PostalCodes:
      type: object
      title: PostalCodes
      description: A country that has no postal codes has none of this.
      required:
      - examples
      properties:
        examples:
          type: array
          description: There is at least one.
          items:
            type: string
    Problem:
      type: object
      title: Problem
      description: An RFC 9457 problem. Programs act on `code`; `title` and `detail` are for people.
      required:
      - code
      - status
      - title
      properties:
        code:
          $ref: '#/components/schemas/ErrorCode'
        status:
          type: integer
          format: uint16
        title:
          type: string
        detail:
          type: string
        reason:
          description: Where `code` has several causes.
          allOf:
          - $ref: '#/components/schemas/ErrorReason'
        remaining:
          type: integer
          format: int32
          description: 'With the reason `over_limit`: how many more units this buyer may have.'
        errors:
          type: array
          description: 'With `invalid_request`: what is wrong, and where.'
          items:
            $ref: '#/components/schemas/FieldError'
      example:
        code: sold_out
        status: 409
        title: Sold out
    Product:
      type: object
      title: Product
      required:
      - id
      - name
      - description_format
      - image_urls
      - list_price
      - currency
      - archived
      - created_at
      properties:
        id:
          type: string
          format: uuid
        name:
          type: string
        title:
          type: string
          description: One line under the name.
        description:
          type: string
          description: As the merchant wrote it.
        description_format:
          $ref: '#/components/schemas/DescriptionFormat'
        description_html:
          type: string
          description: Sanitised, so it can be put in a page as it is.
        brand:
          type: string
        image_url:
          type: string
          description: The first of `image_urls`.
        image_urls:
          type: array
          description: The photos, in order.
          items:
            type: string
        list_price:
          type: integer
          format: int64
          description: The usual price, which a sale's is shown against.
        currency:
          type: string
          format: currency
        archived:
          type: boolean
          description: It is left out of the merchant's list of products.
        created_at:
          type: string
          format: date-time
    ProductChanges:
      type: object
      title: ProductChanges
      description: Only the fields that are given change. Null or an empty string removes an optional one.
      properties:
        name:
          type: string
          description: Orders keep the name that they were made with.
          maxLength: 200
          minLength: 1
        list_price:
          type: integer
          format: int64
          maximum: 1000000000000.0
          minimum: 0.0
        currency:
          type: string
          format: currency
          description: Fixed once the product has a sale.
        archived:
          type: boolean
        title:
          type: string
          description: One line under the name.
          maxLength: 300
        description:
          type: string
          maxLength: 5000
        description_format:
          description: '`markdown` for a new product. It stays as it is when only the description changes.'
          allOf:
          - $ref: '#/components/schemas/DescriptionFormat'
        brand:
          type: string
          maxLength: 100
        image_url:
          type: string
          description: Replaces the first photo. Removing it makes the next one the first.
          maxLength: 2000
        image_urls:
          type: array
          description: Replaces all the photos. Each is the URL of an uploaded picture, or an https URL.
          items:
            type: string
            maxLength: 2000
          maxItems: 12
    ProfileChanges:
      type: object
      title: ProfileChanges
      description: Fields left out stay as they are.
      properties:
        nickname:
          type: string
          maxLength: 100
          minLength: 1
        language:
          $ref: '#/components/schemas/Language'
        time_zone:
          type: string
          format: time-zone
    ProviderCheck:
      type: object
      title: ProviderCheck
      description: What came of trying a provider's settings.
      required:
      - method
      - outcome
      properties:
        method:
          $ref: '#/components/schemas/PaymentMethod'
        outcome:
          $ref: '#/components/schemas/ProviderCheckOutcome'
        detail:
          type: string
          description: What the provider said, if it refused.
    ProviderCheckOutcome:
      type: string
      description: '`answer_not_genuine` means that the shop has the wrong public key for the provider.'
      enum:
      - works
      - works_in_test_mode
      - key_refused
      - answer_not_genuine
      - refused
      - unreachable
    ProviderStatus:
      type: object
      title: ProviderStatus
      required:
      - method
      - test_mode
      properties:
        method:
          $ref: '#/components/schemas/PaymentMethod'
        test_mode:
          type: boolean
          description: Its keys are for testing, so its payments bring no money.
        bad_notice_at:
          type: string
          format: date-time
          description: |-
            When a notice last came with a wrong signature, if in the last three days. The shop may have
            the wrong secret, though anyone can send such a notice.
    Purchase:
      type: object
      title: Purchase
      description: One use of a pass.
      required:
      - id
      - sale_id
      - variant_id
      - quantity
      - status
      properties:
        id:
          type: string
          format: purchase-id
        sale_id:
          type: string
          format: uuid
        variant_id:
          type: string
          format: uuid
        quantity:
          type: integer
          format: int32
        status:
          $ref: '#/components/schemas/PurchaseStatus'
        order_id:
          type: string
          format: uuid
          description: Once `won`.
        reason:
          description: Once `lost`.
          allOf:
          - $ref: '#/components/schemas/LossReason'
        position:
          type: integer
          format: uint32
          description: 'While `waiting`: the place in the variant''s line, from 1. A draw shows it once drawn.'
    PurchaseStatus:
      type: string
      description: '`won` and `lost` are final.'
      enum:
      - queued
      - waiting
      - won
      - lost
    RecoveryCodes:
      type: object
      title: RecoveryCodes
      required:
      - recovery_codes
      properties:
        recovery_codes:
          type: array
          description: Each stands in for the app's code once. They are shown only now.
          items:
            type: string
    Refund:
      type: object
      title: Refund
      properties:
        amount:
          type: integer
          format: int64
          description: In minor units. By default all that is left.
          minimum: 1.0
        restock:
          type: boolean
          description: Whether the units go back on sale, and stop counting against the buyer's limit. Default false.
    RefundRetry:
      type: object
      title: RefundRetry
      properties:
        manual:
          type: boolean
          description: True if you return the money by other means. Default false.
    RefundStatus:
      type: string
      description: '`manual` means that the merchant returns the money by their own means.'
      enum:
      - pending
      - succeeded
      - failed
      - manual
    RefusalCount:
      type: object
      title: RefusalCount
      required:
      - code
      - count
      properties:
        code:
          $ref: '#/components/schemas/ErrorCode'
        count:
          type: integer
          format: int64
    Registered:
      type: object
      title: Registered
      required:
      - id
      - nickname
      - language
      - level
      - verified
      - admin
      - scopes
      - has_second_factor
      - blocked
      - has_password
      - created_at
      - sign_in_count
      properties:
        id:
          type: string
          format: uuid
        login:
          type: string
          description: An e-mail address in lower case, or a mobile number in E.164.
        login_display:
          type: string
          description: 'The login to show: an address with its domain in its own script, or a number with spaces.'
        external_id:
          type: string
          description: Who this is on the merchant's own site.
        email:
          type: string
          description: Where a user of the merchant's own site is sent messages.
        nickname:
          type: string
        avatar_url:
          type: string
        language:
          $ref: '#/components/schemas/Language'
        time_zone:
          type: string
          description: The zone in which messages give times, such as `Europe/Lisbon`. Without one they use the shop's.
        level:
          type: integer
          format: int32
        verified:
          type: boolean
          description: The login was proved with a code, or the merchant vouches for the account.
        admin:
          type: boolean
          description: The account belongs to the staff, in any role.
        role:
          $ref: '#/components/schemas/StaffRole'
        scopes:
          type: array
          description: What its role lets it administer.
          items:
            $ref: '#/components/schemas/Scope'
        has_second_factor:
          type: boolean
        blocked:
          type: boolean
        has_password:
          type: boolean
        created_at:
          type: string
          format: date-time
        last_sign_in_at:
          type: string
          format: date-time
        sign_in_count:
          type: integer
          format: int64
        token:
          type: string
          description: The session's token, if `sign_in` was asked for.
    Registration:
      type: string
      enum:
      - open
      - closed
    Reminder:
      type: object
      title: Reminder
      required:
      - requested
      properties:
        requested:
          type: boolean
    Resent:
      type: object
      title: Resent
      required:
      - count
      properties:
        count:
          type: integer
          format: uint64
          description: How many events will be sent again.
    RoleChange:
      type: object
      title: RoleChange
      required:
      - role
      properties:
        role:
          $ref: '#/components/schemas/StaffRole'
    Sale:
      type: object
      title: Sale
      description: A product at a price between two instants.
      required:
      - id
      - product
      - currency
      - price
      - shipping_fee
      - requires_shipping
      - per_buyer_limit
      - starts_at
      - ends_at
      - published
      - paused
      - payment_window_seconds
      - offer_window_seconds
      - challenge_policy
      - min_level
      - require_verified
      - mode
      - waiting_list
      - lobby_seconds
      - invitation_only
      - archived
      - total_stock
      - available
      - availability
      - variants
      - status
      properties:
        id:
          type: string
          format: uuid
        product:
          $ref: '#/components/schemas/Product'
        currency:
          type: string
          format: currency
        price:
          type: integer
          format: int64
        shipping_fee:
          type: integer
          format: int64
          description: For each order, to any country. It does not apply if there are `shipping_rates`.
        shipping_rates:
          type: array
          description: If present, the sale ships to these countries only.
          items:
            $ref: '#/components/schemas/ShippingRate'
        requires_shipping:
          type: boolean
        per_buyer_limit:
          type: integer
          format: int32
          description: Units, over all of a buyer's orders in the sale.
        starts_at:
          type: string
          format: date-time
        ends_at:
          type: string
          format: date-time
        published:
          type: boolean
        paused:
          type: boolean
        payment_window_seconds:
          type: integer
          format: int32
        offer_window_seconds:
          type: integer
          format: int32
          description: Time to pay for an order won from the line.
        challenge_policy:
          $ref: '#/components/schemas/ChallengePolicy'
        min_level:
          type: integer
          format: int32
        require_verified:
          type: boolean
        checkout_url:
          type: string
          description: The merchant's own checkout, where this sale's orders are paid.
        mode:
          $ref: '#/components/schemas/Mode'
        draw_at:
          type: string
          format: date-time
          description: When entries close. In a fair start it is `starts_at`.
        waiting_list:
          type: boolean
        lobby_seconds:
          type: integer
          format: int32
          description: 'In a fair start: how long before `starts_at` passes and buys are taken.'
        invitation_only:
          type: boolean
          description: Only buyers who have given an invitation code may take part, until `open_to_all_at`.
        open_to_all_at:
          type: string
          format: date-time
          description: From then on neither an invitation nor `min_level` is asked for.
        archived:
          type: boolean
          description: It is left out of lists. Its page and its orders stay.
        total_stock:
          type: integer
          format: int32
        available:
          type: integer
          format: int32
          description: Units that can be bought now, over all variants.
        availability:
          $ref: '#/components/schemas/Availability'
        variants:
          type: array
          description: A plain sale has one, with an empty name.
          items:
            $ref: '#/components/schemas/Variant'
        status:
          $ref: '#/components/schemas/SaleStatus'
        drawn_at:
          type: string
          format: date-time
          description: When the draw was held.
    SaleChanges:
      type: object
      title: SaleChanges
      description: Only the fields that are given change.
      properties:
        price:
          type: integer
          format: int64
          description: Orders keep the price that they were made at.
          maximum: 1000000000000.0
          minimum: 0.0
        starts_at:
          type: string
          format: date-time
          description: |-
            Fixed once the sale has started. While the lobby of a fair start is open, it can only be put
            off, and the lobby then stays open.
        ends_at:
          type: string
          format: date-time
          description: Fixed once the sale has ended.
        archived:
          type: boolean
          description: Takes a draft or an ended sale out of the lists, or puts it back.
        total_stock:
          type: integer
          format: int32
          description: |-
            The stock of a plain sale. A new sale needs this or `variants`. Once it has started, use a
            stock adjustment.
          maximum: 10000000.0
          minimum: 0.0
        variants:
          type: array
          description: An empty list, with `total_stock`, makes it a plain sale again.
          items:
            $ref: '#/components/schemas/VariantInput'
          maxItems: 100
        published:
          type: boolean
          description: A sale is a draft until this is true, and cannot be one again once it has started.
        per_buyer_limit:
          type: integer
          format: int32
          description: Units, over all of a buyer's orders in the sale. Default 1.
          maximum: 1000.0
          minimum: 1.0
        payment_window_seconds:
          type: integer
          format: int32
          description: Default 900.
          maximum: 2592000.0
          minimum: 1.0
        offer_window_seconds:
          type: integer
          format: int32
          description: Time to pay for an order won from the line. Default 21600.
          maximum: 2592000.0
          minimum: 1.0
        requires_shipping:
          type: boolean
          description: Default true. If false, the sale has no shipping fee and no rates, whatever is sent for them.
        shipping_fee:
          type: integer
          format: int64
          description: Per order, to any country, if the sale has no `shipping_rates`. Default 0.
          maximum: 1000000000000.0
          minimum: 0.0
        shipping_rates:
          type: array
          description: |-
            The only countries that the sale ships to, and the fee for each. Null or an empty list
            removes them. Orders keep the rates that they were won at.
          items:
            $ref: '#/components/schemas/ShippingRate'
          maxItems: 250
        challenge_policy:
          $ref: '#/components/schemas/ChallengePolicy'
        min_level:
          type: integer
          format: int32
          description: The lowest account level that may take part. Default 0.
          minimum: 0.0
        require_verified:
          type: boolean
          description: Default false, but true for a draw or a fair start.
        checkout_url:
          type: string
          description: Hands payment to the merchant's own checkout. Null or an empty string removes it.
          maxLength: 2000
        mode:
          $ref: '#/components/schemas/Mode'
        draw_at:
          type: string
          format: date-time
          description: 'When a draw''s entries close: after `starts_at` and before `ends_at`.'
        waiting_list:
          type: boolean
          description: Default false, and always on in a draw or a fair start.
        lobby_seconds:
          type: integer
          format: int32
          description: 'For a fair start: how long before `starts_at` its lobby opens. Default 600.'
          maximum: 2592000.0
          minimum: 1.0
        invitation_only:
          type: boolean
          description: Only buyers who have given an invitation code may take part. Default false.
        open_to_all_at:
          type: string
          format: date-time
          description: From then on neither an invitation nor `min_level` is asked for. Null removes it.
      example:
        published: true
    SaleEvent:
      type: object
      title: SaleEvent
      description: One change that an administrator made to a sale.
      required:
      - id
      - at
      - actor
      - action
      - changes
      properties:
        id:
          type: string
        at:
          type: string
          format: date-time
        actor:
          type: string
          description: '`account:<id>`, `token:<id>` or `system`.'
        actor_name:
          type: string
        action:
          type: string
          description: |-
            `created`, `edited`, `paused`, `resumed`, `ended`, `stock_adjusted`, `variant_added`,
            `variant_edited` or `excluded`.
        changes:
          description: What was asked for.
    SaleImport:
      type: object
      title: SaleImport
      required:
      - applied
      - count
      - new_products
      - ignored_columns
      - sales
      properties:
        applied:
          type: boolean
          description: False for a preview.
        count:
          type: integer
          format: uint32
          description: New sales.
        new_products:
          type: integer
          format: uint32
        ignored_columns:
          type: array
          description: The headings that the import does not know.
          items:
            type: string
        sales:
          type: array
          items:
            $ref: '#/components/schemas/ImportedSale'
    SaleOutcome:
      type: string
      description: '`differs` means that the shop has the sale with another price, end, mode or stock. It stays as it is.'
      enum:
      - created
      - unchanged
      - differs
    SaleStatus:
      type: string
      enum:
      - draft
      - upcoming
      - live
      - paused
      - ended
    SaleSummary:
      type: object
      title: SaleSummary
      required:
      - variants
      - currency
      - revenue
      - refunded_amount
      properties:
        variants:
          type: array
          items:
            $ref: '#/components/schemas/VariantSummary'
        currency:
          type: string
          format: currency
        revenue:
          type: integer
          format: int64
          description: 'Money kept, with shipping: less refunds, lost disputes and payments in test mode.'
        refunded_amount:
          type: integer
          format: int64
        sold_out_after_seconds:
          type: number
          format: double
          description: From the start, or from the draw, until as many units had been ordered as there are.
        median_seconds_to_pay:
          type: number
          format: double
          description: From an order to its payment, for the middle one of those that were paid.
    SaleWarning:
      type: string
      description: |-
        `no_way_to_pay`: it costs money, and has neither a provider nor a `checkout_url`.
        `nobody_can_enter`: no buyer's account qualifies, and a visitor could not make one that does.
        `no_messages`: neither mail nor SMS is set up, so a winner is not told.
        `no_public_url`: links to it would lead to an address that buyers cannot reach.
      enum:
      - no_way_to_pay
      - nobody_can_enter
      - no_messages
      - no_public_url
    SaleWarnings:
      type: object
      title: SaleWarnings
      required:
      - warnings
      properties:
        warnings:
          type: array
          description: New values may be added.
          items:
            $ref: '#/components/schemas/SaleWarning'
    Scope:
      type: string
      description: |-
        What an API token or a member of staff may administer. `shipping` reads, exports and ships
        orders, and `orders` includes it. `owner` covers staff, their log and webhook endpoints.
      enum:
      - catalog
      - sales
      - orders
      - accounts
      - buyer_sessions
      - tokens
      - metrics
      - shipping
      - owner
    SecondFactorCode:
      type: object
      title: SecondFactorCode
      required:
      - code
      properties:
        code:
          type: string
          maxLength: 64
          minLength: 1
    SecondFactorSetup:
      type: object
      title: SecondFactorSetup
      description: What an authenticator app needs.
      required:
      - secret
      - url
      - qr_code
      properties:
        secret:
          type: string
          description: In base32, for typing in.
        url:
          type: string
          description: An `otpauth://` URL.
        qr_code:
          type: string
          description: The URL as a QR code, in a `data:` URL.
    Selection:
      type: object
      title: Selection
      required:
      - order_ids
      properties:
        order_ids:
          type: array
          description: '`GET /admin/order-ids` gives all that match a search.'
          items:
            type: string
            format: uuid
          maxItems: 500
          minItems: 1
    SentCode:
      type: object
      title: SentCode
      required:
      - id
      - digits
      - expires_at
      properties:
        id:
          type: string
          format: uuid
          description: Send it back as `code_id`, with the digits from the message as `code`.
        digits:
          type: integer
          format: uint8
          description: 'How many digits the code has: 6, or 10 once its login has been sent many.'
        expires_at:
          type: string
          format: date-time
    ServerTime:
      type: object
      title: ServerTime
      required:
      - now
      properties:
        now:
          type: string
          format: date-time
    Session:
      type: object
      title: Session
      required:
      - token
      - expires_at
      - account
      properties:
        token:
          type: string
          description: 'Send it as `Authorization: Bearer`. A browser on the shop''s own pages uses the cookie instead.'
        expires_at:
          type: string
          format: date-time
        account:
          $ref: '#/components/schemas/Account'
    SetupItem:
      type: string
      description: |-
        `contact` is an e-mail address or a phone number. `payments` is a provider, or a sale with a
        `checkout_url`. `public_url` must be https, and not this machine's own name or a private address.
      enum:
      - name
      - contact
      - country
      - currency
      - payments
      - mail
      - public_url
      - terms
      - privacy
    Shades:
      type: object
      title: Shades
      required:
      - fill
      - on_fill
      - text
      - wash
      properties:
        fill:
          type: string
          format: color
          description: The background of a button.
        on_fill:
          type: string
          format: color
          description: Text on `fill`, with a contrast of at least 4.5.
        text:
          type: string
          format: color
          description: Text on the page or on `wash`, with a contrast of at least 4.5.
        wash:
          type: string
          format: color
          description: A faintly tinted background.
    SharedDetail:
      type: object
      title: SharedDetail
      required:
      - kind
      - value
      properties:
        kind:
          $ref: '#/components/schemas/SharedKind'
        value:
          type: string
          description: For an address, as one of them wrote it.
    SharedKind:
      type: string
      enum:
      - inbox
      - phone
      - address
    Shipment:
      type: object
      title: Shipment
      properties:
        carrier:
          type: string
          maxLength: 100
        tracking_number:
          type: string
          maxLength: 100
        confirmed:
          type: boolean
          description: Ship it even though it is disputed, or was paid in a provider's test mode.
          default: false
      example:
        carrier: SF Express
        tracking_number: SF1234567890123
    ShipmentImport:
      type: object
      title: ShipmentImport
      required:
      - applied
      - count
      - shipped
      - corrected
      - unchanged
      - blank
      - left_out
      - rows
      properties:
        applied:
          type: boolean
          description: False for a preview.
        count:
          type: integer
          format: uint32
          description: '`shipped` and `corrected` together.'
        shipped:
          type: integer
          format: uint32
        corrected:
          type: integer
          format: uint32
          description: They had shipped, and get another carrier or tracking number.
        unchanged:
          type: integer
          format: uint32
        blank:
          type: integer
          format: uint32
          description: Rows with no tracking number, which are passed over.
        left_out:
          type: integer
          format: uint32
          description: Orders that are disputed or were paid in a provider's test mode. Ship those one by one.
        rows:
          type: array
          description: The first 20 rows of each outcome.
          items:
            $ref: '#/components/schemas/ImportedShipment'
    ShipmentOutcome:
      type: string
      enum:
      - shipped
      - corrected
      - unchanged
      - left_out
    ShippingRate:
      type: object
      title: ShippingRate
      description: What it costs to ship one order to any of these countries.
      required:
      - countries
      - fee
      properties:
        countries:
          type: array
          description: ISO 3166-1 alpha-2 codes, such as US. A country may be in one rate only.
          items:
            type: string
            format: country
          maxItems: 250
          minItems: 1
        fee:
          type: integer
          format: int64
          maximum: 1000000000000.0
          minimum: 0.0
    Shop:
      type: object
      title: Shop
      required:
      - name
      - colors
      - time_zone
      - pages
      - demo
      - registration
      - code_logins
      - payment_methods
      properties:
        name:
          type: string
        logo_url:
          type: string
        accent_color:
          type: string
          format: color
          description: As the merchant chose it, if they did. To draw with it, use `colors`.
        colors:
          $ref: '#/components/schemas/Colors'
        contact_email:
          type: string
        contact_phone:
          type: string
        contact_address:
          type: string
          description: A postal address, which may have several lines.
        country:
          type: string
          format: country
        time_zone:
          type: string
          description: An IANA name, such as `Asia/Shanghai`.
        currency:
          type: string
          format: currency
          description: The usual currency. Each product has its own.
        phone_region:
          type: string
          format: country
          description: The country of mobile numbers typed without a country code, which is `country`.
        pages:
          type: array
          description: The legal pages that the shop has. Read each at `/pages/{kind}`.
          items:
            $ref: '#/components/schemas/LegalPageKind'
        demo:
          type: boolean
          description: The products are samples, and the `demo` way of paying takes no money.
        registration:
          $ref: '#/components/schemas/Registration'
        code_logins:
          type: array
          description: The kinds of login that can be sent codes and other messages.
          items:
            $ref: '#/components/schemas/LoginKind'
        payment_methods:
          type: array
          description: The default comes first. A sale with a `checkout_url` is paid there instead.
          items:
            $ref: '#/components/schemas/PaymentMethod'
    ShopChanges:
      type: object
      title: ShopChanges
      description: Only the fields that are given change. Null removes one, as does an empty string for a text.
      properties:
        name:
          type: string
          maxLength: 60
        logo_url:
          type: string
          description: The URL of an uploaded picture, or an https URL.
          maxLength: 2000
        accent_color:
          type: string
          description: Such as `#1f57b8`. Any colour will do, since readable shades are made from it.
          maxLength: 20
        contact_email:
          type: string
          maxLength: 254
        contact_phone:
          type: string
          maxLength: 40
        contact_address:
          type: string
          maxLength: 500
        country:
          type: string
          format: country
        time_zone:
          type: string
          description: An IANA name, such as `Europe/Berlin`.
          maxLength: 100
        currency:
          type: string
          format: currency
        public_url:
          type: string
          description: Such as `https://shop.example`. A bare host name is taken to be https.
          maxLength: 300
    ShopIdentity:
      type: object
      title: ShopIdentity
      description: The shop's settings as they are in effect on this node.
      required:
      - name
      - colors
      - time_zone
      - origin
      - set_by_flags
      properties:
        name:
          type: string
          description: '`flashsale` until the shop is given a name.'
        logo_url:
          type: string
        accent_color:
          type: string
          format: color
          description: As the merchant chose it. To draw with it, use `colors`.
        colors:
          $ref: '#/components/schemas/Colors'
        contact_email:
          type: string
        contact_phone:
          type: string
        contact_address:
          type: string
          description: A postal address, which may have several lines.
        country:
          type: string
          format: country
          description: Mobile numbers typed without a country code are read as this country's.
        time_zone:
          type: string
          description: An IANA name, such as `Asia/Shanghai`. It is `UTC` until one is chosen.
        currency:
          type: string
          format: currency
          description: The usual currency, which the console offers for a new product.
        public_url:
          type: string
          description: The origin at which buyers reach the shop.
        origin:
          type: string
          description: 'The start of every link, with no slash at the end: `public_url`, or else the listen address.'
        set_by_flags:
          type: array
          description: The fields that a flag of the server decides. Editing one has no effect while it is given.
          items:
            $ref: '#/components/schemas/FlaggedField'
    Showcase:
      type: object
      title: Showcase
      description: Each list is in the order to show it in.
      required:
      - banners
      - brands
      - featured
      - version
      properties:
        banners:
          type: array
          items:
            $ref: '#/components/schemas/Banner'
        brands:
          type: array
          items:
            $ref: '#/components/schemas/Brand'
        featured:
          type: array
          description: One of these may have no current sale.
          items:
            $ref: '#/components/schemas/Product'
        version:
          type: integer
          format: int32
          description: It goes up with each change to these lists.
    ShowcaseChanges:
      type: object
      title: ShowcaseChanges
      description: Each list that is given replaces the stored one.
      properties:
        banners:
          type: array
          items:
            $ref: '#/components/schemas/Banner'
          maxItems: 10
        brands:
          type: array
          items:
            $ref: '#/components/schemas/Brand'
          maxItems: 24
        featured_ids:
          type: array
          items:
            type: string
            format: uuid
          maxItems: 24
        based_on_version:
          type: integer
          format: int32
          description: 'The `version` that the lists were edited from. If it is no longer that, nothing changes: 409 `wrong_status`.'
    SignIn:
      type: object
      title: SignIn
      description: Give either `login` and `password`, or `code_id` and `code`.
      properties:
        login:
          type: string
          maxLength: 254
          minLength: 1
        phone_country:
          type: string
          format: country
          description: 'The country in which a number without `+` is read, such as `DE`. Default: the shop''s.'
        password:
          type: string
          format: password
          description: Beside a code, it keeps an unverified account's addresses visible if it is that account's.
          maxLength: 256
          minLength: 1
        code_id:
          type: string
          format: uuid
          description: From `POST /codes`.
        code:
          type: string
          maxLength: 32
        language:
          description: For an account that the code makes. Default `en`.
          allOf:
          - $ref: '#/components/schemas/Language'
        second_factor:
          type: string
          description: 'For staff who have a second factor: the code that their app shows, or a recovery code.'
          maxLength: 64
        channel:
          description: Default `web`.
          allOf:
          - $ref: '#/components/schemas/Channel'
        time_zone:
          type: string
          description: The device's zone, such as `Europe/Lisbon`, for the times in messages. An unknown one is ignored.
          maxLength: 100
      example:
        channel: api
        login: buyer@example.com
        password: a long passphrase
    StaffPolicy:
      type: object
      title: StaffPolicy
      required:
      - require_second_factor
      properties:
        require_second_factor:
          type: boolean
          description: Staff who have no second factor can then do nothing but add one.
    StaffRole:
      type: string
      description: |-
        An `owner` has every scope, and a `manager` all but `owner`. `support` has `orders` and
        `accounts`, and `warehouse` has `shipping`.
      enum:
      - owner
      - manager
      - support
      - warehouse
    StockAdjustment:
      type: object
      title: StockAdjustment
      required:
      - delta
      properties:
        delta:
          type: integer
          format: int32
          description: Units to add or, if negative, to take away.
          maximum: 10000000.0
          minimum: -10000000.0
        variant_id:
          type: string
          format: uuid
          description: Needed where the sale has several variants.
      example:
        delta: 20
    TestMessage:
      type: object
      title: TestMessage
      required:
      - to
      properties:
        to:
          type: string
          description: An e-mail address.
          maxLength: 254
          minLength: 1
        language:
          description: Default `en`.
          allOf:
          - $ref: '#/components/schemas/Language'
    TimeSlot:
      type: object
      title: TimeSlot
      description: The sales that start at one instant, and have not ended.
      required:
      - starts_at
      - sales
      properties:
        starts_at:
          type: string
          format: date-time
          description: Pass it to `GET /sales` for these sales.
        sales:
          type: integer
          format: uint32
          description: How many there are.
    Variant:
      type: object
      title: Variant
      description: A size or colour, with its own stock.
      required:
      - id
      - name
      - total_stock
      - available
      - availability
      - waiters
      properties:
        id:
          type: string
          format: uuid
        name:
          type: string
        sku:
          type: string
        total_stock:
          type: integer
          format: int32
        available:
          type: integer
          format: int32
        availability:
          $ref: '#/components/schemas/Availability'
        waiters:
          type: integer
          format: int32
          description: Purchases in this variant's line.
    VariantChanges:
      type: object
      title: VariantChanges
      description: Fields left out stay as they are.
      properties:
        name:
          type: string
          maxLength: 100
          minLength: 1
        sku:
          type: string
          description: An empty string removes it.
          maxLength: 100
    VariantInput:
      type: object
      title: VariantInput
      required:
      - name
      - total_stock
      properties:
        name:
          type: string
          maxLength: 100
          minLength: 1
        sku:
          type: string
          maxLength: 100
        total_stock:
          type: integer
          format: int32
          maximum: 10000000.0
          minimum: 0.0
    VariantSummary:
      type: object
      title: VariantSummary
      description: Each figure is in units.
      required:
      - id
      - name
      - total_stock
      - paid
      - shipped
      - unpaid
      - lapsed
      - refunded
      properties:
        id:
          type: string
          format: uuid
        name:
          type: string
        total_stock:
          type: integer
          format: int32
        paid:
          type: integer
          format: int64
          description: In orders that were paid and stand, shipped or not.
        shipped:
          type: integer
          format: int64
          description: Those of them that have shipped.
        unpaid:
          type: integer
          format: int64
        lapsed:
          type: integer
          format: int64
          description: In orders that expired or were cancelled.
        refunded:
          type: integer
          format: int64
          description: In orders that were refunded in full.
    Verification:
      type: object
      title: Verification
      required:
      - code_id
      - code
      properties:
        code_id:
          type: string
          format: uuid
          description: From `POST /codes` or `POST /me/codes`.
        code:
          type: string
          maxLength: 32
    Violation:
      type: object
      title: Violation
      required:
      - rule
      - sale_id
      - detail
      properties:
        rule:
          type: string
        sale_id:
          type: string
          format: uuid
        detail:
          type: string
    Visit:
      type: object
      title: Visit
      required:
      - now
      properties:
        now:
          type: string
          format: date-time
          description: The server's clock, as `GET /time` gives it.
        account:
          description: Absent if nobody is signed in.
          allOf:
          - $ref: '#/components/schemas/Account'
        purchases:
          type: array
          description: The buyer's purchases in the sale, the newest first.
          items:
            $ref: '#/components/schemas/Purchase'
        invited:
          type: boolean
          description: Only for a sale that is `invitation_only`.
        reminder_requested:
          type: boolean
          description: Only for a verified buyer, until five minutes before the sale opens.
    WebhookEndpoint:
      type: object
      title: WebhookEndpoint
      required:
      - id
      - url
      - created_at
      properties:
        id:
          type: string
          format: uuid
        url:
          type: string
        event_types:
          type: array
          description: Absent if it gets every type.
          items:
            $ref: '#/components/schemas/EventType'
        created_at:
          type: string
          format: date-time
        secret:
          type: string
          description: The key that signs its posts. It is shown only when the endpoint is made.
    WebhookEndpointChanges:
      type: object
      title: WebhookEndpointChanges
      description: Fields left out stay as they are.
      properties:
        url:
          type: string
          description: The events that have failed are sent to the new address.
          maxLength: 2000
          minLength: 1
        event_types:
          type: array
          items:
            $ref: '#/components/schemas/EventType'
          maxItems: 100
    WebhookTest:
      type: object
      title: WebhookTest
      required:
      - private_address
      properties:
        status:
          type: integer
          format: uint16
          description: Of the endpoint's answer. Absent if none came.
        private_address:
          type: boolean
          description: Nothing was sent, because the URL leads to a private address.
    WechatParameters:
      type: object
      title: WechatParameters
      description: The names are WeChat's, so the object can be passed on as it is.
      required:
      - appId
      - timeStamp
      - nonceStr
      - package
      - signType
      - paySign
      properties:
        appId:
          type: string
        timeStamp:
          type: string
        nonceStr:
          type: string
        package:
          type: string
        signType:
          type: string
        paySign:
          type: string
  securitySchemes:
    bearer:
      type: http
      description: A session's token or, for administering, an API token.
      scheme: bearer
    cookie:
      type: apiKey
      description: Set by signing in. It can write only from the shop's own pages.
      name: flashsale_session
      in: cookie
