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
CREATE TABLE alerts (digest TEXT PRIMARY KEY, party TEXT NOT NULL, content TEXT NOT NULL);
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
    source TEXT, title TEXT, number TEXT, party_a TEXT, party_b TEXT, buyer TEXT, kind TEXT,
    total TEXT, currency TEXT, signed TEXT, ends TEXT, doubtful INTEGER, findings INTEGER,
    number_key TEXT, amends_key TEXT, deal_key TEXT, a_key TEXT, b_key TEXT, words_key TEXT, is_scan INTEGER,
    chosen_standing TEXT, chosen_parent INTEGER REFERENCES contracts ON DELETE SET NULL, -- by a person
    standing TEXT NOT NULL DEFAULT 'active', parent INTEGER REFERENCES contracts ON DELETE SET NULL
);
CREATE INDEX summaries_by_number ON summaries (number_key);
CREATE INDEX summaries_by_amends ON summaries (amends_key);
CREATE INDEX summaries_by_deal ON summaries (deal_key);
CREATE INDEX summaries_by_parent ON summaries (parent);
CREATE INDEX summaries_by_chosen_parent ON summaries (chosen_parent);
CREATE INDEX summaries_by_party_a ON summaries (a_key);
CREATE INDEX summaries_by_party_b ON summaries (b_key);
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
    key TEXT NOT NULL, -- tells it from the contract's other dues, whatever its date and amount become
    kind TEXT NOT NULL,
    date TEXT NOT NULL,
    what TEXT NOT NULL,
    amount TEXT,
    doubtful INTEGER NOT NULL,
    UNIQUE (contract, key)
);
CREATE INDEX dues_by_date ON dues (date);
-- Each pair of neighbouring characters is a token, so that any two or more can be found.
-- Deleting a row takes the pairs that were inserted, so a change to `bare` needs a migration that rebuilds this.
CREATE VIRTUAL TABLE texts USING fts5 (pairs, content = '', tokenize = "ascii tokenchars '.%<>'");
