package normalize_test

import (
	"fmt"
	"strings"

	"github.com/planbridge/planbridge/normalize"
)

// A hook is a plain function, so a test can call it with values of its own.
func Example() {
	lowerCaseZones := func(config normalize.Value) (normalize.Value, error) {
		zones := config.Get("zones").MapElems(func(_ int, zone normalize.Value) normalize.Value {
			if zone.IsUnknown() || zone.IsNull() {
				return zone
			}
			return normalize.String(strings.ToLower(zone.Text()))
		})
		return config.With("zones", zones), nil
	}

	config, _ := lowerCaseZones(normalize.Map(map[string]normalize.Value{
		"zones": normalize.List(normalize.String("EU-West"), normalize.Unknown()),
	}))
	zones := config.Get("zones")
	fmt.Println(zones.At(0).Text(), zones.At(1).IsUnknown())
	// Output: eu-west true
}
