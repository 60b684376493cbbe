package neo

import (
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/neo4j/neo4j-go-driver/v5/neo4j"

	"guildgraph/game"
)

// Rows decodes an answer. A struct takes each field from the column of the same name, in snake case, and
// p.id counts as id. Any other type takes the only column. A missing column or a wrong type is an error.
//
// Null gives the zero value, so use a pointer where the difference matters. A map fills a struct in the same
// way, but may lack keys, as a node lacks its null properties.
func Rows[T any](records []*Record, err error) ([]T, error) {
	if err != nil {
		return nil, err
	}
	rows := make([]T, len(records))
	for i, record := range records {
		if err := decodeRecord(record, reflect.ValueOf(&rows[i]).Elem()); err != nil {
			return nil, err
		}
	}
	return rows, nil
}

// First is Rows for an answer of one row. It returns nil if there is none.
func First[T any](records []*Record, err error) (*T, error) {
	rows, err := Rows[T](records, err)
	if len(rows) == 0 {
		return nil, err
	}
	return &rows[0], nil
}

// Value is First with the zero T for no row.
func Value[T any](records []*Record, err error) (value T, _ error) {
	first, err := First[T](records, err)
	if first != nil {
		value = *first
	}
	return value, err
}

// Each is Rows for more rows than should be held at once.
func Each[T any](t Tx, statement string, visit func(T)) error {
	result, err := t.start(statement, nil)
	if err != nil {
		return err
	}
	for result.Next(t.ctx) {
		var row T
		if err := decodeRecord(result.Record(), reflect.ValueOf(&row).Elem()); err != nil {
			return err
		}
		visit(row)
	}
	return result.Err()
}

// Decode converts one value as Rows does.
func Decode[T any](value any) (decoded T, err error) {
	err = decode(value, reflect.ValueOf(&decoded).Elem())
	return decoded, err
}

var (
	timeType = reflect.TypeFor[time.Time]()
	dayType  = reflect.TypeFor[game.Day]()
)

func decodeRecord(record *Record, to reflect.Value) error {
	if to.Kind() != reflect.Struct || to.Type() == timeType {
		if len(record.Keys) != 1 {
			return fmt.Errorf("a statement returned the columns %q, where one was expected", record.Keys)
		}
		return decode(record.Values[0], to)
	}
	for _, field := range fieldsOf(to.Type()) {
		i := slices.IndexFunc(record.Keys, func(key string) bool { return key[strings.LastIndexByte(key, '.')+1:] == field.name })
		if i < 0 {
			return fmt.Errorf("a statement returned the columns %q, and not %q", record.Keys, field.name)
		}
		if err := decode(record.Values[i], to.FieldByIndex(field.index)); err != nil {
			return fmt.Errorf("column %q: %w", field.name, err)
		}
	}
	return nil
}

func decode(value any, to reflect.Value) error {
	if value == nil {
		return nil
	}
	from := reflect.ValueOf(value)
	date, isDate := value.(neo4j.Date)
	list, isList := value.([]any)
	properties, isMap := value.(Params)
	switch kind := to.Kind(); {
	case kind == reflect.Pointer:
		to.Set(reflect.New(to.Type().Elem()))
		return decode(value, to.Elem())
	case to.Type() == timeType && (isDate || from.Type() == timeType):
		to.Set(reflect.ValueOf(AsTime(value)))
	case to.Type() == dayType && isDate:
		to.SetInt(int64(game.DayOf(date.Time())))
	case from.Type().AssignableTo(to.Type()):
		to.Set(from)
	case kind == reflect.String && from.Kind() == kind, (to.CanInt() || to.CanFloat()) && from.CanInt():
		to.Set(from.Convert(to.Type()))
	case kind == reflect.Slice && isList:
		return decodeList(list, to)
	case kind == reflect.Struct && isMap:
		return decodeMap(properties, to)
	default:
		return fmt.Errorf("the database has a %T where a %s belongs", value, to.Type())
	}
	return nil
}

func decodeList(list []any, to reflect.Value) error {
	to.Set(reflect.MakeSlice(to.Type(), len(list), len(list)))
	for i, item := range list {
		if err := decode(item, to.Index(i)); err != nil {
			return err
		}
	}
	return nil
}

func decodeMap(properties Params, to reflect.Value) error {
	for _, field := range fieldsOf(to.Type()) {
		if err := decode(properties[field.name], to.FieldByIndex(field.index)); err != nil {
			return fmt.Errorf("property %q: %w", field.name, err)
		}
	}
	return nil
}

type field struct {
	name  string
	index []int
}

var (
	// structFields caches fieldsOf, by type.
	structFields sync.Map
	wordStart    = regexp.MustCompile(`([a-z0-9])([A-Z])`)
)

// fieldsOf lists a struct's exported fields, including those of embedded structs.
func fieldsOf(t reflect.Type) []field {
	if cached, ok := structFields.Load(t); ok {
		return cached.([]field)
	}
	var fields []field
	for _, f := range reflect.VisibleFields(t) {
		if f.IsExported() && !f.Anonymous {
			fields = append(fields, field{strings.ToLower(wordStart.ReplaceAllString(f.Name, "${1}_$2")), f.Index})
		}
	}
	structFields.Store(t, fields)
	return fields
}
