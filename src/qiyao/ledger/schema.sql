-- What cannot be made again: the files, what was read from them, and what people did.
CREATE TABLE contracts (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    digest TEXT NOT NULL UNIQUE, -- SHA-256 of the content
    model TEXT NOT NULL, -- of the model that read it; empty if some page was not read
    revision INTEGER NOT NULL DEFAULT 1,
    record TEXT NOT NULL, -- JSON: text, fields, elements and clauses, as the model gave them
    glyphs BLOB -- zlib of little-endian float32: a box, a confidence and a page for each character
);
CREATE TABLE files (contract INTEGER NOT NULL, position INTEGER NOT NULL, data BLOB NOT NULL, UNIQUE (contract, position));
CREATE TABLE decisions (contract INTEGER NOT NULL, key TEXT NOT NULL, content TEXT NOT NULL, UNIQUE (contract, key));
CREATE TABLE history (contract INTEGER NOT NULL, key TEXT NOT NULL, action TEXT NOT NULL, before TEXT, after TEXT, who TEXT NOT NULL, at TEXT NOT NULL);
CREATE INDEX history_of_contract ON history (contract);
CREATE TABLE settings (name TEXT PRIMARY KEY, content TEXT NOT NULL);
CREATE TABLE alerts (digest TEXT PRIMARY KEY, party TEXT NOT NULL, content TEXT NOT NULL);

-- What follows from those, kept for speed. Names and numbers called `…_key` are bare: folded and unpunctuated.
CREATE TABLE summaries (
    id INTEGER PRIMARY KEY,
    source TEXT, title TEXT, number TEXT, party_a TEXT, party_b TEXT, buyer TEXT, kind TEXT,
    total TEXT, currency TEXT, signed TEXT, ends TEXT, doubtful INTEGER, findings INTEGER,
    number_key TEXT, amends_key TEXT, deal_key TEXT, a_key TEXT, b_key TEXT, words_key TEXT, is_scan INTEGER,
    chosen_standing TEXT, chosen_parent INTEGER, -- by a person
    standing TEXT NOT NULL DEFAULT 'active', parent INTEGER
);
CREATE INDEX by_number ON summaries (number_key);
CREATE INDEX by_amends ON summaries (amends_key);
CREATE INDEX by_deal ON summaries (deal_key);
CREATE INDEX by_parent ON summaries (parent);
CREATE INDEX by_party_a ON summaries (a_key);
CREATE INDEX by_party_b ON summaries (b_key);
CREATE TABLE accounts (contract INTEGER NOT NULL, side TEXT NOT NULL, party_key TEXT NOT NULL, number TEXT NOT NULL, rank TEXT NOT NULL, is_new INTEGER NOT NULL DEFAULT 0, UNIQUE (contract, side));
CREATE INDEX accounts_of_party ON accounts (party_key, number, rank);
CREATE INDEX new_accounts ON accounts (party_key) WHERE is_new;
CREATE TABLE dues (contract INTEGER NOT NULL, position INTEGER NOT NULL, kind TEXT NOT NULL, date TEXT NOT NULL, what TEXT NOT NULL, amount TEXT, UNIQUE (contract, position));
CREATE INDEX by_date ON dues (date);
-- Each pair of neighbouring characters is a token, so that any two or more can be found.
-- Deleting a row takes the pairs that were inserted, so a change to `bare` needs a migration that rebuilds this.
CREATE VIRTUAL TABLE texts USING fts5 (pairs, content = '', tokenize = "ascii tokenchars '.%<>'");
