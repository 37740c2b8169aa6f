package seam

import (
	"os"
	"strings"
)

// Off is above every line's level.
const Off = Error + 1

// AskedLevel returns the least level that the user asks for with TF_LOG. The default is Warn.
func AskedLevel() Level {
	switch strings.ToUpper(strings.TrimSpace(os.Getenv("TF_LOG"))) {
	case "TRACE", "JSON":
		return Trace
	case "DEBUG":
		return Debug
	case "INFO":
		return Info
	case "ERROR":
		return Error
	case "OFF":
		return Off
	}
	return Warn
}

// TypeNamedIn returns the type whose call wrote a line, from the field that the SDKs add to an executable's
// tflog lines. It is empty for any other line.
func TypeNamedIn(line string) string {
	for _, field := range []string{" tf_resource_type=", " tf_data_source_type=", " tf_ephemeral_resource_type=", " tf_action_type=", " tf_list_resource_type="} {
		if at := strings.LastIndex(line, field); at >= 0 {
			name, _, _ := strings.Cut(line[at+len(field):], " ")
			return name
		}
	}
	return ""
}
