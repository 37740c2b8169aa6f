package compare

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/planbridge/planbridge/internal/pulumi/lock"
)

// unnoticed are the settings of SDK generators that no program depends on.
var unnoticed = []string{"readme", "packageDescription", "devDependencies", "respectSchemaVersion", "pyproject"}

// extending are our own default settings that only add to an SDK.
var extending = []string{"generateExtraInputTypes", "generateResourceContainerTypes"}

// settingsOfSDKs compares what names the SDKs and their modules, and where they fetch the plugin.
func (c *comparison) settingsOfSDKs() {
	if was, is := c.old.Namespace, c.now.Namespace; was != is {
		c.add(true, fmt.Sprintf("the namespace, which names the SDKs, was %q and is now %q", was, is), fmt.Sprintf("About.Namespace = %q", was))
	}
	if was := c.old.PluginDownloadURL; was != "" && c.now.PluginDownloadURL == "" {
		c.add(true, "the SDKs no longer say where to fetch the plugin", fmt.Sprintf("About.PluginDownloadURL = %q", was))
	}
	for _, language := range keysOf(c.old.Language, c.now.Language) {
		olds, nows := c.old.Language[language], c.now.Language[language]
		for _, setting := range keysOf(olds, nows) {
			was, is := olds[setting], nows[setting]
			where := fmt.Sprintf("the %s SDK's setting %s", language, setting)
			switch {
			case slices.Contains(unnoticed, setting) || sameJSON(was, is):
			case was != nil:
				f := c.add(true, fmt.Sprintf("%s was %s and is now %s", where, compact(was), compact(is)),
					fmt.Sprintf("put %q: %s in About.Language[%q]", setting, compact(was), language))
				f.carry = append(f.carry, func(seed *lock.Seed) { seed.CarryLanguage(language, setting, was) })
			case !slices.Contains(extending, setting) && olds != nil:
				c.add(false, fmt.Sprintf("%s was unset and is now %s", where, compact(is)), fmt.Sprintf("About.Language[%q]", language))
			}
		}
	}
}

func keysOf[V any](a, b map[string]V) []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.AppendSeq(slices.Collect(maps.Keys(a)), maps.Keys(b)))))
}

// sameJSON takes false for a setting that is not there.
func sameJSON(a, b json.RawMessage) bool {
	var x, y any = false, false
	_, _ = json.Unmarshal(a, &x), json.Unmarshal(b, &y) // only one that is not there fails
	return reflect.DeepEqual(x, y)
}

func compact(value json.RawMessage) string {
	var text bytes.Buffer
	if json.Compact(&text, value) != nil {
		return "unset"
	}
	return text.String()
}
