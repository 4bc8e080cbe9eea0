package config

import (
	"fmt"
	"strings"
	"time"
	_ "time/tzdata" // Windows and small containers have no zone files
)

// Zone is a time zone, by name or as an offset. The zero Zone is none.
type Zone struct{ Location *time.Location }

// UnmarshalText reads a zone such as Asia/Shanghai or +08:00.
func (z *Zone) UnmarshalText(text []byte) (err error) {
	name := string(text)
	for _, layout := range []string{"-07:00", "-0700", "-07"} {
		if t, err := time.Parse(layout, strings.TrimPrefix(name, "UTC")); err == nil {
			_, offset := t.Zone()
			z.Location = time.FixedZone(name, offset)
			return nil
		}
	}
	// Local would make the same input give other bytes on another machine.
	if z.Location, err = time.LoadLocation(name); err != nil || name == "Local" {
		return fmt.Errorf("%q is no time zone: write it like Asia/Shanghai, Europe/Moscow or +08:00", name)
	}
	return nil
}
