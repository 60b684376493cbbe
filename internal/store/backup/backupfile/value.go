package backupfile

import (
	"fmt"
	"time"

	"guildgraph/game"
)

// value keeps the type that JSON alone would lose. One field is set.
type value struct {
	Text  *string    `json:"text,omitempty"`
	Int   *int64     `json:"int,omitempty"`
	Float *float64   `json:"float,omitempty"`
	Bool  *bool      `json:"bool,omitempty"`
	Time  *time.Time `json:"time,omitempty"`
	Date  *game.Day  `json:"date,omitempty"`
	Bytes *[]byte    `json:"bytes,omitempty"`
	List  *[]value   `json:"list,omitempty"`
}

func valueOf(plain any) (v value, err error) {
	switch p := plain.(type) {
	case string:
		v.Text = &p
	case int64:
		v.Int = &p
	case float64:
		v.Float = &p
	case bool:
		v.Bool = &p
	case time.Time:
		v.Time = &p
	case game.Day:
		v.Date = &p
	case []byte:
		v.Bytes = &p
	case []any:
		list := make([]value, len(p))
		for i := 0; i < len(p) && err == nil; i++ {
			list[i], err = valueOf(p[i])
		}
		v.List = &list
	default:
		err = fmt.Errorf("a backup cannot hold a %T", plain)
	}
	return v, err
}

func (v value) plain() any {
	switch {
	case v.Text != nil:
		return *v.Text
	case v.Int != nil:
		return *v.Int
	case v.Float != nil:
		return *v.Float
	case v.Bool != nil:
		return *v.Bool
	case v.Time != nil:
		return *v.Time
	case v.Date != nil:
		return *v.Date
	case v.Bytes != nil:
		return *v.Bytes
	case v.List != nil:
		list := make([]any, len(*v.List))
		for i, item := range *v.List {
			list[i] = item.plain()
		}
		return list
	}
	return nil
}
