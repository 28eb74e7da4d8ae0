SERVERS := postgres redis nats
TARGET := $(abspath $(or $(CARGO_TARGET_DIR),target))
DEBUG_BIN := $(TARGET)/debug/flashsale
NODE_MODULES := frontend/node_modules/.package-lock.json
# These tests need the machine to themselves.
FLOODS := overload::shedding

.PHONY: run test test-backend test-frontend chaos bench deb lint bundle openapi sqlx

# Starts a demo shop on private servers. More flags: make run ARGS='--listen 127.0.0.1:9000'
run:
	@scripts/install-tools cargo $(SERVERS)
	cargo run --release --locked -- up --demo $(ARGS)

# Runs every test, on real servers and in real browsers.
test: $(NODE_MODULES)
	@scripts/install-tools cargo $(SERVERS) nginx caddy curl chasquid openssl ps npm chromium firefox webkit
	@scripts/python-tool schemathesis --version
	cargo test --locked --no-run
	$(MAKE) -j2 test-backend test-frontend
	cargo test --locked --test integration -- --test-threads 1 $(FLOODS)

# Most tests spend their time waiting, so more of them run at once than a small machine has cores.
test-backend:
	cargo test --locked -- --test-threads 4 --skip $(FLOODS)

test-frontend: $(NODE_MODULES)
	FLASHSALE_BIN="$(DEBUG_BIN)" npm test --prefix frontend

# Runs random schedules of faults. To repeat one: make chaos SEED=12345 COUNT=1
chaos:
	@scripts/install-tools cargo $(SERVERS) faketime
	CHAOS_SEED=$(SEED) CHAOS_COUNT=$(COUNT) CHAOS_RIGS=$(RIGS) \
		cargo test --locked --test integration -- --ignored --nocapture --exact faults::chaos

# Measures every speed goal beside its baseline. For some of them: make bench ONLY='orders reads'
bench:
	@scripts/install-tools cargo $(SERVERS) nginx openssl wrk
	PATH="$$PATH:/usr/sbin" cargo bench --locked --bench targets -- $(ONLY)

# Builds a Debian package in target/release.
deb:
	cargo build --release --locked
	scripts/build-deb "$(TARGET)/release/flashsale"

lint: $(NODE_MODULES)
	cargo fmt --check
	cargo clippy --locked --all-targets -- -D warnings
	npm run lint --prefix frontend

# Rewrites frontend/public/, which the binary embeds, from frontend/src/.
bundle: $(NODE_MODULES)
	npm run bundle --prefix frontend

# Rewrites openapi.yaml from the code.
openapi:
	cargo build --locked
	"$(DEBUG_BIN)" openapi > openapi.yaml

# Rewrites .sqlx/, which lets the checked queries compile without a database.
sqlx:
	@scripts/install-tools cargo postgres
	scripts/prepare-sqlx

$(NODE_MODULES): frontend/package.json frontend/package-lock.json
	@scripts/install-tools npm
	npm ci --prefix frontend --no-audit --no-fund
