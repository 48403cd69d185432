-- What cannot be made again: the files, what was read from them, and what people did.
CREATE TABLE sources (
    id INTEGER PRIMARY KEY,
    digest TEXT NOT NULL UNIQUE, -- SHA-256 of the content
    name TEXT NOT NULL,
    reader TEXT NOT NULL, -- the release and the model that read it; empty if some of it was not read
    parts INTEGER NOT NULL -- how many contracts it held
);
CREATE TABLE files ( -- one for a source, or one for each of its photos
    source INTEGER NOT NULL REFERENCES sources ON DELETE CASCADE,
    position INTEGER NOT NULL,
    data BLOB NOT NULL,
    UNIQUE (source, position)
);
CREATE TABLE contracts (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    source INTEGER NOT NULL REFERENCES sources ON DELETE CASCADE,
    part INTEGER NOT NULL, -- from 1
    revision INTEGER NOT NULL DEFAULT 1,
    UNIQUE (source, part)
);
CREATE TABLE readings (
    contract INTEGER PRIMARY KEY REFERENCES contracts ON DELETE CASCADE,
    text TEXT NOT NULL,
    content TEXT NOT NULL, -- JSON: the values, records, mentions, clauses and table cells, before any decision
    glyphs BLOB -- zlib of little-endian float32: a box, a confidence and a page for each character
);
CREATE TABLE decisions (
    contract INTEGER NOT NULL REFERENCES contracts ON DELETE CASCADE,
    key TEXT NOT NULL, -- `title`, `column:经办人`, `payments/2` or `findings/ID`
    action TEXT NOT NULL,
    content TEXT NOT NULL, -- JSON: a field's values, or a whole record
    UNIQUE (contract, key)
);
CREATE TABLE history (
    contract INTEGER NOT NULL REFERENCES contracts ON DELETE CASCADE,
    key TEXT NOT NULL,
    action TEXT NOT NULL,
    before TEXT NOT NULL, -- JSON: a list of values, or a record's. Rows from format 1 hold the text that was shown
    after TEXT NOT NULL,
    who TEXT NOT NULL,
    at TEXT NOT NULL
);
CREATE INDEX history_of_contract ON history (contract);
CREATE TABLE settings (name TEXT PRIMARY KEY, content TEXT NOT NULL);
CREATE TABLE payments_made (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    contract INTEGER NOT NULL REFERENCES contracts ON DELETE CASCADE,
    date TEXT, -- none for a total that was entered under 已付
    amount TEXT NOT NULL, -- in the contract's currency; negative for a refund
    instalment TEXT, -- the key of the due that it pays; without one, it pays the earliest
    note TEXT NOT NULL,
    who TEXT NOT NULL,
    batch TEXT -- shared by the payments of one import or one settling
);
CREATE INDEX payments_of_contract ON payments_made (contract);
CREATE INDEX payments_of_batch ON payments_made (batch) WHERE batch NOTNULL;
CREATE TABLE merges ( -- what people said of the spellings of parties' names
    key TEXT PRIMARY KEY,
    joins TEXT NOT NULL -- another spelling of the same company; or its own key, to stay apart
);
CREATE TABLE alerts (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    party_key TEXT NOT NULL,
    subject_key TEXT NOT NULL, -- the name in the news
    type TEXT NOT NULL, -- empty for a text that only names the party
    severity TEXT,
    date TEXT NOT NULL, -- the news's own, or else the day on which it was found
    is_guess INTEGER NOT NULL,
    dismissed_by TEXT,
    content TEXT NOT NULL -- JSON
);
CREATE INDEX alerts_of_party ON alerts (party_key, type, date);
CREATE INDEX alerts_by_date ON alerts (date);
CREATE TABLE rejected_names (subject_key TEXT, party_key TEXT, PRIMARY KEY (subject_key, party_key)) WITHOUT ROWID;
CREATE TABLE changes ( -- the last change to each contract, deleted ones included
    revision INTEGER PRIMARY KEY AUTOINCREMENT,
    contract INTEGER NOT NULL UNIQUE
);

