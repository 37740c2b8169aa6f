package providerlog

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/planbridge/planbridge/internal/seam"
)

// Filter is the detail that the user asked for with TF_LOG.
type Filter struct {
	// Trace keeps Trace lines.
	Trace bool
	// SDK switches on the SDKs' own loggers, which write several lines for every call.
	SDK bool
}

// FromEnv reads TF_LOG.
func FromEnv() Filter {
	asked := seam.AskedLevel()
	return Filter{Trace: asked == seam.Trace, SDK: asked <= seam.Debug}
}

var levels = map[string]seam.Level{
	"TRACE": seam.Trace, "DEBUG": seam.Debug, "INFO": seam.Info,
	"WARN": seam.Warn, "WARNING": seam.Warn, "ERR": seam.Error, "ERROR": seam.Error,
}

var plainPrefix = regexp.MustCompile(`^(?:\d{4}/\d\d/\d\d [\d:.]+ )?(?:\[(TRACE|DEBUG|INFO|WARN|WARNING|ERR|ERROR)\]:? *)?`)

// parsePlain reads a line of the standard log package. A line that names no level is Debug.
func parsePlain(line string) (level seam.Level, text string, named bool) {
	prefix := plainPrefix.FindStringSubmatch(line)
	text = line[len(prefix[0]):]
	if level, named = levels[prefix[1]]; !named {
		level = seam.Debug
	}
	return quieten(level, "", text), text, named
}

// Stderr sends one line of an executable's output to log: a JSON record of hclog's, or plain text.
// It returns the line's text, unless that is routine and could not explain a crash.
func (f Filter) Stderr(log seam.Log, line string) (telling string) {
	if !f.Trace && strings.Contains(line, `"@level":"trace","@message":`) {
		return ""
	}
	level, text, named := parseRecord(line)
	if level > seam.Trace || f.Trace {
		log(level, text)
	}
	if named && level < seam.Info {
		return ""
	}
	return text
}

func parseRecord(line string) (level seam.Level, text string, named bool) {
	var record map[string]any
	decoder := json.NewDecoder(strings.NewReader(line))
	decoder.UseNumber()
	_ = decoder.Decode(&record) // plain text has no level either
	name, _ := record["@level"].(string)
	module, _ := record["@module"].(string)
	message, _ := record["@message"].(string)
	switch level, named = levels[strings.ToUpper(name)]; {
	case !named:
		return parsePlain(line)
	case module == "" && level == seam.Info:
		// SDKv2 records as info every standard log line whose level it cannot read, as after a timestamp.
		return parsePlain(withFields(message, record))
	}
	if text = withFields(message, record); followsHangUp(record, text) {
		level = min(level, seam.Debug)
	}
	return quieten(level, module, message), text, true
}

// followsHangUp is for a list that was ended at its limit. A provider that goes on fails for each object that is left.
func followsHangUp(record map[string]any, text string) bool {
	return record["tf_list_resource_type"] != nil && strings.Contains(text, context.Canceled.Error())
}

// quieten caps at Debug what the SDKs say about themselves: it is no news to a user, and an error
// among it comes again as a diagnostic.
func quieten(level seam.Level, module, text string) seam.Level {
	if module == "sdk" || strings.HasPrefix(module, "sdk.") ||
		strings.HasPrefix(text, "Truncating attribute path") ||
		strings.HasPrefix(text, "Unable to create logging subsystem") {
		return min(level, seam.Debug)
	}
	return level
}

// withFields appends a line's fields, without those that the logging libraries add to every line.
// Values are not quoted, since escaping a secret would hide it from the mask.
func withFields(text string, fields map[string]any) string {
	var line strings.Builder
	line.WriteString(text)
	for _, key := range slices.Sorted(maps.Keys(fields)) {
		if !strings.HasPrefix(key, "@") && !boilerplate[key] {
			fmt.Fprintf(&line, " %s=%v", key, fields[key])
		}
	}
	return line.String()
}

var boilerplate = map[string]bool{
	"timestamp": true, "new_logger_warning": true, "tf_req_id": true, "tf_rpc": true,
	"tf_provider_addr": true, "tf_proto_version": true, "tf_mux_provider": true,
}
