package config

import (
	"encoding"
	"errors"
	"fmt"
	"os"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/parser"
	"github.com/goccy/go-yaml/token"

	"github.com/signpost/signpost/internal/english"
)

// maxValues bounds what aliases can multiply a small file into.
const maxValues = 1_000_000

// decoder fills a Config from YAML's syntax tree. The library's own decoder can't place an error
// that a value's type gives, name the nearest key, or read one value as a list of one.
type decoder struct {
	file    string
	unused  []string // keys whose environment variables may be unset
	anchors map[string]ast.Node
	places  map[string]*token.Token // of each value, by key
	values  int
}

func (d *decoder) document(text []byte, into *Config) error {
	file, err := parser.ParseBytes(text, 0)
	if syntax, ok := errors.AsType[yaml.Error](err); ok {
		return d.syntaxError(text, syntax)
	} else if err != nil {
		return fmt.Errorf("%s: %w", d.file, err)
	}
	for _, doc := range file.Docs {
		if doc.Body == nil || doc.Body.Type() == ast.DirectiveType {
			continue
		}
		if err := d.decode(doc.Body, reflect.ValueOf(into).Elem(), ""); err != nil {
			return err
		}
	}
	return nil
}

// syntaxError leaves out the library's excerpt, which could show a token.
func (d *decoder) syntaxError(text []byte, syntax yaml.Error) error {
	message, at := syntax.GetMessage(), syntax.GetToken()
	if lines := strings.Split(string(text), "\n"); at.Position.Line <= len(lines) {
		switch line := lines[max(at.Position.Line, 1)-1]; {
		case strings.Contains(line, "："):
			message += "; this line has a full-width colon, and YAML needs a plain one"
		case strings.ContainsAny(line, "\u00A0\u3000"):
			message += "; this line has a no-break or full-width space, and YAML needs a plain one"
		case strings.Contains(line, "\t"):
			message += "; indent with spaces, not tabs"
		case strings.ContainsAny(line, "*$"):
			message += "; " + quoteIt
		}
	}
	return d.errorAt(at, "", errors.New(message))
}

const quoteIt = `put a value with * or ${NAME} in quotes, like "*"`

func (d *decoder) errorAt(at *token.Token, key string, cause error) error {
	if key != "" {
		cause = fmt.Errorf("%s: %w", key, cause)
	}
	return fmt.Errorf("%s:%d:%d: %w", d.file, at.Position.Line, at.Position.Column, cause)
}

// errorAtKey places an error at a key's value, or at the nearest value around it that the file has.
func (d *decoder) errorAtKey(key string, cause error) error {
	around := key
	for d.places[around] == nil {
		around = around[:max(strings.LastIndexAny(around, ".["), 0)]
	}
	return d.errorAt(d.places[around], key, cause)
}

// decode fills into from node. key is its path, such as "sources[0].dir".
func (d *decoder) decode(node ast.Node, into reflect.Value, key string) error {
	node, err := d.resolve(node, key)
	if err != nil || node.Type() == ast.NullType {
		return err
	}
	d.places[key] = startOf(node)
	if into.Kind() == reflect.Pointer {
		into.Set(reflect.New(into.Type().Elem()))
		into = into.Elem()
	}
	_, isText := reflect.TypeAssert[encoding.TextUnmarshaler](into.Addr())
	switch kind := into.Kind(); {
	case kind == reflect.Slice:
		return d.list(node, into, key)
	case kind == reflect.Map, kind == reflect.Struct && !isText:
		return d.mapping(node, into, key)
	}
	if err := d.scalar(node, into, key); err != nil {
		return d.errorAt(node.GetToken(), key, err)
	}
	return nil
}

// resolve looks through anchors, aliases and tags.
func (d *decoder) resolve(node ast.Node, key string) (ast.Node, error) {
	if d.values++; d.values > maxValues {
		return nil, d.errorAt(node.GetToken(), key, fmt.Errorf("the file has more than %s values", english.Number(maxValues)))
	}
	switch node := node.(type) {
	case *ast.AnchorNode:
		// The anchor is known only after its value is, so no alias can lead to itself.
		value, err := d.resolve(node.Value, key)
		d.anchors[node.Name.GetToken().Value] = value
		return value, err
	case *ast.AliasNode:
		if value := d.anchors[node.Value.GetToken().Value]; value != nil {
			return value, nil
		}
		return nil, d.errorAt(node.GetToken(), key, errors.New(quoteIt))
	case *ast.TagNode:
		return d.resolve(node.Value, key)
	case *ast.LiteralNode:
		return node.Value, nil
	}
	return node, nil
}

func (d *decoder) list(node ast.Node, into reflect.Value, key string) error {
	items := []ast.Node{node}
	if sequence, ok := node.(*ast.SequenceNode); ok {
		items = slices.DeleteFunc(slices.Clone(sequence.Values), func(n ast.Node) bool { return n.Type() == ast.NullType })
	}
	into.Set(reflect.MakeSlice(into.Type(), len(items), len(items)))
	for i, item := range items {
		if err := d.decode(item, into.Index(i), key+"["+strconv.Itoa(i)+"]"); err != nil {
			return err
		}
	}
	return nil
}

func (d *decoder) scalar(node ast.Node, into reflect.Value, key string) error {
	if _, ok := node.(ast.ScalarNode); !ok {
		return errors.New("this takes one value, not a list or keys")
	}
	// The token's own text keeps a key such as 00123456 from becoming a number.
	text, err := expand(node.GetToken().Value)
	if err != nil && d.isUnused(key) {
		return nil
	} else if err != nil {
		return err
	}
	if reader, ok := reflect.TypeAssert[encoding.TextUnmarshaler](into.Addr()); ok {
		return reader.UnmarshalText([]byte(text))
	}
	switch into.Kind() {
	case reflect.Bool:
		word := slices.Index([]string{"false", "true", "no", "yes", "off", "on"}, strings.ToLower(text))
		if word < 0 {
			return fmt.Errorf("%q is neither true nor false", text)
		}
		into.SetBool(word%2 == 1)
	case reflect.Float64:
		number, err := strconv.ParseFloat(strings.Replace(text, ",", ".", 1), 64)
		if err != nil {
			return fmt.Errorf("%q is not a number", text)
		}
		into.SetFloat(number)
	default:
		into.SetString(text)
	}
	return nil
}

func (d *decoder) isUnused(key string) bool {
	return slices.ContainsFunc(d.unused, func(unused string) bool { return strings.HasPrefix(key, unused) })
}

// expand replaces each ${NAME}. Unlike os.Expand it leaves a bare $ alone, which rules and queries have.
func expand(text string) (string, error) {
	before, rest, opened := strings.Cut(text, "${")
	name, after, closed := strings.Cut(rest, "}")
	if !opened || !closed {
		return text, nil
	}
	value := os.Getenv(name)
	if value == "" {
		return "", fmt.Errorf("the environment variable %s is not set", name)
	}
	after, err := expand(after)
	return before + value + after, err
}

func startOf(node ast.Node) *token.Token {
	if mapping, ok := node.(*ast.MappingNode); ok && len(mapping.Values) > 0 {
		return mapping.Values[0].Key.GetToken()
	}
	return node.GetToken()
}