-- What follows from those, written in the same transaction. A `…_key` is bare: folded and unpunctuated.
CREATE TABLE findings (
    contract INTEGER NOT NULL REFERENCES contracts ON DELETE CASCADE,
    position INTEGER NOT NULL,
    id TEXT NOT NULL,
    code TEXT NOT NULL,
    severity TEXT NOT NULL,
    message TEXT NOT NULL,
    spans TEXT NOT NULL,
    provision TEXT,
    status TEXT NOT NULL,
    PRIMARY KEY (contract, position)
) WITHOUT ROWID;
CREATE TABLE summaries (
    id INTEGER PRIMARY KEY REFERENCES contracts ON DELETE CASCADE,
    -- Of the document alone.
    source TEXT, title TEXT, number TEXT, party_a TEXT, party_b TEXT, buyer TEXT, document_type TEXT, kind TEXT,
    total TEXT, signed TEXT, doubtful INTEGER, findings INTEGER, a_key TEXT, b_key TEXT, chosen_standing TEXT,
    -- Its link to another. `standing` is `linked_as`, unless a termination has ended it.
    linked_as TEXT NOT NULL DEFAULT 'active', parent INTEGER REFERENCES contracts ON DELETE SET NULL,
    link_score REAL NOT NULL DEFAULT 1, standing TEXT NOT NULL DEFAULT 'active',
    -- With its family.
    currency TEXT, ends TEXT, price TEXT, basis TEXT, counted_fen INTEGER, price_doubtful INTEGER NOT NULL DEFAULT 0,
    price_notes TEXT NOT NULL DEFAULT '', paid TEXT NOT NULL DEFAULT '0.00', overpaid TEXT,
    money_findings INTEGER NOT NULL DEFAULT 0,
    -- From our side.
    our_side TEXT, direction TEXT, party TEXT
);
CREATE INDEX summaries_by_parent ON summaries (parent, linked_as);
CREATE TABLE words ( -- what search looks through beside the text
    contract INTEGER PRIMARY KEY REFERENCES contracts ON DELETE CASCADE,
    words_key TEXT NOT NULL
);
CREATE TABLE own_values (
    contract INTEGER NOT NULL REFERENCES contracts ON DELETE CASCADE,
    name TEXT NOT NULL,
    value TEXT NOT NULL,
    PRIMARY KEY (contract, name)
) WITHOUT ROWID;
CREATE TABLE filings ( -- JSON: what links a document to others
    contract INTEGER PRIMARY KEY REFERENCES contracts ON DELETE CASCADE,
    content TEXT NOT NULL
);
CREATE TABLE link_keys ( -- hashes of numbers, titles and the like, which one document offers and another seeks
    contract INTEGER NOT NULL REFERENCES filings ON DELETE CASCADE,
    is_sought INTEGER NOT NULL,
    key INTEGER NOT NULL,
    PRIMARY KEY (contract, is_sought, key)
) WITHOUT ROWID;
CREATE INDEX link_keys_by_key ON link_keys (key, is_sought);
CREATE TABLE versions ( -- each pair in both orders
    contract INTEGER NOT NULL REFERENCES filings ON DELETE CASCADE,
    other INTEGER NOT NULL REFERENCES filings ON DELETE CASCADE,
    likeness REAL NOT NULL,
    PRIMARY KEY (contract, other)
) WITHOUT ROWID;
CREATE INDEX versions_by_other ON versions (other);
CREATE TABLE signers (
    contract INTEGER NOT NULL REFERENCES contracts ON DELETE CASCADE,
    key TEXT NOT NULL,
    name TEXT NOT NULL,
    code TEXT, -- a credit code that was read with confidence and passes its check
    PRIMARY KEY (contract, key)
) WITHOUT ROWID;
CREATE INDEX signers_by_key ON signers (key, code);
CREATE INDEX signers_by_code ON signers (code, key) WHERE code NOTNULL;
CREATE TABLE spellings (
    key TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    party TEXT NOT NULL -- the key of the company's main spelling
) WITHOUT ROWID;
CREATE INDEX spellings_of_party ON spellings (party);
CREATE TABLE accounts (
    contract INTEGER NOT NULL REFERENCES contracts ON DELETE CASCADE,
    side TEXT NOT NULL,
    party_key TEXT NOT NULL,
    number TEXT NOT NULL,
    rank TEXT NOT NULL, -- sorts by signing date, and then by id
    is_dismissed INTEGER NOT NULL, -- a person has checked this account, should it be new
    is_new INTEGER NOT NULL DEFAULT 0, -- the party's earlier contracts have other accounts, and not this one
    UNIQUE (contract, side)
);
CREATE INDEX accounts_of_party ON accounts (party_key, number, rank);
CREATE INDEX new_accounts ON accounts (party_key) WHERE is_new;
CREATE TABLE dues (
    contract INTEGER NOT NULL REFERENCES contracts ON DELETE CASCADE,
    position INTEGER NOT NULL,
    key TEXT NOT NULL, -- tells it from the contract's other dues, whatever its date and amount become
    kind TEXT NOT NULL,
    date TEXT, -- none while it hangs on an event
    what TEXT NOT NULL,
    amount TEXT,
    unpaid TEXT,
    is_open INTEGER NOT NULL,
    doubtful INTEGER NOT NULL,
    since TEXT, -- the first day of the renewed term that it belongs to
    record INTEGER, -- the id of the contract's payment that it follows from
    PRIMARY KEY (contract, position)
) WITHOUT ROWID;
CREATE INDEX open_dues ON dues (date, contract, position, kind, since, is_open) WHERE is_open;
CREATE TABLE balances ( -- each instalment in parts: one for each payment of it, and one for the rest
    contract INTEGER NOT NULL REFERENCES contracts ON DELETE CASCADE,
    direction TEXT,
    currency TEXT NOT NULL,
    party TEXT,
    due TEXT,
    opened TEXT NOT NULL, -- the day of signing or renewal, or empty
    closed TEXT NOT NULL, -- the day of payment, empty if that is unknown, or 9999 while it is unpaid
    fen INTEGER NOT NULL,
    doubtful INTEGER NOT NULL
);
CREATE INDEX balances_of_contract ON balances (contract);
CREATE INDEX balances_by_party ON balances (party, direction, currency, closed, opened, due, fen, doubtful);
CREATE INDEX balances_by_month ON balances (substr(due, 1, 7), direction, currency, closed, opened, due, fen);
-- Each pair of neighbouring characters is a token, so that any two or more can be found.
-- Deleting a row takes the pairs that were inserted, so a change to `bare` needs a migration that rebuilds this.
CREATE VIRTUAL TABLE texts USING fts5 (pairs, content = '', tokenize = "ascii tokenchars '.%<>'");
