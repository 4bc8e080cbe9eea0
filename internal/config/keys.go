package config

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/goccy/go-yaml/ast"

	"github.com/signpost/signpost/internal/english"
	"github.com/signpost/signpost/internal/spell"
)

func (d *decoder) mapping(node ast.Node, into reflect.Value, key string) error {
	mapping, ok := node.(*ast.MappingNode)
	if !ok {
		return d.errorAt(node.GetToken(), key, wantKeys(node, into.Type()))
	}
	for _, pair := range mapping.Values {
		if err := d.pair(pair, into, key); err != nil {
			return err
		}
	}
	return nil
}

func (d *decoder) pair(pair *ast.MappingValueNode, into reflect.Value, parent string) error {
	if pair.Key.IsMergeKey() {
		merged, err := d.resolve(pair.Value, parent)
		if err != nil {
			return err
		}
		return d.mapping(merged, into, parent)
	}
	name := pair.Key.GetToken().Value
	key := strings.TrimPrefix(parent+"."+name, ".")
	if into.Kind() == reflect.Map {
		if into.IsNil() {
			into.Set(reflect.MakeMap(into.Type()))
		}
		value := reflect.New(into.Type().Elem()).Elem()
		err := d.decode(pair.Value, value, key)
		into.SetMapIndex(reflect.ValueOf(name), value)
		return err
	}
	field := slices.Index(keysOf(into.Type()), name)
	if field < 0 {
		return d.errorAt(pair.Key.GetToken(), parent, unknownKey(name, into.Type()))
	}
	return d.decode(pair.Value, into.Field(field), key)
}

// keysOf returns the key of each field of a struct, in order.
func keysOf(t reflect.Type) (keys []string) {
	for field := range t.Fields() {
		keys = append(keys, field.Tag.Get("yaml"))
	}
	return keys
}

func unknownKey(name string, t reflect.Type) error {
	keys := keysOf(t)
	nearest, edits := spell.Nearest(name, keys)
	if edits > 2 {
		if home := findKey(name, reflect.TypeFor[Config](), ""); home != "" {
			return fmt.Errorf("unknown key %q here; it belongs at %s", name, home)
		}
		return fmt.Errorf("unknown key %q; the nearest is %q, out of %s", name, nearest, english.List(keys, "and"))
	}
	return fmt.Errorf("unknown key %q; did you mean %q?", name, nearest)
}

// findKey returns the first dotted path that ends in name, for a key with the wrong indent.
func findKey(name string, t reflect.Type, path string) string {
	for t.Kind() == reflect.Pointer || t.Kind() == reflect.Slice {
		t = t.Elem()
	}
	if t.Kind() != reflect.Struct {
		return ""
	}
	keys := keysOf(t)
	switch {
	case slices.Contains(keys, name) && path == "":
		return "the top level"
	case slices.Contains(keys, name):
		return path + name
	}
	for i, key := range keys {
		if key == "" {
			continue
		}
		if home := findKey(name, t.Field(i).Type, path+key+"."); home != "" {
			return home
		}
	}
	return ""
}

func wantKeys(node ast.Node, t reflect.Type) error {
	switch text := node.GetToken().Value; {
	case strings.Contains(text, "："):
		return errors.New("this line has a full-width colon, and YAML needs a plain one")
	case strings.Contains(text, ":") && node.Type() == ast.StringType && !strings.Contains(text, ": "):
		return errors.New("this takes keys with values, and a key's colon needs a space after it")
	case t.Kind() == reflect.Struct:
		return fmt.Errorf("this takes keys with values, out of %s", english.List(keysOf(t), "and"))
	}
	return errors.New("this takes keys with values")
}
