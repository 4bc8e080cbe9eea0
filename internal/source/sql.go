package source

import (
	"context"
	"database/sql"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/jackc/pgx/v5/pgtype"

	"github.com/signpost/signpost/internal/pipeline"
	"github.com/signpost/signpost/internal/textfile"
)

// SQL reads an entry from each row of a query, whose columns are named as a table's are. The address
// is sqlite:PATH, postgres://... or mysql://..., and no message shows its password. The query can't
// change the database.
func SQL(ctx context.Context, address, query string, warn func(message string)) pipeline.Items {
	return stream(func(emit emit) error {
		db, err := openDatabase(address)
		if err != nil {
			return err
		}
		defer db.Close()
		if err := db.read(ctx, query, warn, emit); err != nil {
			return db.withoutPassword(err)
		}
		return nil
	})
}

func (db *database) read(ctx context.Context, query string, warn func(string), emit emit) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel() // ends the transaction, and the query without reading the rest of its rows
	tx, err := db.BeginTx(ctx, &sql.TxOptions{ReadOnly: true})
	if err != nil {
		return fmt.Errorf("%s: can't connect: %w", db.name, err)
	}
	rows, err := db.query(ctx, tx, query)
	if err != nil {
		return fmt.Errorf("%s: the query failed: %w", db.name, err)
	}
	columns, row, err := describe(rows, func(message string) { warn(db.name + ": " + message) })
	if err != nil {
		return fmt.Errorf("%s: %w", db.name, err)
	}
	place := pipeline.Place{Source: db.name, Unit: "row", Number: 1}
	for ; rows.Next(); place.Number++ {
		item := pipeline.Item{From: place}
		if err := rows.Scan(row.targets...); err != nil {
			return errorAt(place, err)
		}
		if item.Invalid = row.checkText(columns); item.Invalid == nil {
			item.Invalid = columns.read(&item.Entry, row.cells)
		}
		if !emit(item) {
			return nil
		}
	}
	if err := rows.Err(); err != nil {
		return errorAt(place, fmt.Errorf("the query failed: %w", err))
	}
	return nil
}

// A sqlRow receives a row's values as the text that a table would hold.
type sqlRow struct {
	cells   []string
	targets []any
}

func describe(rows *sql.Rows, warn func(string)) (columns, sqlRow, error) {
	types, err := rows.ColumnTypes()
	if err != nil {
		return nil, sqlRow{}, err
	}
	names := make([]string, len(types))
	row := sqlRow{make([]string, len(types)), make([]any, len(types))}
	for i, t := range types {
		names[i], row.targets[i] = t.Name(), ignoredCell{}
	}
	known := columnsNamed(names)
	if !known.has(fieldURL) {
		return nil, row, fmt.Errorf("the query gives the columns %q and none named url: name one, as in SELECT path AS url", names)
	}
	for _, c := range known {
		row.targets[c.index] = &sqlCell{text: &row.cells[c.index], typeName: types[c.index].DatabaseTypeName()}
	}
	return known, row, known.check(names, warn)
}

func (r sqlRow) checkText(columns columns) error {
	for _, c := range columns {
		if !utf8.ValidString(r.cells[c.index]) {
			return fmt.Errorf("%s: %.120q is not UTF-8 text: convert it in the query", c.name, r.cells[c.index])
		}
	}
	return nil
}

type ignoredCell struct{}

func (ignoredCell) Scan(any) error { return nil }

type sqlCell struct {
	text     *string
	typeName string
	arrays   *pgtype.Map
}

func (c *sqlCell) Scan(value any) (err error) {
	text := ""
	switch value := value.(type) {
	case nil:
	case string:
		text = value
	case []byte:
		text = string(value)
	case time.Time:
		text = c.formatTime(value)
	case float64:
		text = c.formatFloat(value)
	default:
		text = fmt.Sprint(value)
	}
	switch {
	case strings.HasPrefix(text, "0000-00-00"): // MySQL's way to have no date
		text = ""
	case text != "" && (c.typeName == "_TEXT" || c.typeName == "_VARCHAR"):
		text, err = c.arrayAsJSON(text)
	}
	*c.text = textfile.Trim(text)
	return err
}

// formatTime writes no more than the column holds, though the driver gives every time a zone. An
// instant is written in UTC, so that the result is the same on every machine.
func (c *sqlCell) formatTime(t time.Time) string {
	switch c.typeName {
	case "DATE":
		return t.Format(time.DateOnly)
	case "TIMESTAMP":
		return t.Format(time.DateTime)
	}
	return t.UTC().Format(time.RFC3339)
}

func (c *sqlCell) formatFloat(n float64) string {
	if c.typeName == "FLOAT4" {
		return strconv.FormatFloat(n, 'f', -1, 32) // 0.8, where 64 bits give 0.800000011920929
	}
	return strconv.FormatFloat(n, 'f', -1, 64)
}

// arrayAsJSON converts a PostgreSQL array, less the NULLs that array_agg gives over an outer join.
func (c *sqlCell) arrayAsJSON(text string) (string, error) {
	if c.arrays == nil {
		c.arrays = pgtype.NewMap()
	}
	var elements []*string
	if err := c.arrays.Scan(pgtype.TextArrayOID, pgtype.TextFormatCode, []byte(text), &elements); err != nil {
		return "", err
	}
	data, err := json.Marshal(slices.DeleteFunc(elements, func(element *string) bool { return element == nil }))
	return string(data), err
}
