-- SQLite and PostgreSQL both run this as it is. Times are Unix milliseconds.

-- +goose Up
CREATE TABLE server (
    clock      BIGINT NOT NULL, -- counts the changes to what is served
    token_hash TEXT NOT NULL    -- of the operator's token, when the server made it
);
INSERT INTO server VALUES (0, '');

CREATE TABLE sites (
    id            BIGINT PRIMARY KEY,
    domain        TEXT NOT NULL UNIQUE,
    settings      TEXT NOT NULL DEFAULT '{}',
    version       BIGINT NOT NULL DEFAULT 0,
    revision      BIGINT NOT NULL DEFAULT 0,
    built         BIGINT NOT NULL DEFAULT 0,
    entries       BIGINT NOT NULL DEFAULT 0,
    listed        BIGINT NOT NULL DEFAULT 0,
    sitemaps      TEXT NOT NULL DEFAULT '{}',
    state_version BIGINT NOT NULL DEFAULT 0,
    indexnow_key  TEXT NOT NULL,
    baidu_token   TEXT NOT NULL DEFAULT '',
    token_hash    TEXT UNIQUE,
    changed       BIGINT NOT NULL DEFAULT 0 -- by the server's clock
);
CREATE INDEX sites_changed ON sites (changed);

CREATE TABLE deleted_sites (
    changed BIGINT PRIMARY KEY,
    site_id BIGINT NOT NULL
);

CREATE TABLE domains (
    name         TEXT PRIMARY KEY,
    unicode_name TEXT NOT NULL,
    site_id      BIGINT NOT NULL REFERENCES sites ON DELETE CASCADE
);
CREATE INDEX domains_site ON domains (site_id);

CREATE TABLE versions (
    site_id  BIGINT NOT NULL REFERENCES sites ON DELETE CASCADE,
    version  BIGINT NOT NULL,
    settings TEXT NOT NULL,
    author   TEXT NOT NULL,
    saved    BIGINT NOT NULL,
    PRIMARY KEY (site_id, version)
);

-- A row is a chunk: a run of one site's entries.
CREATE TABLE entries (
    site_id  BIGINT NOT NULL REFERENCES sites ON DELETE CASCADE,
    last_key BYTEA NOT NULL, -- bytes, so that both databases sort it as Go does
    count    INTEGER NOT NULL,
    size     INTEGER NOT NULL,
    packed   BYTEA NOT NULL,
    PRIMARY KEY (site_id, last_key)
);

CREATE TABLE files (
    site_id BIGINT NOT NULL REFERENCES sites ON DELETE CASCADE,
    name    TEXT NOT NULL,
    hash    BIGINT NOT NULL,
    packed  BYTEA,
    PRIMARY KEY (site_id, name)
);

CREATE TABLE tasks (
    site_id      BIGINT NOT NULL REFERENCES sites ON DELETE CASCADE,
    kind         TEXT NOT NULL,
    due          BIGINT,
    requests     BIGINT NOT NULL DEFAULT 0, -- tells a run that due was set again meanwhile
    allow_shrink BOOLEAN NOT NULL DEFAULT FALSE,
    runs         BIGINT NOT NULL DEFAULT 0,
    lease        BIGINT NOT NULL DEFAULT 0,
    outcome      TEXT NOT NULL DEFAULT 'null',
    PRIMARY KEY (site_id, kind)
);
CREATE INDEX tasks_due ON tasks (kind, due);

CREATE TABLE sessions (
    token   TEXT PRIMARY KEY,
    data    BYTEA NOT NULL,
    expires BIGINT NOT NULL
);
