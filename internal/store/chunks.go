package store

import (
	"bytes"
	"cmp"
	"encoding/gob"
	"slices"
	"strings"

	"github.com/klauspost/compress/s2"
)

// A site's list is kept in order, and cut into chunks of about chunkBytes. So a million entries are a
// thousand rows to write or read, and a change to one entry rewrites one row.
const chunkBytes = 128 << 10

type chunk struct {
	lastKey     string
	count, size int
	packed      []byte
}

// sorted returns entries in the order of their keys, less each that repeats an earlier one's.
func sorted(entries []*Entry) []*Entry {
	entries = slices.Clone(entries)
	for i := range entries {
		entries[i].arrival = int32(i)
	}
	slices.SortFunc(entries, func(a, b *Entry) int { return cmp.Or(strings.Compare(a.Key, b.Key), int(a.arrival-b.arrival)) })
	return slices.CompactFunc(entries, func(a, b *Entry) bool { return a.Key == b.Key })
}

// pack cuts sorted entries into chunks of even size.
func pack(entries []*Entry) (chunks []chunk) {
	sizeOf := func(e *Entry) int { return len(e.Key) + len(e.JSON) + len(e.PageJSON) }
	total := 0
	for _, entry := range entries {
		total += sizeOf(entry)
	}
	share := total/(total/chunkBytes+1) + 1
	var encoded bytes.Buffer
	for len(entries) > 0 {
		var c chunk
		n := 0
		for ; n < len(entries) && c.size < share; n++ {
			c.size += sizeOf(entries[n])
			if entries[n].Counts() {
				c.count++
			}
		}
		encoded.Reset()
		_ = gob.NewEncoder(&encoded).Encode(entries[:n]) // a buffer takes everything
		c.lastKey = entries[n-1].Key
		c.packed = bytes.Clone(s2.Encode(nil, encoded.Bytes()))
		chunks = append(chunks, c)
		entries = entries[n:]
	}
	return chunks
}

func scanChunk(r row) (entries []*Entry, err error) {
	data, err := scanValue[[]byte](r)
	if err == nil {
		data, err = s2.Decode(nil, data)
	}
	if err == nil {
		err = gob.NewDecoder(bytes.NewReader(data)).Decode(&entries)
	}
	return entries, err
}

// chunkFor returns the last key of the chunk where a key belongs.
func chunkFor(key string, lastKeys []string) string {
	i, _ := slices.BinarySearch(lastKeys, key)
	return lastKeys[min(i, len(lastKeys)-1)]
}

func (tx *transaction) chunkKeys(id int64) []string {
	return all(tx, scanValue[string], `SELECT last_key FROM entries WHERE site_id = $1 ORDER BY last_key`, id)
}

// takeChunk deletes a chunk, and returns its entries.
func (tx *transaction) takeChunk(id int64, lastKey string) (entries []*Entry) {
	if tx.err == nil {
		entries, tx.err = scanChunk(tx.sql.QueryRowContext(tx.ctx, `DELETE FROM entries WHERE site_id = $1 AND last_key = $2 RETURNING packed`, id, []byte(lastKey)))
	}
	return entries
}

func (tx *transaction) insertChunks(id int64, chunks []chunk) {
	for _, c := range chunks {
		tx.exec(`INSERT INTO entries VALUES ($1, $2, $3, $4, $5)`, id, []byte(c.lastKey), c.count, c.size, c.packed)
	}
}
